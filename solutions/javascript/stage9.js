// Stage 9: bounded. The rules are in README.md.

const { createHash } = require("node:crypto");

const VIRTUAL_NODES = 150;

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
 * Consistent hashing with bounded loads: a request spills over from a node that
 * is at capacity to the next one clockwise.
 * With v virtual nodes in total, memory is O(v).
 */
class BoundedHash {
  /**
   * Builds a ring of idle `nodes`, in O(v log v).
   * @param {string[]} nodes
   * @param {number} percent The capacity, as a percentage of the mean load.
   */
  constructor(nodes, percent) {
    this.percent = percent;
    // The number of in-flight requests of each member, and their sum.
    this.loads = new Map(nodes.map((node) => [node, 0]));
    this.totalLoad = 0;
    this.points = [...this.loads.keys()]
      .flatMap((node) => createPoints(node, VIRTUAL_NODES))
      .sort(comparePoints);
  }

  /**
   * Assigns a request to the first node clockwise from `key` that is below
   * capacity, and returns that node, or null if there are no members.
   * O(log v) plus the walk past full nodes, which visits v points at worst.
   * @param {string} key
   */
  acquire(key) {
    if (this.loads.size === 0) return null;
    // Divide last: both operands are exact, so a whole quotient is exact too.
    const numerator = this.percent * (this.totalLoad + 1);
    const capacity = Math.ceil(numerator / (100 * this.loads.size));
    let index = findSuccessor(this.points, position(key));
    // The capacities add up to more than `totalLoad`, so this terminates.
    while (this.load(this.points[index].node) >= capacity) {
      index = (index + 1) % this.points.length;
    }
    const { node } = this.points[index];
    this.loads.set(node, this.load(node) + 1);
    this.totalLoad += 1;
    return node;
  }

  /**
   * Completes a request on `node`, unless it is idle or unknown. O(1).
   * @param {string} node
   */
  release(node) {
    if (this.load(node) === 0) return;
    this.loads.set(node, this.load(node) - 1);
    this.totalLoad -= 1;
  }

  /**
   * Returns the in-flight requests of `node`, or 0 if it is unknown. O(1).
   * @param {string} node
   */
  load(node) {
    return this.loads.get(node) ?? 0;
  }

  /**
   * Adds `node` with load 0. A member keeps its load. O(v log v).
   * @param {string} node
   */
  addNode(node) {
    if (this.loads.has(node)) return;
    this.loads.set(node, 0);
    const added = createPoints(node, VIRTUAL_NODES);
    this.points = this.points.concat(added).sort(comparePoints);
  }

  /**
   * Removes `node` and its load if it is a member. O(v).
   * @param {string} node
   */
  removeNode(node) {
    this.totalLoad -= this.load(node);
    this.loads.delete(node);
    this.points = this.points.filter((point) => point.node !== node);
  }
}

module.exports = { BoundedHash };
