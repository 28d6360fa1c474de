// expect: pass
// A bounded walk into a Set, which preserves insertion order.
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
  getNodes(key, count) {
    const limit = Math.min(count, this.members.size);
    const start = findIndex(this.points, position(key));
    const replicas = new Set();
    for (let offset = 0; offset < this.points.length && replicas.size < limit; offset++) {
      replicas.add(this.points[(start + offset) % this.points.length].node);
    }
    return [...replicas];
  }
}

module.exports = { ConsistentHash };
