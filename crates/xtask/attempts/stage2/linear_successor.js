// expect: slow-lookup
// successor scans with findIndex.
import { createHash } from "node:crypto";

export const position = (label) => parseInt(createHash("md5").update(label).digest("hex").slice(0, 8), 16);

export function successor(sorted, target) {
  if (sorted.length === 0) return null;
  return Math.max(0, sorted.findIndex((element) => element >= target));
}

export class ConsistentHash {
  #members;
  #positions;
  #owners;
  constructor(nodes) {
    this.#members = new Set(nodes);
    this.#rebuildRing();
  }
  #rebuildRing() {
    this.#owners = new Map();
    for (const node of [...this.#members].sort()) {
      const hash = position(`${node}#0`);
      if (!this.#owners.has(hash)) this.#owners.set(hash, node);
    }
    this.#positions = [...this.#owners.keys()].sort((a, b) => a - b);
  }
  getNode(key) {
    const index = successor(this.#positions, position(key));
    return index === null ? null : this.#owners.get(this.#positions[index]);
  }
  addNode(node) {
    this.#members.add(node);
    this.#rebuildRing();
  }
  removeNode(node) {
    if (this.#members.delete(node)) this.#rebuildRing();
  }
}
