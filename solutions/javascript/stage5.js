// Stage 5: weighted. The rules are in README.md.

const { createHash } = require("node:crypto");

const DEFAULT_VIRTUAL_NODES = 150;
const DEFAULT_WEIGHT = 1;

/**
 * Returns the first four bytes of the MD5 of `label`, read big-endian.
 * @param {string} label
 */
function position(label) {
  return createHash("md5").update(label).digest().readUInt32BE(0);
}

/**
 * A virtual node.
 * @typedef {{ position: number, node: string }} Point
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
 * Binary search: returns the index of the first point at or after `target`.
 * @param {Point[]} points
 * @param {number} target
 */
function findSuccessor(points, target) {
  let low = 0;
  let high = points.length;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (points[middle].position < target) low = middle + 1;
    else high = middle;
  }
  // Past the last point, wrap around to the first.
  return low < points.length ? low : 0;
}

/**
 * A consistent hash ring with virtual nodes in proportion to node weights.
 * With v virtual nodes in total, a lookup is O(log v). With n nodes, drained
 * ones included, memory is O(v + n).
 */
class ConsistentHash {
  /**
   * Builds a ring with `virtualNodes` per unit of weight, in O(v log v).
   * @param {string[]} nodes
   */
  constructor(nodes, virtualNodes = DEFAULT_VIRTUAL_NODES) {
    this.virtualNodes = virtualNodes;
    // A drained member has weight 0 and no points.
    this.weights = new Map(nodes.map((node) => [node, DEFAULT_WEIGHT]));
    this.points = [...this.weights.keys()]
      .flatMap((node) => createPoints(node, virtualNodes))
      .sort(comparePoints);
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
   * Returns the first `count` distinct nodes clockwise from `key`.
   * O(n + log v) plus the walk, which visits v points at worst.
   * @param {string} key
   * @param {number} count
   * @returns {string[]}
   */
  getNodes(key, count) {
    // The walk never meets a drained member, so it must not wait for one.
    const active = [...this.weights.values()].filter((weight) => weight > 0);
    const limit = Math.min(count, active.length);
    const start = findSuccessor(this.points, position(key));
    const replicas = new Set(); // Keeps insertion order.
    for (let i = 0; i < this.points.length && replicas.size < limit; i++) {
      replicas.add(this.points[(start + i) % this.points.length].node);
    }
    return [...replicas];
  }

  /**
   * Adds `node` with weight 1. A member keeps its weight. O(v log v).
   * @param {string} node
   */
  addNode(node) {
    if (!this.weights.has(node)) this.addWeightedNode(node, DEFAULT_WEIGHT);
  }

  /**
   * Adds `node` with `weight`, or sets a member's weight. O(v log v).
   * @param {string} node
   * @param {number} weight
   */
  addWeightedNode(node, weight) {
    // Labels do not include the weight, so the points that the node keeps
    // return to the same positions.
    this.removeNode(node);
    this.weights.set(node, weight);
    const added = createPoints(node, weight * this.virtualNodes);
    this.points = this.points.concat(added).sort(comparePoints);
  }

  /**
   * Removes `node` and its weight if it is a member. O(v).
   * @param {string} node
   */
  removeNode(node) {
    if (!this.weights.delete(node)) return;
    // By name: another node may have a point at the same position.
    this.points = this.points.filter((point) => point.node !== node);
  }
}

module.exports = { ConsistentHash };
