// expect: wrap-arc
// ownership uses 1 << 32, which is 1, as the ring size for the arc across zero.
"use strict";
const crypto = require("crypto");

function position(label) {
  return crypto.createHash("md5").update(label, "utf8").digest().readUInt32BE(0);
}

const compareNames = (a, b) => (a < b ? -1 : a > b ? 1 : 0);

function findIndex(points, target) {
  let low = 0;
  let high = points.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (points[middle].hash < target) low = middle + 1;
    else high = middle;
  }
  return low === points.length ? 0 : low;
}

class ConsistentHash {
  constructor(nodes, virtualNodes = 150) {
    this.virtualNodes = virtualNodes;
    this.members = new Set();
    this.points = [];
    for (const node of nodes) this.addNode(node);
  }
  addNode(node) {
    if (this.members.has(node)) return;
    this.members.add(node);
    for (let i = 0; i < this.virtualNodes; i++) {
      this.points.push({ hash: position(`${node}#${i}`), node });
    }
    this.points.sort((a, b) => a.hash - b.hash || compareNames(a.node, b.node));
  }
  removeNode(node) {
    this.members.delete(node);
    this.points = this.points.filter((point) => point.node !== node);
  }
  getNode(key) {
    if (this.points.length === 0) return null;
    return this.points[findIndex(this.points, position(key))].node;
  }
  findOwner(hash) {
    return this.points[findIndex(this.points, hash)].node;
  }
  migration(after) {
    if (!this.points.length || !after.points.length) return [];
    const ends = new Set([...this.points, ...after.points].map((point) => point.hash)).add(0xffffffff);
    const moves = [];
    let start = 0;
    for (const end of [...ends].sort((a, b) => a - b)) {
      const from = this.findOwner(end);
      const to = after.findOwner(end);
      if (from !== to) {
        const last = moves.at(-1);
        if (last && last.end + 1 === start && last.from === from && last.to === to) last.end = end;
        else moves.push({ start, end, from, to });
      }
      start = end + 1;
    }
    return moves;
  }
  ownership() {
    const counts = new Map([...this.members].sort().map((node) => [node, 0]));
    this.points.forEach(({ hash, node }, i) => {
      const previous = i === 0 ? this.points.at(-1).hash - (1 << 32) : this.points[i - 1].hash;
      counts.set(node, counts.get(node) + hash - previous);
    });
    return counts;
  }
}

module.exports = { ConsistentHash };
