// expect: name-mangled
// The name is recovered by splitting the label on "#".
import { createHash } from "node:crypto";

export const position = (label) => parseInt(createHash("md5").update(label).digest("hex").slice(0, 8), 16);

const compareNames = (a, b) => (a < b ? -1 : a > b ? 1 : 0);

export class RendezvousHash {
  constructor(nodes) {
    this.nodes = [...new Set(nodes)];
  }
  getNodes(key, count) {
    return this.nodes
      .map((node) => `${node}#${key}`)
      .map((label) => ({ node: label.split("#")[0], score: position(label) }))
      .sort((a, b) => b.score - a.score || compareNames(a.node, b.node))
      .slice(0, count)
      .map(({ node }) => node);
  }
  getNode(key) {
    const [owner = null] = this.getNodes(key, 1);
    return owner;
  }
  addNode(node) {
    if (!this.nodes.includes(node)) this.nodes.push(node);
  }
  removeNode(node) {
    this.nodes = this.nodes.filter((name) => name !== node);
  }
}

export default RendezvousHash;
