// expect: crash
// findIndex recurses with middle instead of middle + 1 and overflows the stack.
const { createHash } = require("node:crypto");

const hashLabel = (label) => createHash("md5").update(label).digest("hex").substring(0, 8);

function findIndex(entries, target, low = 0, high = entries.length) {
  if (low === high) return low;
  const middle = (low + high) >> 1;
  return entries[middle] < target
    ? findIndex(entries, target, middle, high)
    : findIndex(entries, target, low, middle);
}

module.exports.ConsistentHash = class {
  constructor(nodes, virtualNodes = 150) {
    this.virtualNodes = virtualNodes;
    this.entries = [...new Set(nodes)].flatMap((node) => this.createEntries(node)).sort();
  }
  createEntries(node) {
    return Array.from({ length: this.virtualNodes }, (_, i) => hashLabel(`${node}#${i}`) + node);
  }
  addNode(node) {
    this.removeNode(node);
    this.entries = this.entries.concat(this.createEntries(node)).sort();
  }
  removeNode(node) {
    this.entries = this.entries.filter((entry) => entry.slice(8) !== node);
  }
  getNode(key) {
    if (this.entries.length === 0) return null;
    return this.entries[findIndex(this.entries, hashLabel(key)) % this.entries.length].slice(8);
  }
};
