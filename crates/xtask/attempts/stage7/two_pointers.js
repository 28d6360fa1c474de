// expect: pass
// ES module; migration merges two lists of arcs with two indexes.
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
  #listArcs() {
    const arcs = [];
    let start = 0;
    for (const { hash, node } of this.#points) {
      if (hash >= start) arcs.push({ start, end: hash, node });
      start = hash + 1;
    }
    if (arcs.length && start < 2 ** 32) arcs.push({ start, end: 2 ** 32 - 1, node: arcs[0].node });
    return arcs;
  }
  migration(after) {
    const left = this.#listArcs();
    const right = after.#listArcs();
    const moves = [];
    for (let i = 0, j = 0; i < left.length && j < right.length; ) {
      const start = Math.max(left[i].start, right[j].start);
      const end = Math.min(left[i].end, right[j].end);
      const [from, to] = [left[i].node, right[j].node];
      const last = moves.at(-1);
      if (last?.end === start - 1 && last.from === from && last.to === to) last.end = end;
      else if (from !== to) moves.push({ start, end, from, to });
      if (left[i].end === end) i++;
      if (right[j].end === end) j++;
    }
    return moves;
  }
  ownership() {
    const counts = new Map(Array.from(this.#members, (node) => [node, 0]));
    for (const { start, end, node } of this.#listArcs()) counts.set(node, counts.get(node) + end - start + 1);
    return counts;
  }
}
