// Stage 2: ring. The rules are in README.md.

const { createHash } = require("node:crypto");

/**
 * Returns the first four bytes of the MD5 of `label`, read big-endian.
 * @param {string} label
 */
function position(label) {
  return createHash("md5").update(label).digest().readUInt32BE(0);
}

/**
 * Returns the index of the first of the sorted `items` at or after `target`:
 * 0 if every item is smaller, and null if there are no items.
 * A binary search, so it makes O(log n) comparisons.
 * @param {number[]} items
 * @param {number} target
 */
function successor(items, target) {
  if (items.length === 0) return null;
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (items[middle] < target) low = middle + 1;
    else high = middle;
  }
  // Past the last item, wrap around to the first.
  return low < items.length ? low : 0;
}

/**
 * A consistent hash ring with one point per node.
 * With n nodes, a lookup is O(log n) and memory is O(n).
 */
class ConsistentHash {
  /** @type {number[]} The positions of the points, sorted. */
  positions = [];
  /** @type {string[]} The node at each of `positions`. */
  members = [];

  /**
   * Builds a ring of `nodes`, in O(n log n). A duplicate name counts once.
   * @param {string[]} nodes
   */
  constructor(nodes) {
    this.#rebuild(nodes);
  }

  /**
   * Returns the owner of `key`, or null if the ring is empty. O(log n).
   * @param {string} key
   */
  getNode(key) {
    const index = successor(this.positions, position(key));
    return index === null ? null : this.members[index];
  }

  /**
   * Adds `node` unless it is a member. O(n log n), for the rebuild.
   * @param {string} node
   */
  addNode(node) {
    this.#rebuild([...this.members, node]);
  }

  /**
   * Removes `node` if it is a member. O(n log n), for the rebuild.
   * @param {string} node
   */
  removeNode(node) {
    this.#rebuild(this.members.filter((member) => member !== node));
  }

  /** @param {string[]} nodes */
  #rebuild(nodes) {
    // The second sort is stable, so a collision stays in lexicographic order.
    const points = [...new Set(nodes)]
      .sort()
      .map((node) => ({ position: position(`${node}#0`), node }))
      .sort((a, b) => a.position - b.position);
    this.positions = points.map((point) => point.position);
    this.members = points.map((point) => point.node);
  }
}

module.exports = { ConsistentHash, successor };
