// expect: pass
// A constructor function with prototype methods and an unguarded demo block.
"use strict";
const crypto = require("crypto");

function position(label) {
  return crypto.createHash("md5").update(label, "utf8").digest().readUInt32BE(0);
}

const compareNames = (a, b) => (a < b ? -1 : a > b ? 1 : 0);

function successor(sorted, target) {
  if (!sorted.length) return null;
  var first = 0;
  var length = sorted.length;
  while (length > 0) {
    var half = length >> 1;
    if (sorted[first + half] < target) {
      first += half + 1;
      length -= half + 1;
    } else {
      length = half;
    }
  }
  return first < sorted.length ? first : 0;
}

function ConsistentHash(nodes) {
  this.setMembers(nodes);
}
ConsistentHash.prototype.setMembers = function (nodes) {
  var points = Array.from(new Set(nodes), (node) => [position(node + "#0"), node]);
  points.sort((a, b) => a[0] - b[0] || compareNames(a[1], b[1]));
  this.hashes = points.map((point) => point[0]);
  this.names = points.map((point) => point[1]);
};
ConsistentHash.prototype.addNode = function (node) {
  this.setMembers(this.names.concat([node]));
};
ConsistentHash.prototype.removeNode = function (node) {
  this.setMembers(this.names.filter((name) => name !== node));
};
ConsistentHash.prototype.getNode = function (key) {
  return this.names.length ? this.names[successor(this.hashes, position(key))] : null;
};

console.log("k7 ->", new ConsistentHash(["a", "b", "c"]).getNode("k7"));
exports.successor = successor;
exports.ConsistentHash = ConsistentHash;
