// Loads a JavaScript attempt as CommonJS or as an ES module, whatever its package.json says.
"use strict";

const { isBuiltin } = require("node:module");
const path = require("node:path");
const vm = require("node:vm");

const COMMONJS_PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];
const MODULE_SYNTAX = /^\s*(import|export)\s|\bimport\.meta\b/m;

/** Stands in for `node:test`, so that tests in the attempt's file do not run. @type {any} */
const INERT_MODULE = new Proxy(() => {}, { get: () => INERT_MODULE });

/** Stands in for a ring that top-level code constructs. Its first use ends the demo. */
function DemoRing() {
  return new Proxy({}, { get: stopDemo });
}

/** @returns {never} */
function stopDemo() {
  throw new Error("the top-level code ended before it defined every name");
}

/** @param {string} specifier */
function requireBuiltin(specifier) {
  if (!isBuiltin(specifier)) {
    throw new Error(`Cannot find module '${specifier}'`);
  }
  return specifier === "node:test" ? INERT_MODULE : require(specifier);
}

/** @param {string} specifier */
function linkBuiltin(specifier) {
  const exported = requireBuiltin(specifier);
  const names = Object.keys(require(specifier)).filter((name) => name !== "default");
  return new vm.SyntheticModule([...names, "default"], function () {
    names.forEach((name) => this.setExport(name, exported[name]));
    this.setExport("default", exported);
  });
}

class Loader {
  /**
   * Throws a SyntaxError if `source` is neither kind of module.
   * @param {string} source
   * @param {string} fileName
   * @param {string} typeName
   */
  constructor(source, fileName, typeName) {
    this.fileName = fileName;
    this.typeName = typeName;
    this.isLoading = false;
    this.isModule = false;
    source = source.replace(/^\uFEFF/, "").replace(/^#!/, "//");
    try {
      vm.compileFunction(source, COMMONJS_PARAMETERS, { filename: fileName });
    } catch (error) {
      this.isModule = true;
      try {
        new vm.SourceTextModule(source);
      } catch {
        throw MODULE_SYNTAX.test(source) ? this.describeModuleSyntaxError(source) : error;
      }
    }
    // The prefix exposes names that are not exported. No edit changes a line number.
    const directive = /^["']use strict["']/m.test(source) ? '"use strict";' : "";
    const construction = new RegExp(`\\bnew ${typeName}\\(`, "g");
    const body = source.replace(construction, `new (__kata.guard(${typeName}))(`);
    this.source = `${directive}__kata.expose((__name) => eval(__name));${body}`;
    this.initialGlobals = new Set(Object.keys(globalThis));
  }

  /**
   * Only the interpreter itself prints the line of a module's syntax error.
   * @param {string} input
   */
  describeModuleSyntaxError(input) {
    const { spawnSync } = require("node:child_process");
    const { stderr } = spawnSync(process.execPath, ["--check", "--input-type=module"], { input });
    return { stack: String(stderr).replace("[stdin]", () => this.fileName) };
  }

  /**
   * Evaluates a new instance of the module. An error in its top-level code is returned, since
   * it matters only if a name is left undefined.
   * @returns {Promise<{ findName: (name: string) => any, error: any }>}
   */
  async loadModule() {
    Object.keys(globalThis)
      .filter((name) => !this.initialGlobals.has(name))
      .forEach((name) => Reflect.deleteProperty(globalThis, name));
    /** @type {(name: string) => unknown} */
    let readScope = () => undefined;
    const hooks = {
      expose: (/** @type {typeof readScope} */ read) => (readScope = read),
      guard: (/** @type {unknown} */ type) => (this.isLoading ? DemoRing : type),
    };
    Object.assign(globalThis, { __kata: hooks });
    const { exit } = process;
    [this.isLoading, process.exit] = [true, stopDemo];
    const { exported, error } = this.isModule ? await this.runModule() : this.runCommonJs();
    [this.isLoading, process.exit] = [false, exit];
    const findName = (/** @type {string} */ name) => {
      const isType = name === this.typeName;
      const sources = [() => exported[name], () => readScope(name), () => exported.default[name]];
      for (const read of isType ? [...sources, () => exported.default, () => exported] : sources) {
        try {
          if (typeof read() === "function") return read();
        } catch {
          // The name is undeclared or uninitialised there.
        }
      }
    };
    return { findName, error };
  }

  runCommonJs() {
    const module = { exports: /** @type {any} */ ({}) };
    const absolutePath = path.resolve(this.fileName);
    const values = [
      module.exports,
      requireBuiltin,
      module,
      absolutePath,
      path.dirname(absolutePath),
    ];
    try {
      const run = vm.compileFunction(this.source, COMMONJS_PARAMETERS, { filename: this.fileName });
      run.apply(module.exports, values);
      return { exported: module.exports, error: undefined };
    } catch (error) {
      return { exported: module.exports, error };
    }
  }

  async runModule() {
    const url = require("node:url").pathToFileURL(this.fileName).href;
    const module = new vm.SourceTextModule(this.source, {
      identifier: this.fileName,
      initializeImportMeta: (meta) => Object.assign(meta, { url }),
      importModuleDynamically: /** @type {any} */ (evaluateBuiltin),
    });
    await module.link(linkBuiltin);
    // A top-level `await` of a timer or of input never ends, so wait only for microtasks.
    module.evaluate().catch(() => {});
    for (let tick = 0; tick < 100; tick++) await undefined;
    const error = module.status === "errored" ? module.error : undefined;
    return { exported: module.namespace, error };
  }
}

/** @param {string} specifier */
async function evaluateBuiltin(specifier) {
  const module = linkBuiltin(specifier);
  await module.link?.(linkBuiltin);
  await module.evaluate();
  return module;
}

module.exports = { Loader };
