// Stage 1: modulo. The rules are in README.md.

const { createHash } = require("node:crypto");

/**
 * Returns the first four bytes of the MD5 of `label`, read big-endian.
 * @param {string} label
 * @returns {number}
 */
function position(label) {
  const digest = createHash("md5").update(label).digest();
  throw new Error(
    `not implemented: read 4 bytes as a big-endian number: ${digest.toString("hex")}`,
  );
}

/** Assigns each key to a member by modulo hashing. */
class ModuloHash {
  /**
   * Starts with `nodes` as the members. A duplicate name counts once.
   * @param {string[]} nodes
   */
  constructor(nodes) {
    throw new Error("not implemented: store the members");
  }

  /**
   * Returns the owner of `key`, or null if there are no members.
   * @param {string} key
   * @returns {string | null}
   */
  getNode(key) {
    throw new Error("not implemented: pick a member by the key's position");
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

module.exports = { ModuloHash, position };
