// expect: fail stale-cache
// migration shifts arcs off the cached arrays, which empties both rings: `const ring = new ConsistentHash(["a"], 1); ring.migration(new ConsistentHash(["b"], 1)); ring.getNode("k0")` returns null, expected "a".
"use strict";
const { createHash } = require("node:crypto");

const position = (label) => createHash("md5").update(label).digest().readUInt32BE(0);

function findLowerBound(length, isBefore) {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

const compareNames = (left, right) => (left < right ? -1 : left > right ? 1 : 0);

const MAX_POSITION = 0xffffffff;

class ConsistentHash {
  constructor(nodes, virtualNodes = 150) {
    this.virtualNodes = virtualNodes;
    this.members = new Set(nodes);
    this.arcs = null;
  }
  *generateArcs() {
    const points = [];
    for (const node of this.members) {
      for (let index = 0; index < this.virtualNodes; index++) points.push({ end: position(`${node}#${index}`), node });
    }
    if (points.length === 0) return;
    points.sort((left, right) => left.end - right.end || compareNames(left.node, right.node));
    points.push({ end: MAX_POSITION, node: points[0].node });
    let arc = { start: 0, ...points[0] };
    for (const { end, node } of points) {
      if (end === arc.end) continue;
      if (node === arc.node) {
        arc.end = end;
      } else {
        yield arc;
        arc = { start: arc.end + 1, end, node };
      }
    }
    yield arc;
  }
  getArcs() {
    return (this.arcs ??= [...this.generateArcs()]);
  }
  getNode(key) {
    const arcs = this.getArcs();
    const target = position(key);
    return arcs[findLowerBound(arcs.length, (index) => arcs[index].end < target)]?.node ?? null;
  }
  addNode(node) {
    this.members.add(node);
    this.arcs = null;
  }
  removeNode(node) {
    this.members.delete(node);
    this.arcs = null;
  }
  migration(after) {
    const sources = this.getArcs();
    const targets = after.getArcs();
    const moves = [];
    if (after === this) return moves;
    while (sources.length > 0 && targets.length > 0) {
      const [source, target] = [sources[0], targets[0]];
      const end = Math.min(source.end, target.end);
      if (source.node !== target.node) {
        moves.push({ start: Math.max(source.start, target.start), end, from: source.node, to: target.node });
      }
      if (source.end === end) sources.shift();
      if (target.end === end) targets.shift();
    }
    return moves;
  }
  ownership() {
    const counts = new Map([...this.members].map((node) => [node, 0]));
    for (const { start, end, node } of this.getArcs()) counts.set(node, counts.get(node) + (end - start + 1));
    return counts;
  }
}
module.exports = { ConsistentHash };
