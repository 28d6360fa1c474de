// Stage 7: migration. The rules are in README.md.

const { createHash } = require("node:crypto");

const DEFAULT_VIRTUAL_NODES = 150;
const RING_SIZE = 2 ** 32;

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
 * The positions from `start` to `end`, inclusive, which change owner.
 * @typedef {{ start: number, end: number, from: string, to: string }} Move
 */

/**
 * Appends `move`, or merges it into an adjacent move with the same owners.
 * @param {Move[]} moves
 * @param {Move} move
 */
function appendMove(moves, move) {
  const last = moves.at(-1);
  const isAdjacent = last !== undefined && last.end + 1 === move.start;
  if (isAdjacent && last.from === move.from && last.to === move.to) {
    last.end = move.end;
  } else {
    moves.push(move);
  }
}

/**
 * A consistent hash ring with virtual nodes, which can plan a migration.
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

  /**
   * Returns the ranges that have another owner in `after`, in ascending order.
   * O(v log v), where v counts the virtual nodes of both rings.
   * @param {ConsistentHash} after
   */
  migration(after) {
    if (this.points.length === 0 || after.points.length === 0) return [];
    // Split the ring at every point of both rings, and at the wrap-around.
    // Each segment then has one old owner and one new owner.
    const points = this.points.concat(after.points);
    const ends = new Set(points.map((point) => point.position));
    ends.add(RING_SIZE - 1);

    /** @type {Move[]} */
    const moves = [];
    let start = 0;
    for (const end of [...ends].sort((a, b) => a - b)) {
      const from = this.points[findSuccessor(this.points, end)].node;
      const to = after.points[findSuccessor(after.points, end)].node;
      if (from !== to) appendMove(moves, { start, end, from, to });
      start = end + 1;
    }
    return moves;
  }

  /** Returns the number of positions that each member owns. O(v). */
  ownership() {
    const counts = new Map([...this.members].map((node) => [node, 0]));
    const last = this.points.at(-1);
    if (last === undefined) return counts;
    // A point owns the arc from its predecessor. For the first point, that is
    // the last point, one lap earlier.
    let previous = last.position - RING_SIZE;
    for (const { position: current, node } of this.points) {
      counts.set(node, (counts.get(node) ?? 0) + current - previous);
      previous = current;
    }
    return counts;
  }
}

module.exports = { ConsistentHash };
