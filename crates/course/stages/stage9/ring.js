// Stage 9: bounded. The rules are in README.md.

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

/** Consistent hashing with bounded loads. */
class BoundedHash {
  /**
   * No node's load may exceed `percent` per cent of the mean, rounded up.
   * @param {string[]} nodes
   * @param {number} percent
   */
  constructor(nodes, percent) {
    throw new Error("not implemented: build the ring");
  }

  /**
   * Assigns a request and returns its node, or null if there are no members.
   * @param {string} key
   * @returns {string | null}
   */
  acquire(key) {
    throw new Error("not implemented: walk clockwise to a node below the capacity");
  }

  /**
   * Decrements the load of `node`, unless it is idle or not a member.
   * @param {string} node
   */
  release(node) {
    throw new Error("not implemented: decrement the node's load");
  }

  /**
   * Returns the load of `node`, or 0 if it is not a member.
   * @param {string} node
   * @returns {number}
   */
  load(node) {
    throw new Error("not implemented: look up the node's load");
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

module.exports = { BoundedHash };
