// expect: weight-ignored
// Every server gets the share 1 / n, whatever its weight.
import { createHash } from "node:crypto";

const { fround, floor } = Math;
const hashLabel = (label) => createHash("md5").update(label).digest();

function findIndex(points, target) {
  let low = 0;
  let high = points.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (points[middle].hash < target) low = middle + 1;
    else high = middle;
  }
  return low === points.length ? 0 : low;
}

export class Ketama {
  constructor(servers) {
    this.points = [];
    for (const [name] of servers) {
      const digestCount = floor(fround(fround(fround(fround(1 / servers.length) * 160) / 4) * servers.length));
      for (let i = 0; i < digestCount; i++) {
        const digest = hashLabel(`${name}-${i}`);
        for (const offset of [0, 4, 8, 12]) this.points.push({ hash: digest.readUInt32LE(offset), name });
      }
    }
    this.points.sort((a, b) => a.hash - b.hash);
  }
  getNode(key) {
    if (this.points.length === 0) return null;
    return this.points[findIndex(this.points, hashLabel(key).readUInt32LE(0))].name;
  }
}
