// expect: pass
// ES module; digests stay Buffers and use Buffer.compare.
import * as crypto from "node:crypto";

const hashLabel = (label) => crypto.createHash("sha1").update(label).digest();

export class ConsistentHashRing {
  #pointsByNode = new Map();
  #sorted = null;
  #virtualNodes;
  constructor(virtualNodes = 100) {
    if (!(virtualNodes >= 1)) throw new Error("virtualNodes must be at least 1");
    this.#virtualNodes = virtualNodes;
  }
  addNode(node) {
    const points = Array.from({ length: this.#virtualNodes }, (_, i) => ({ digest: hashLabel(`${node}#${i}`), node }));
    this.#pointsByNode.set(node, points);
    this.#sorted = null;
  }
  removeNode(node) {
    if (this.#pointsByNode.delete(node)) this.#sorted = null;
  }
  getNode(key) {
    const points = (this.#sorted ??= [...this.#pointsByNode.values()].flat().sort((a, b) => Buffer.compare(a.digest, b.digest)));
    const target = hashLabel(key);
    let low = -1;
    let high = points.length;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (points[middle].digest.compare(target) > 0) high = middle;
      else low = middle;
    }
    return (points[high] ?? points[0])?.node ?? null;
  }
}
