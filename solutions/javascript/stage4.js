const { createHash } = require("node:crypto");

/** @param {string} label */
function position(label) {
  return createHash("md5").update(label).digest().readUInt32BE(0);
}

/** @typedef {{ position: number, node: string }} Point */

/** @type {(a: Point, b: Point) => number} */
const comparePoints = (a, b) => a.position - b.position || (a.node < b.node ? -1 : 1);

/**
 * Returns the index of the first point at or after `target`, wrapping to 0.
 * @param {Point[]} points
 * @param {number} target
 */
function findIndex(points, target) {
  let [low, high] = [0, points.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (points[middle].position < target) low = middle + 1;
    else high = middle;
  }
  return low < points.length ? low : 0;
}

class ConsistentHash {
  /** @type {Set<string>} */
  nodes = new Set();
  /** @type {Point[]} */
  points = [];

  /** @param {string[]} nodes */
  constructor(nodes, virtualNodes = 150) {
    this.virtualNodes = virtualNodes;
    for (const node of nodes) this.addNode(node);
  }

  /** @param {string} key */
  getNode(key) {
    return this.points[findIndex(this.points, position(key))]?.node ?? null;
  }

  /** @param {string} node */
  addNode(node) {
    if (this.nodes.has(node)) return;
    this.nodes.add(node);
    for (let i = 0; i < this.virtualNodes; i++) {
      this.points.push({ position: position(`${node}#${i}`), node });
    }
    this.points.sort(comparePoints);
  }

  /** @param {string} node */
  removeNode(node) {
    this.nodes.delete(node);
    this.points = this.points.filter((point) => point.node !== node);
  }

  /**
   * @param {string} key
   * @param {number} count
   */
  getNodes(key, count) {
    const goal = Math.min(count, this.nodes.size);
    const start = findIndex(this.points, position(key));
    /** A Set keeps the order of insertion. @type {Set<string>} */
    const chosen = new Set();
    for (let step = 0; step < this.points.length && chosen.size < goal; step++) {
      chosen.add(this.points[(start + step) % this.points.length].node);
    }
    return [...chosen];
  }
}

module.exports = { ConsistentHash };
