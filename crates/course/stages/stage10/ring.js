// Stage 10: ketama. The rules are in README.md.

const { createHash } = require("node:crypto");

/**
 * Returns the first four bytes of the MD5 of `label`, read little-endian.
 * @param {string} label
 * @returns {number}
 */
function position(label) {
  const digest = createHash("md5").update(label).digest();
  throw new Error(
    `not implemented: read 4 bytes as a little-endian number: ${digest.toString("hex")}`,
  );
}

/** A ring that places keys as twemproxy does. */
class Ketama {
  /**
   * Builds a ring of `servers`, which are pairs of name and weight.
   * @param {[string, number][]} servers
   */
  constructor(servers) {
    throw new Error("not implemented: build the ring");
  }

  /**
   * Returns the owner of `key`, or null if the ring is empty.
   * @param {string} key
   * @returns {string | null}
   */
  getNode(key) {
    throw new Error("not implemented: find the node of the first point at or after the key");
  }
}

module.exports = { Ketama };
