// expect: no-wrap
// high starts at the last index, so a target past the end returns the last element.
import { createHash } from "node:crypto";

export const position = (label) => parseInt(createHash("md5").update(label).digest("hex").slice(0, 8), 16);

export function successor(sorted, target) {
  if (sorted.length === 0) return null;
  let low = 0;
  let high = sorted.length - 1;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (sorted[middle] < target) low = middle + 1;
    else high = middle;
  }
  return low;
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
