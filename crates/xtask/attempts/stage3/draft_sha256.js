// expect: wrong-hash
// Draft: positions use SHA-256, and removeNode is not implemented.
import { createHash } from "node:crypto";

export const position = (label) => parseInt(createHash("sha256").update(label).digest("hex").slice(0, 8), 16);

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
    throw new Error("not implemented");
  }
  getNode(key) {
    return this.#points[findIndex(this.#points, position(key))]?.node ?? null;
  }
}
