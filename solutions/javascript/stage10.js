// Stage 10: ketama. The rules are in README.md.

const { createHash } = require("node:crypto");

/** The nominal number of virtual nodes for a server of average weight. */
const POINTS_PER_SERVER = 160;
/** An MD5 digest is four 32-bit words, and each is a position. */
const POINTS_PER_DIGEST = 4;

/**
 * Returns the MD5 of `label` as four little-endian words.
 * @param {string} label
 */
function hashToWords(label) {
  const digest = createHash("md5").update(label).digest();
  return [0, 4, 8, 12].map((offset) => digest.readUInt32LE(offset));
}

/**
 * Returns the first little-endian word of the MD5 of `label`.
 * @param {string} label
 */
function position(label) {
  return hashToWords(label)[0];
}

/**
 * Returns the number of digests for a server of `weight`.
 * These are twemproxy's 32-bit operations, in its order. Exact arithmetic would
 * give each of 25 equal servers 40 digests, where the proxy computes 39.
 * @param {number} weight
 * @param {number} totalWeight
 * @param {number} serverCount
 */
function countDigests(weight, totalWeight, serverCount) {
  const share = Math.fround(weight / totalWeight);
  const points = Math.fround(share * POINTS_PER_SERVER);
  const digests = Math.fround(points / POINTS_PER_DIGEST);
  return Math.floor(Math.fround(digests * serverCount));
}

/**
 * A virtual node.
 * @typedef {{ position: number, node: string }} Point
 */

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
 * The ring of twemproxy with `distribution: ketama` and `hash: md5`.
 * With n servers there are about v = 160n virtual nodes. A lookup is O(log v),
 * and memory is O(v).
 */
class Ketama {
  /** @type {Point[]} Every virtual node, sorted. */
  points = [];

  /**
   * Builds a ring of [name, weight] pairs, in O(v log v).
   * @param {[string, number][]} servers
   */
  constructor(servers) {
    const totalWeight = servers.reduce((sum, [, weight]) => sum + weight, 0);
    for (const [node, weight] of servers) {
      const digestCount = countDigests(weight, totalWeight, servers.length);
      for (let i = 0; i < digestCount; i++) {
        for (const word of hashToWords(`${node}-${i}`)) {
          this.points.push({ position: word, node });
        }
      }
    }
    this.points.sort((a, b) => a.position - b.position);
  }

  /**
   * Returns the owner of `key`, or null if the ring is empty. O(log v).
   * @param {string} key
   */
  getNode(key) {
    if (this.points.length === 0) return null;
    return this.points[findSuccessor(this.points, position(key))].node;
  }
}

module.exports = { Ketama };
