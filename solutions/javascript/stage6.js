// Stage 6: concurrent. The rules are in README.md.

const { createHash } = require("node:crypto");

const DEFAULT_VIRTUAL_NODES = 100;

/**
 * Returns the 160-bit SHA-1 of `label`, read big-endian.
 * @param {string} label
 */
function position(label) {
  return BigInt(`0x${createHash("sha1").update(label).digest("hex")}`);
}

/**
 * A virtual node.
 * @typedef {{ position: bigint, node: string }} Point
 */

/**
 * Returns the first `count` virtual nodes of `node`.
 * @param {string} node
 * @param {number} count
 * @returns {Point[]}
 */
function createPoints(node, count) {
  return Array.from({ length: count }, (_, i) => ({
    position: position(`${node}#${i}`),
    node,
  }));
}

/**
 * Orders by position and then by name, which resolves hash collisions.
 * @param {Point} a
 * @param {Point} b
 */
function comparePoints(a, b) {
  if (a.position !== b.position) return a.position < b.position ? -1 : 1;
  if (a.node !== b.node) return a.node < b.node ? -1 : 1;
  return 0;
}

/**
 * Binary search: returns the index of the first point strictly after `target`.
 * @param {Point[]} points
 * @param {bigint} target
 */
function findSuccessor(points, target) {
  let low = 0;
  let high = points.length;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (points[middle].position <= target) low = middle + 1;
    else high = middle;
  }
  // Past the last point, wrap around to the first.
  return low < points.length ? low : 0;
}

/**
 * A consistent hash ring with SHA-1 positions. Each method is synchronous, so
 * it runs to completion and is atomic with no lock.
 * With v virtual nodes in total, a lookup is O(log v) and memory is O(v).
 */
class ConsistentHashRing {
  /** @type {Set<string>} */
  members = new Set();
  /** @type {Point[]} Every virtual node, sorted. */
  points = [];

  /** Builds an empty ring. Throws a RangeError if `virtualNodes` < 1. */
  constructor(virtualNodes = DEFAULT_VIRTUAL_NODES) {
    if (virtualNodes < 1) {
      throw new RangeError(`virtualNodes is ${virtualNodes}, less than 1`);
    }
    this.virtualNodes = virtualNodes;
  }

  /**
   * Returns the owner of `key`, or null if the ring is empty. O(log v).
   * @param {string} key
   */
  getNode(key) {
    if (this.points.length === 0) return null;
    return this.points[findSuccessor(this.points, position(key))].node;
  }

  /**
   * Adds `node` unless it is a member. O(v log v), for the sort.
   * @param {string} node
   */
  addNode(node) {
    if (this.members.has(node)) return;
    this.members.add(node);
    const added = createPoints(node, this.virtualNodes);
    this.points = this.points.concat(added).sort(comparePoints);
  }

  /**
   * Removes `node` if it is a member. O(v).
   * @param {string} node
   */
  removeNode(node) {
    if (!this.members.delete(node)) return;
    // By name: another node may have a point at the same position.
    this.points = this.points.filter((point) => point.node !== node);
  }
}

module.exports = { ConsistentHashRing };
