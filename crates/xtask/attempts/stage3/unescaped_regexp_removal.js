// expect: removes-too-much name-mangled
// removeNode matches names with an unescaped RegExp, so a dot in a name matches other nodes: new([a.b, a-b], virtual_nodes=2); remove_node(a.b); get_node(k0) returns None, expected a-b.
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
    if (!this.weights.delete(node)) return;
    const pattern = new RegExp(`^${node}$`);
    this.points = this.points.filter((point) => !pattern.test(point[1]));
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
}

module.exports = { ConsistentHash };
