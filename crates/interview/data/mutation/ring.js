// Stands in for the candidate's module. It forwards each call to the ring server.

const { readSync, writeSync } = require("node:fs");

const buffer = Buffer.alloc(1 << 20);

/** @param {object} request */
function call(request) {
  writeSync(1, `\n${JSON.stringify(request)}\n`);
  let length = 0;
  while (length === 0 || buffer[length - 1] !== "\n".charCodeAt(0)) {
    const count = readSync(0, buffer, length, buffer.length - length, null);
    if (count === 0) throw new Error("the ring server exited");
    length += count;
  }
  const response = JSON.parse(buffer.toString("utf8", 0, length));
  if ("Err" in response) throw new Error(response.Err);
  return response.Ok;
}

class RemoteRing {
  #index;

  /**
   * @param {number} stage
   * @param {Iterable<string>} nodes
   * @param {number} [virtualNodes]
   */
  constructor(stage, nodes, virtualNodes) {
    this.#index = call({ New: [stage, [...nodes], virtualNodes] });
  }

  /** @param {string} key */
  getNode(key) {
    return call({ Get: [this.#index, key] });
  }

  /** @param {string} node */
  addNode(node) {
    call({ Add: [this.#index, node] });
  }

  /** @param {string} node */
  removeNode(node) {
    call({ Remove: [this.#index, node] });
  }
}

class ConsistentHash extends RemoteRing {
  /**
   * @param {Iterable<string>} nodes
   * @param {number} [virtualNodes]
   */
  constructor(nodes, virtualNodes) {
    super(3, nodes, virtualNodes);
  }
}

class ConsistentHashRing extends RemoteRing {
  /** @param {number} [virtualNodes] */
  constructor(virtualNodes) {
    if ((virtualNodes ?? 1) < 1) throw new RangeError("virtualNodes must be at least 1");
    super(6, [], virtualNodes);
  }
}

module.exports = { ConsistentHash, ConsistentHashRing };
