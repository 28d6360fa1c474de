// expect: replica-count
// The size check follows the insertion, so count 0 returns one node.
import { createHash } from "node:crypto";

export const position = (label) => parseInt(createHash("md5").update(label).digest("hex").slice(0, 8), 16);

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
  #members;
  #virtualNodes;
  #cache = null;
  constructor(nodes, virtualNodes = 150) {
    this.#members = new Set(nodes);
    this.#virtualNodes = virtualNodes;
  }
  get #points() {
    // The sort by hash is stable, so equal hashes stay in lexicographic order.
    return (this.#cache ??= [...this.#members]
      .sort()
      .flatMap((node) => Array.from({ length: this.#virtualNodes }, (_, i) => ({ hash: position(`${node}#${i}`), node })))
      .sort((a, b) => a.hash - b.hash));
  }
  addNode(node) {
    this.#members.add(node);
    this.#cache = null;
  }
  removeNode(node) {
    if (this.#members.delete(node)) this.#cache = null;
  }
  getNode(key) {
    return this.#points[findIndex(this.#points, position(key))]?.node ?? null;
  }
  getNodes(key, count) {
    const points = this.#points;
    const start = findIndex(points, position(key));
    const replicas = new Set();
    for (let i = 0; i < points.length; i++) {
      replicas.add(points[(start + i) % points.length].node);
      if (replicas.size >= count || replicas.size === this.#members.size) break;
    }
    return Array.from(replicas);
  }
}
