// expect: fail
// Members are sorted with localeCompare, so "a" precedes "B".
"use strict";
const crypto = require("crypto");

function position(label) {
  return crypto.createHash("md5").update(label, "utf8").digest().readUInt32BE(0);
}

class ModuloHash {
  constructor(nodes) {
    this.nodes = [...new Set(nodes)].sort((a, b) => a.localeCompare(b));
  }
  getNode(key) {
    if (this.nodes.length === 0) return null;
    return this.nodes[position(key) % this.nodes.length];
  }
  addNode(node) {
    if (!this.nodes.includes(node)) this.nodes.push(node);
    this.nodes.sort((a, b) => a.localeCompare(b));
  }
  removeNode(node) {
    const index = this.nodes.indexOf(node);
    if (index !== -1) this.nodes.splice(index, 1);
  }
}

if (require.main === module) console.log(new ModuloHash(["a", "b"]).getNode("k0"));

module.exports = { position, ModuloHash };
