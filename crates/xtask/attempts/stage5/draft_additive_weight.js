// expect: reweight replica-order
// Draft: weights accumulate, and getNodes sorts its result by name.
import { createHash } from "node:crypto";

export const position = (label) => parseInt(createHash("md5").update(label).digest("hex").slice(0, 8), 16);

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

export class ConsistentHash {
  constructor(nodes, virtualNodes = 150) {
    this.virtualNodes = virtualNodes;
    this.weights = new Map(nodes.map((node) => [node, 1]));
    this.rebuildRing();
  }
  rebuildRing() {
    this.points = [];
    for (const [node, weight] of this.weights) {
      for (let i = 0; i < weight * this.virtualNodes; i++) this.points.push({ hash: position(`${node}#${i}`), node });
    }
    this.points.sort((a, b) => a.hash - b.hash || compareNames(a.node, b.node));
    this.activeCount = new Set(this.points.map((point) => point.node)).size;
  }
  *walkRing(key) {
    const start = findIndex(this.points, position(key));
    for (let i = 0; i < this.points.length; i++) yield this.points[(start + i) % this.points.length].node;
  }
  addNode(node) {
    if (!this.weights.has(node)) this.addWeightedNode(node, 1);
  }
  addWeightedNode(node, weight) {
    this.weights.set(node, (this.weights.get(node) ?? 0) + weight);
    this.rebuildRing();
  }
  removeNode(node) {
    if (this.weights.delete(node)) this.rebuildRing();
  }
  getNode(key) {
    return this.walkRing(key).next().value ?? null;
  }
  getNodes(key, count) {
    const replicas = new Set();
    for (const node of this.walkRing(key)) {
      if (replicas.size >= count || replicas.size === this.activeCount) break;
      replicas.add(node);
    }
    return [...replicas].sort();
  }
}
