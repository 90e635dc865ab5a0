// The modules in vitest's worker: those that Vite transforms, and the packages that it leaves to Node.
const { existsSync } = require("node:fs");
const { isAbsolute, join, relative } = require("node:path");
const { pathToFileURL } = require("node:url");

const { setup } = require("../host/launch");
const { instrumented, isDependency } = require("../host/project");

/** @import { Modules } from "../host/modules" */

const VITESTS_OWN = /\/(vitest|vite-node|@vitest\/[\w-]+)\/dist\//;

/** Saves a question to the main process. @param {any} owner @param {string} name */
function remember(owner, name) {
  const ask = owner[name].bind(owner);
  const answers = new Map();
  owner[name] = (/** @type {unknown[]} */ ...values) => {
    const key = values.join("\0");
    if (!answers.has(key)) answers.set(key, ask(...values));
    return answers.get(key);
  };
}

/** The main process has no use for their results. @param {any} state of the worker */
function keepSnapshotsHere(state) {
  remember(state.config.snapshotOptions.snapshotEnvironment, "resolvePath");
  state.rpc = new Proxy(state.rpc, {
    get: (rpc, name) => (name === "snapshotSaved" ? () => {} : rpc[name]),
  });
}

class ViteModules {
  /** @type {Set<string>} */
  #known = new Set();

  /** @param {any} runner @param {any} state @param {Modules} natives */
  constructor(runner, state, natives) {
    this.natives = natives;
    this.executor = runner.__vitest_executor;
    this.loader = this.executor ?? runner.moduleRunner;
    /** @type {Map<string, any>} */
    this.nodes = state.evaluatedModules?.idToModuleMap ?? state.moduleCache;
    const load = (/** @type {string} */ id) =>
      natives.import(isAbsolute(id) ? pathToFileURL(id).href : id);
    if (this.executor) {
      this.executor.importExternalModule = load;
      for (const name of ["fetchModule", "resolveId"]) remember(this.executor.options, name);
      return;
    }
    remember(this.loader.vitestOptions.transport, "resolveId");
    // As if it ran in a context of its own, where it asks another for what is external.
    const { evaluator } = this.loader;
    const view = Object.create(evaluator, {
      vm: { value: { externalModulesExecutor: { import: load } } },
    });
    evaluator.runExternalModule = evaluator.runExternalModule.bind(view);
  }

  /** @param {string} path */
  import(path) {
    return this.executor ? this.executor.executeId(path) : this.loader.import(path);
  }

  /** Vite would not see that a test has written this file anew. @param {string} id */
  #isMadeByTests(id) {
    if (this.#known.has(id)) return false;
    this.#known.add(id);
    const [path] = id.split("?");
    instrumented(path);
    if (!path.startsWith(setup.folder) || isDependency(path)) return false;
    const inProject = relative(setup.root, path);
    return inProject.startsWith("..") || !existsSync(join(setup.originals, inProject));
  }

  /** Returns false if a new host is needed for that. */
  forget() {
    let isWhole = this.natives.forget();
    this.loader.mocker.reset();
    for (const [id, node] of this.nodes) {
      if (VITESTS_OWN.test(id)) continue;
      if (this.#isMadeByTests(id)) isWhole = false;
      Object.assign(node, { promise: undefined, exports: undefined, evaluated: false });
      node.importers?.clear();
      node.imports?.clear();
    }
    return isWhole;
  }
}

exports.ViteModules = ViteModules;
exports.keepSnapshotsHere = keepSnapshotsHere;
