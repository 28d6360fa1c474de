// Stage 7: migration. The rules are in README.md.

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
 * The positions from `start` to `end`, inclusive, which change owner.
 * @typedef {{ start: number, end: number, from: string, to: string }} Move
 */

/** A consistent hash ring with virtual nodes, each of which is a point on the ring. */
class ConsistentHash {
  /**
   * Virtual nodes are labelled `node#0`, `node#1`, etc. A duplicate name counts once.
   * @param {string[]} nodes
   * @param {number} virtualNodes
   */
  constructor(nodes, virtualNodes = 150) {
    throw new Error("not implemented: build the ring");
  }

  /**
   * Returns the owner of `key`, or null if the ring is empty. O(log v) for v points.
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

  /**
   * Returns the ranges that have another owner in `after`, in ascending order.
   * @param {ConsistentHash} after
   * @returns {Move[]}
   */
  migration(after) {
    throw new Error("not implemented: list the ranges that change owner");
  }

  /**
   * Returns the number of positions that each member owns.
   * @returns {Map<string, number>}
   */
  ownership() {
    throw new Error("not implemented: count each member's positions");
  }
}

module.exports = { ConsistentHash };
