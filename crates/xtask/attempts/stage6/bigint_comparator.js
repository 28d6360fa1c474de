// expect: panic
// The sort comparator returns a BigInt, which throws TypeError.
const { createHash } = require("crypto");

const position = (label) => BigInt("0x" + createHash("sha1").update(label).digest("hex"));

class ConsistentHashRing {
  constructor(virtualNodes = 100) {
    if (virtualNodes < 1) throw new RangeError(`virtualNodes must be at least 1, got ${virtualNodes}`);
    this.virtualNodes = virtualNodes;
    this.members = new Set();
    this.points = [];
  }
  addNode(node) {
    if (this.members.has(node)) return;
    this.members.add(node);
    for (let i = 0; i < this.virtualNodes; i++) this.points.push([position(`${node}#${i}`), node]);
    this.points.sort(([a], [b]) => a - b);
  }
  removeNode(node) {
    this.members.delete(node);
    this.points = this.points.filter(([, owner]) => owner !== node);
  }
  getNode(key) {
    if (this.points.length === 0) return null;
    const target = position(key);
    let low = 0;
    let high = this.points.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.points[middle][0] <= target) low = middle + 1;
      else high = middle;
    }
    return this.points[low % this.points.length][1];
  }
}

module.exports = { ConsistentHashRing };
