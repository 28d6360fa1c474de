// expect: pass
// A Map from position to names, sorted keys and a debug print.
"use strict";
const crypto = require("crypto");

function position(label) {
  return crypto.createHash("md5").update(label, "utf8").digest().readUInt32BE(0);
}

class ConsistentHash {
  constructor(nodes, virtualNodes = 150) {
    this.virtualNodes = virtualNodes;
    this.members = Object.create(null);
    for (const node of nodes) this.members[node] = true;
    this.rebuildRing();
  }
  rebuildRing() {
    this.buckets = new Map();
    for (const node of Object.keys(this.members).sort()) {
      for (let i = 0; i < this.virtualNodes; i++) {
        const hash = position(node + "#" + i);
        if (!this.buckets.has(hash)) this.buckets.set(hash, []);
        this.buckets.get(hash).push(node);
      }
    }
    this.keys = Uint32Array.from(this.buckets.keys()).sort();
    console.log("rebuilt", this.keys.length, "positions");
  }
  addNode(node) {
    if (node in this.members) return;
    this.members[node] = true;
    this.rebuildRing();
  }
  removeNode(node) {
    delete this.members[node];
    this.rebuildRing();
  }
  getNode(key) {
    if (!this.keys.length) return null;
    const target = position(key);
    let left = 0;
    let right = this.keys.length - 1;
    while (left <= right) {
      const middle = (left + right) >> 1;
      if (this.keys[middle] < target) left = middle + 1;
      else right = middle - 1;
    }
    return this.buckets.get(this.keys[left % this.keys.length])[0];
  }
}

module.exports = { ConsistentHash };
