// Stage 6: concurrent. The rules are in README.md.

const { createHash } = require("node:crypto");

/**
 * Returns the 160-bit SHA-1 of `label`, read big-endian.
 * @param {string} label
 * @returns {bigint}
 */
function position(label) {
  const digest = createHash("sha1").update(label).digest();
  throw new Error(
    `not implemented: read the digest as a big-endian number: ${digest.toString("hex")}`,
  );
}

/** A ring with SHA-1 positions. */
class ConsistentHashRing {
  /**
   * Builds an empty ring. Throws a RangeError if `virtualNodes` is less than 1.
   * @param {number} virtualNodes
   */
  constructor(virtualNodes = 100) {
    throw new Error("not implemented: build the ring");
  }

  /**
   * Returns the owner of `key`, or null if there are no members. O(log v) for v points.
   * @param {string} key
   * @returns {string | null}
   */
  getNode(key) {
    throw new Error("not implemented: find the node of the first point strictly after the key");
  }

  /**
   * Adds `node`. Does nothing if it is already a member.
   * @param {string} node
   */
  addNode(node) {
    throw new Error("not implemented: add the node");
  }

  /**
   * Removes `node`. Does nothing if it is not a member.
   * @param {string} node
   */
  removeNode(node) {
    throw new Error("not implemented: remove the node");
  }
}

module.exports = { ConsistentHashRing };
