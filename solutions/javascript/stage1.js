// Stage 1: modulo. The rules are in README.md.

const { createHash } = require("node:crypto");

/**
 * Returns the first four bytes of the MD5 of `label`, read big-endian.
 * @param {string} label
 */
function position(label) {
  return createHash("md5").update(label).digest().readUInt32BE(0);
}

/**
 * Assigns a key to the member at index `position(key) % n`, for n nodes.
 * A lookup is O(1), but changing n remaps almost every key. Memory is O(n).
 */
class ModuloHash {
  /**
   * Starts with `nodes`, in O(n log n). A duplicate name counts once.
   * @param {string[]} nodes
   */
  constructor(nodes) {
    // In lexicographic order, so that every client agrees on the indices.
    this.members = [...new Set(nodes)].sort();
  }

  /**
   * Returns the owner of `key`, or null if there are no members. O(1).
   * @param {string} key
   */
  getNode(key) {
    if (this.members.length === 0) return null;
    return this.members[position(key) % this.members.length];
  }

  /**
   * Adds `node` unless it is a member. O(n log n), for the sort.
   * @param {string} node
   */
  addNode(node) {
    if (this.members.includes(node)) return;
    this.members.push(node);
    this.members.sort();
  }

  /**
   * Removes `node` if it is a member. O(n).
   * @param {string} node
   */
  removeNode(node) {
    this.members = this.members.filter((member) => member !== node);
  }
}

module.exports = { ModuloHash, position };
