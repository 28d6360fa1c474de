// Stage 2: ring. The rules are in README.md.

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

/**
 * Returns the index of the first of the sorted `items` at or after `target`, wrapping to 0.
 * @param {number[]} items
 * @param {number} target
 * @returns {number | null}
 */
function successor(items, target) {
  throw new Error("not implemented: do a binary search, with wrap-around");
}

/** A consistent hash ring with one point per node. */
class ConsistentHash {
  /**
   * Each node has one point, at `node#0`. A duplicate name counts once.
   * @param {string[]} nodes
   */
  constructor(nodes) {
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

module.exports = { ConsistentHash, successor };
