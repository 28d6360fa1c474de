// expect: replica-order
// Collects replicas as keys of a null-prototype object, which lists integer-like names in ascending order: new([1, 2, 3], virtual_nodes=2); get_nodes(k0, 3) returns [1,2,3], expected [2,1,3].
const { createHash } = require("node:crypto");

const position = (label) => createHash("md5").update(label).digest().readUInt32BE(0);
const compareNames = (a, b) => (a < b ? -1 : a > b ? 1 : 0);

class ConsistentHash {
  constructor(nodes, virtualNodes = 150) {
    this.virtualNodes = virtualNodes;
    this.weights = new Map();
    this.points = [];
    for (const node of nodes) this.addNode(node);
  }

  addNode(node) {
    if (!this.weights.has(node)) this.insertNode(node, 1);
  }

  insertNode(node, weight) {
    this.removeNode(node);
    this.weights.set(node, weight);
    const added = Array.from({ length: weight * this.virtualNodes }, (_, i) => [position(`${node}#${i}`), node]);
    this.points = this.points.concat(added);
    this.points.sort((a, b) => a[0] - b[0] || compareNames(a[1], b[1]));
  }

  removeNode(node) {
    if (this.weights.delete(node)) this.points = this.points.filter((point) => point[1] !== node);
  }

  findSuccessor(key) {
    const target = position(key);
    let low = 0;
    let high = this.points.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.points[middle][0] < target) low = middle + 1;
      else high = middle;
    }
    return low % this.points.length;
  }

  getNode(key) {
    return this.points[this.findSuccessor(key)]?.[1] ?? null;
  }

  getNodes(key, count) {
    const start = this.findSuccessor(key);
    const replicas = Object.create(null);
    let size = 0;
    for (let step = 0; step < this.points.length && size < count; step++) {
      const node = this.points[(start + step) % this.points.length][1];
      if (!replicas[node]) size++;
      replicas[node] = true;
    }
    return Object.keys(replicas);
  }
}

module.exports = { ConsistentHash };
