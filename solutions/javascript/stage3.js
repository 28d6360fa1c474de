// Stage 3: vnodes. The rules are in README.md.

const { createHash } = require("node:crypto");

const DEFAULT_VIRTUAL_NODES = 150;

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
 * A consistent hash ring with virtual nodes.
 * With v virtual nodes in total, a lookup is O(log v) and memory is O(v).
 */
class ConsistentHash {
  /**
   * Builds a ring with `virtualNodes` per node, in O(v log v).
   * @param {string[]} nodes
   */
  constructor(nodes, virtualNodes = DEFAULT_VIRTUAL_NODES) {
    this.virtualNodes = virtualNodes;
    this.members = new Set(nodes);
    this.points = [...this.members]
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

module.exports = { ConsistentHash };
