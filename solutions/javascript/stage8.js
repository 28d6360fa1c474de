// Stage 8: rendezvous. The rules are in README.md.

const { createHash } = require("node:crypto");

/**
 * Returns the first four bytes of the MD5 of `label`, read big-endian.
 * @param {string} label
 */
function position(label) {
  return createHash("md5").update(label).digest().readUInt32BE(0);
}

/**
 * Rendezvous hashing, also called highest random weight (HRW) hashing.
 * With n nodes, a lookup is O(n) and memory is O(n). There is no ring.
 */
class RendezvousHash {
  /**
   * Starts with `nodes`, in O(n). A duplicate name counts once.
   * @param {string[]} nodes
   */
  constructor(nodes) {
    this.members = new Set(nodes);
  }

  /**
   * Returns the owner of `key`, or null if there are no members. O(n).
   * @param {string} key
   */
  getNode(key) {
    if (this.members.size === 0) return null;
    const scores = this.#scoreMembers(key);
    return scores.reduce((a, b) => (compareScores(a, b) < 0 ? a : b)).node;
  }

  /**
   * Returns the `count` highest-ranked nodes for `key`. O(n log n).
   * @param {string} key
   * @param {number} count
   */
  getNodes(key, count) {
    const ranking = this.#scoreMembers(key).sort(compareScores);
    return ranking.slice(0, count).map(({ node }) => node);
  }

  /**
   * Adds `node` unless it is a member. O(1) on average.
   * @param {string} node
   */
  addNode(node) {
    this.members.add(node);
  }

  /**
   * Removes `node` if it is a member. O(1) on average.
   * @param {string} node
   */
  removeNode(node) {
    this.members.delete(node);
  }

  /** @param {string} key */
  #scoreMembers(key) {
    return [...this.members].map((node) => ({
      score: position(`${node}#${key}`),
      node,
    }));
  }
}

/**
 * Orders distinct nodes: highest score first, ties in lexicographic order.
 * @param {{ score: number, node: string }} a
 * @param {{ score: number, node: string }} b
 */
function compareScores(a, b) {
  return b.score - a.score || (a.node < b.node ? -1 : 1);
}

module.exports = { RendezvousHash };
