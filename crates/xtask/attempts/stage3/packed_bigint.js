// expect: pass
// Position and name index packed into a BigUint64Array, sorted without a comparator.
import crypto from "crypto";

const hashLabel = (label) => crypto.createHash("md5").update(label).digest().readBigUInt64BE(0) & 0xffffffff00000000n;

class ConsistentHash {
  constructor(nodes = [], virtualNodes = 150) {
    this.virtualNodes = virtualNodes;
    this.setMembers(nodes);
  }
  setMembers(nodes) {
    this.names = [...new Set(nodes)].sort();
    this.entries = new BigUint64Array(this.names.length * this.virtualNodes);
    this.names.forEach((name, index) => {
      for (let i = 0; i < this.virtualNodes; i++) {
        this.entries[index * this.virtualNodes + i] = hashLabel(`${name}#${i}`) | BigInt(index);
      }
    });
    this.entries.sort();
  }
  addNode = (node) => this.setMembers([...this.names, node]);
  removeNode = (node) => this.setMembers(this.names.filter((name) => name !== node));
  getNode = (key) => {
    const { entries } = this;
    if (!entries.length) return null;
    const target = hashLabel(key);
    let [low, high] = [0, entries.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (entries[middle] < target) low = middle + 1;
      else high = middle;
    }
    return this.names[Number(entries[low % entries.length] & 0xffffffffn)];
  };
}

export { ConsistentHash };
