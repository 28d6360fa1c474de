// expect: fail
// position uses << and | without >>> 0, so half of all positions are negative.
"use strict";
const crypto = require("crypto");

function position(label) {
  const bytes = crypto.createHash("md5").update(label, "utf8").digest();
  return (bytes[0] << 24) | (bytes[1] << 16) | (bytes[2] << 8) | bytes[3];
}

class ModuloHash {
  constructor(nodes) {
    this.nodes = [...new Set(nodes)].sort();
  }
  getNode(key) {
    if (this.nodes.length === 0) return null;
    return this.nodes[position(key) % this.nodes.length];
  }
  addNode(node) {
    if (!this.nodes.includes(node)) this.nodes.push(node);
    this.nodes.sort();
  }
  removeNode(node) {
    const index = this.nodes.indexOf(node);
    if (index !== -1) this.nodes.splice(index, 1);
  }
}

if (require.main === module) console.log(new ModuloHash(["a", "b"]).getNode("k0"));

module.exports = { position, ModuloHash };
