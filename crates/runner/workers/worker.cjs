// The worker for JavaScript attempts. See docs/protocol.md.
//
// Usage: worker.cjs check|serve SOURCE FILE_NAME TYPE_NAME FUNCTION...
//
// The attempt runs on a second thread. The main thread reads the requests, so that even a hung
// worker exits when its judge does.
"use strict";

const fs = require("node:fs");
const { inspect } = require("node:util");
const threads = require("node:worker_threads");
const { Loader } = require("./loader.cjs");

const HANDSHAKE = { version: 1, capabilities: ["reload"] };
const RELOAD_REQUEST = '"Reload"';
const RELOAD_MARKER = "\0reload";
const LOAD_ERROR_EXIT_CODE = 65;
const MEMORY_GROWTH_EXIT_CODE = 86;
const MEMORY_LIMIT_MB = 256;
const MAX_MEASUREMENT_MILLIS = 20;
const FREE_FUNCTIONS = ["position", "successor"];

/** The attempt returned a value of the wrong type. */
class InvalidResultError extends Error {}

/** @type {(value: any, isValid: boolean, expected: string) => any} */
function requireType(value, isValid, expected) {
  if (isValid) return value;
  const text = inspect(value, { breakLength: Infinity, compact: true }).slice(0, 120);
  throw new InvalidResultError(`invalid result: ${text}; expected ${expected}`);
}

/** @type {(value: any, limit?: number) => boolean} */
const isUnsigned = (value, limit = 2 ** 64) =>
  (Number.isInteger(value) || typeof value === "bigint") && value >= 0 && value < limit;

const isString = (/** @type {unknown} */ value) => typeof value === "string";

const convertNumber = (/** @type {any} */ value) => ({
  Number: [Number(requireType(value, isUnsigned(value), "an unsigned integer"))],
});

const requireOwner = (/** @type {any} */ value) =>
  requireType(value, value === null || isString(value), "a string or null");

const convertOwner = (/** @type {any} */ value) =>
  value === null ? "Nothing" : { Node: [requireOwner(value)] };

/** @param {any} move */
function convertMove(move) {
  const { start, end, from, to } = move ?? {};
  const isValid =
    isUnsigned(start, 2 ** 32) && isUnsigned(end, 2 ** 32) && [from, to].every(isString);
  requireType(move, isValid, "{ start, end, from, to } with two 32-bit positions and two names");
  return { start: Number(start), end: Number(end), from, to };
}

/** @param {any} shares */
function convertShares(shares) {
  /** @type {[string, number][]} */
  const entries = shares instanceof Map ? [...shares] : Object.entries(shares ?? {});
  const isValid = shares instanceof Map || inspect(shares).endsWith("}");
  const hasValidEntries = entries.every(([node, share]) => isString(node) && isUnsigned(share));
  requireType(shares, isValid && hasValidEntries, "a Map from string to unsigned integer");
  entries.sort(([a], [b]) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
  return { Shares: [entries.map(([node, share]) => [node, Number(share)])] };
}

/** @type {(runs: [number, number][]) => number[]} */
const expandRuns = (runs) => runs.flatMap(([value, length]) => Array(length).fill(value));

/** Executes calls on one instance of the attempt's module. Each call has a method of its name. */
class Executor {
  /** @type {any[]} */
  rings = [];
  index = 0;

  /**
   * @param {Loader} loader
   * @param {(name: string) => any} findName
   */
  constructor(loader, findName) {
    this.loader = loader;
    this.Ring = findName(loader.typeName);
    this.position = findName("position");
    this.successor = findName("successor");
  }

  get ring() {
    return this.rings[this.index];
  }

  /** @param {{ ring: number, call: any }} request */
  executeRequest({ ring, call }) {
    this.index = ring;
    try {
      return this.executeCall(call) ?? "Done";
    } catch (error) {
      return this.describeException(error);
    }
  }

  /** @param {any} call */
  executeCall(call) {
    const [name, values] = isString(call) ? [call, []] : Object.entries(call)[0];
    return /** @type {any} */ (this)[name](...values);
  }

  /** @param {any} error */
  describeException(error) {
    if (error?.message === "Maximum call stack size exceeded") {
      exitProcess(1, "the attempt has overflowed its stack");
    }
    let message = error instanceof Error ? `${error.name}: ${error.message}` : inspect(error);
    if (error instanceof InvalidResultError) message = error.message;
    message = message.replace(/^Error: (not (yet )?implemented|todo)/i, "not implemented");
    const { fileName } = this.loader;
    const frames = String(error?.stack).split("\n    at ").slice(1);
    const frame = frames.find((text) => text.includes(`${fileName}:`));
    const line = Number(frame?.match(/:(\d+):\d+\)*$/)?.[1] ?? 0);
    return { Panicked: { message, file: line ? fileName : "", line } };
  }

  New = (/** @type {any[]} */ ...values) => {
    const startsEmpty = this.loader.typeName === "ConsistentHashRing";
    try {
      this.rings[this.index] = new this.Ring(...values.slice(startsEmpty ? 1 : 0));
    } catch (error) {
      const isTodo = this.describeException(error).Panicked.message.startsWith("not implemented");
      if (startsEmpty && values[1] === 0 && !isTodo) return "Rejected";
      throw error;
    }
  };
  WithVirtualNodes = this.New;
  NewWithPercent = this.New;
  NewWithWeights = this.New;

  /** @type {(label: string) => unknown} */
  Position = (label) => convertNumber(this.position(label));

  /** @type {(runs: [number, number][], target: number) => unknown} */
  Successor = (runs, target) => {
    const index = this.successor(expandRuns(runs), target);
    return index === null ? "Nothing" : convertNumber(index);
  };

  /**
   * Operators cannot be overloaded, so this counts the reads of elements.
   * @type {(runs: [number, number][], target: number) => unknown}
   */
  CountComparisons = (runs, target) => {
    let readCount = 0;
    const sorted = new Proxy(expandRuns(runs), {
      get(values, property) {
        readCount += Number(/^\d/.test(String(property)));
        return Reflect.get(values, property);
      },
    });
    this.successor(sorted, target);
    return convertNumber(readCount);
  };

  /** @type {(node: string) => void} */
  AddNode = (node) => void this.ring.addNode(node);
  /** @type {(node: string, weight: number) => void} */
  AddWeightedNode = (node, weight) => void this.ring.addWeightedNode(node, weight);
  /** @type {(node: string) => void} */
  RemoveNode = (node) => void this.ring.removeNode(node);
  /** @type {(node: string) => void} */
  Release = (node) => void this.ring.release(node);
  /** @type {(key: string) => unknown} */
  GetNode = (key) => convertOwner(this.ring.getNode(key));
  /** @type {(key: string) => unknown} */
  Acquire = (key) => convertOwner(this.ring.acquire(key));
  /** @type {(node: string) => unknown} */
  Load = (node) => convertNumber(this.ring.load(node));
  Ownership = () => convertShares(this.ring.ownership());

  /** @param {string[]} keys */
  GetNodeBatch(keys) {
    const results = keys.map((key) => requireOwner(this.ring.getNode(key)));
    const indices = new Map([...new Set(results)].map((owner, index) => [owner, index]));
    return { Owners: [[...indices.keys()], results.map((owner) => indices.get(owner))] };
  }

  /** @type {(key: string, count: number) => unknown} */
  GetNodes = (key, count) => {
    const nodes = this.ring.getNodes(key, Math.min(count, Number.MAX_SAFE_INTEGER));
    const isValid = Array.isArray(nodes) && nodes.findIndex((node) => !isString(node)) < 0;
    return { Nodes: [requireType(nodes, isValid, "an array of strings")] };
  };

  /** @param {number} after */
  Migration(after) {
    const moves = this.ring.migration(this.rings[after]);
    return { Moves: [requireType(moves, Array.isArray(moves), "an array").map(convertMove)] };
  }

  /** @type {(key: string, count: number) => void} */
  AcquireRepeatedly = (key, count) => {
    for (let index = 0; index < count; index++) this.ring.acquire(key);
  };

  /** @param {number} count */
  LookupRange(count) {
    for (let index = 0; index < count; index++) this.ring.getNode(`k${index}`);
  }

  MeasureMemory() {
    require("node:v8").setFlagsFromString("--expose-gc");
    const collectGarbage = require("node:vm").runInNewContext("gc");
    const readLiveBytes = () => {
      // Buffers are freed in the background, until the next collection.
      for (let pass = 0; pass < 3; pass++) collectGarbage();
      const { heapUsed, arrayBuffers } = process.memoryUsage();
      return heapUsed + arrayBuffers;
    };
    // The first reading allocates its own code.
    readLiveBytes();
    const initialBytes = readLiveBytes();
    this.rings[this.index] = null;
    return convertNumber(Math.max(0, initialBytes - readLiveBytes()));
  }

  /** @param {unknown[]} calls */
  Time(calls) {
    const start = performance.now();
    let [count, millis] = [0, 0];
    while (count < calls.length && millis < MAX_MEASUREMENT_MILLIS) {
      this.executeCall(calls[count++]);
      millis = performance.now() - start;
    }
    const nanos = Math.round((millis * 1e6) / Math.max(count, 1));
    return { Cost: { nanos, bytes: 0, call_count: count } };
  }
}

/** @type {(code: number, message?: string) => never} */
function exitProcess(code, message = "") {
  fs.writeSync(2, `\n${message}\n`);
  process.exit(code);
}

/** Loads the attempt, with its output redirected to standard error. @param {string[]} argv */
function createLoader([, sourcePath, fileName, typeName]) {
  const loader = new Loader(fs.readFileSync(sourcePath, "utf8"), fileName, typeName);
  const write = (/** @type {any} */ text) => loader.isLoading || fs.writeSync(2, text) > 0;
  // A thread's own streams write through the event loop, which never runs here.
  for (const name of ["stdout", "stderr"]) {
    const stream = Object.assign(new (require("node:events"))(), { write });
    Object.defineProperty(process, name, { value: stream });
  }
  return loader;
}

/**
 * Prints the interpreter's path, then each name that the attempt does not define.
 * @param {string[]} argv
 */
async function check(argv) {
  const [, , fileName, typeName, ...functions] = argv;
  try {
    const loader = createLoader(argv);
    const { findName, error } = await loader.loadModule();
    const type = findName(typeName);
    // A class field or a constructor can also define a method.
    const isMethod = (/** @type {string} */ name) =>
      type.prototype?.[name] || new RegExp(`\\b${name}\\s*[=:(,}]`).test(String(type));
    const isDefined = (/** @type {string} */ name) =>
      FREE_FUNCTIONS.includes(name) ? findName(name) : isMethod(name);
    const missing = type ? functions.filter((name) => !isDefined(name)) : [typeName];
    if (error && (missing.length > 0 || /^Cannot find module/.test(error.message))) throw error;
    fs.writeSync(1, `\0${[process.execPath, ...missing].join("\n")}\n`);
    process.exit(0);
  } catch (/** @type {any} */ error) {
    const isForeign = (/** @type {string} */ line) =>
      /^( {4}at |Node\.js v)/.test(line) && !line.includes(`${fileName}:`);
    const lines = String(error?.stack ?? error).split("\n");
    exitProcess(LOAD_ERROR_EXIT_CODE, lines.filter((line) => !isForeign(line)).join("\n"));
  }
}

/** @param {{ argv: string[], output: number, lineCount: Int32Array }} settings */
async function executeRequests({ argv, output, lineCount }) {
  const loader = createLoader(argv);
  const port = /** @type {threads.MessagePort} */ (threads.parentPort);
  const writeLine = (/** @type {unknown} */ message) => {
    // Half of a surrogate pair is not valid in the protocol's JSON.
    const json = JSON.stringify(message).replace(/\\\\|\\ud[89a-f]../g, (escape) =>
      escape.length > 2 ? "\uFFFD" : escape,
    );
    fs.writeFileSync(output, `${json}\n`);
  };
  let receivedCount = 0;
  // This never yields to the event loop, so the timers of a demo never fire.
  const receiveLine = () => {
    while (Atomics.wait(lineCount, 0, receivedCount) !== "not-equal");
    receivedCount++;
    return threads.receiveMessageOnPort(port)?.message;
  };
  for (;;) {
    const executor = new Executor(loader, (await loader.loadModule()).findName);
    writeLine(HANDSHAKE);
    for (let line = receiveLine(); line !== RELOAD_REQUEST; line = receiveLine()) {
      for (const request of JSON.parse(line)) {
        // Only a reload can arrive during a batch.
        if (Atomics.load(lineCount, 0) <= receivedCount)
          writeLine(executor.executeRequest(request));
      }
    }
    fs.writeSync(2, `\n${RELOAD_MARKER}\n`);
  }
}

/**
 * Moves the standard stream `descriptor` to a new descriptor, and opens `replacement` in its
 * place. Node has no `dup2`.
 * @type {(descriptor: number, replacement: string, flags: string) => number}
 */
function takeStream(descriptor, replacement, flags) {
  if (process.platform === "win32") return descriptor;
  const copy = fs.openSync(`/dev/fd/${descriptor}`, flags);
  fs.closeSync(descriptor);
  fs.openSync(replacement, flags);
  return copy;
}

/** @param {string[]} argv */
function serveRequests(argv) {
  const [input, output] = [takeStream(0, "/dev/null", "r"), takeStream(1, "/dev/fd/2", "w")];
  const lineCount = new Int32Array(new SharedArrayBuffer(4));
  const worker = new threads.Worker(__filename, {
    workerData: { argv, output, lineCount },
    resourceLimits: { maxOldGenerationSizeMb: MEMORY_LIMIT_MB, stackSizeMb: 1.2 },
    stdout: true,
    stderr: true,
  });
  const exitOutOfMemory = () => exitProcess(1, "memory allocation of the attempt failed");
  worker.on("exit", (code) => process.exit(code));
  worker.on("error", (/** @type {any} */ error) =>
    error?.code === "ERR_WORKER_OUT_OF_MEMORY" ? exitOutOfMemory() : exitProcess(1, inspect(error)),
  );
  const readMemoryMb = () => process.memoryUsage.rss() / 2 ** 20;
  // Buffers are outside the limited heap.
  setInterval(() => readMemoryMb() > 4 * MEMORY_LIMIT_MB && exitOutOfMemory(), 100);

  let [initialMemoryMb, partialLine] = [readMemoryMb(), ""];
  const socket = new (require("node:net").Socket)({ fd: input, writable: false });
  socket.setEncoding("utf8").on("data", (text) => {
    const lines = (partialLine + text).split("\n");
    [initialMemoryMb, partialLine] = [readMemoryMb(), lines.pop() ?? ""];
    for (const line of lines) {
      worker.postMessage(line);
      Atomics.add(lineCount, 0, 1);
      Atomics.notify(lineCount, 0);
    }
  });
  // Garbage alone can fill the young generation, which takes up to 48 MB.
  socket.on("end", () =>
    process.exit(readMemoryMb() - initialMemoryMb > 96 ? MEMORY_GROWTH_EXIT_CODE : 0),
  );
}

if (!threads.isMainThread) {
  executeRequests(threads.workerData);
} else if (parseInt(process.versions.node) < 18) {
  exitProcess(1, `found Node.js ${process.version}`);
} else {
  const argv = process.argv.splice(2);
  (argv[0] === "check" ? check : serveRequests)(argv);
}
