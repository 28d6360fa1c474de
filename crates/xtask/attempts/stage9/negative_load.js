// expect: load-accounting
// release on an idle member makes its load negative.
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

class BoundedHash {
  constructor(nodes, percent) {
    this.percent = percent;
    this.loads = new Map();
    this.total = 0;
    this.points = [];
    nodes.forEach((node) => this.addNode(node));
  }
  addNode(node) {
    if (this.loads.has(node)) return;
    this.loads.set(node, 0);
    for (let i = 0; i < 150; i++) this.points.push({ hash: position(`${node}#${i}`), node });
    this.points.sort((a, b) => a.hash - b.hash || compareNames(a.node, b.node));
  }
  removeNode(node) {
    this.total -= this.load(node);
    this.loads.delete(node);
    this.points = this.points.filter((point) => point.node !== node);
  }
  acquire(key) {
    if (this.loads.size === 0) return null;
    const divisor = BigInt(100 * this.loads.size);
    const capacity = Number((BigInt(this.percent) * BigInt(this.total + 1) + divisor - 1n) / divisor);
    let index = findIndex(this.points, position(key));
    while (this.load(this.points[index].node) >= capacity) index = (index + 1) % this.points.length;
    const { node } = this.points[index];
    this.loads.set(node, this.load(node) + 1);
    this.total++;
    return node;
  }
  release(node) {
    if (!this.loads.has(node)) return;
    this.loads.set(node, this.load(node) - 1);
    this.total--;
  }
  load(node) {
    return this.loads.get(node) ?? 0;
  }
}

module.exports = { BoundedHash };
