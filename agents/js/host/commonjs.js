// Node's loader of CommonJS, changed so that modules can be loaded anew at little cost.
const fs = require("node:fs");
const { dirname, extname } = require("node:path");
const { pathToFileURL } = require("node:url");
const { compileFunction } = require("node:vm");

const { instrumented, isDependency, isLasting, versionOf } = require("./project");

/** @type {any} */
const Module = require("node:module");

const PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];
// These keep nothing that tests can see, and are slow to load.
const COMPILERS =
  /\/node_modules\/(typescript|ts-node|tsx|esbuild|@babel\/(?!runtime)|@swc\/core|(@cspotcode\/)?source-map-support)\b|\.node$/;

/** @param {any} module @param {Function} wrapper */
function evaluate(module, wrapper) {
  const { filename } = module;
  const require = Object.assign((/** @type {string} */ id) => module.require(id), {
    resolve: Object.assign(
      (/** @type {string} */ id, /** @type {object} */ options) =>
        Module._resolveFilename(id, module, false, options),
      { paths: (/** @type {string} */ id) => Module._resolveLookupPaths(id, module) },
    ),
    main: process.mainModule,
    extensions: Module._extensions,
    cache: Module._cache,
  });
  return wrapper.call(module.exports, module.exports, require, module, filename, dirname(filename));
}

/** Whatever compiles the file reads it first, and gets the switches. @param {string} path @param {() => void} load */
function withSwitches(path, load) {
  const text = instrumented(path);
  if (text === undefined) return load();
  const { readFileSync } = fs;
  const readOnce = (/** @type {any} */ file, /** @type {any} */ options) => {
    if (file !== path) return readFileSync(file, options);
    fs.readFileSync = readFileSync;
    return options ? text : Buffer.from(text);
  };
  fs.readFileSync = /** @type {any} */ (readOnce);
  try {
    return load();
  } finally {
    if (fs.readFileSync === readOnce) fs.readFileSync = readFileSync;
  }
}

/** Node looks at the disk again for each module that is not loaded. */
function rememberPaths() {
  /** @type {Map<string, string>} */
  const paths = new Map();
  const { _resolveFilename: find } = Module;
  Module._resolveFilename = function (/** @type {any[]} */ ...values) {
    const [request, parent, , options] = values;
    const key =
      parent?.filename &&
      !options?.paths &&
      !options?.conditions &&
      `${parent.filename}\0${request}`;
    const path = paths.get(key) ?? find.apply(this, values);
    if (key && isLasting(path)) paths.set(key, path);
    return path;
  };
}

class CommonJs {
  /** @type {Map<string, { wrapper: Function, text: string, version: string, handler: Function }>} */
  #compiled = new Map();
  #kept = new Set(Object.keys(Module._cache));
  #wrap = [Module.wrap, ...Module.wrapper].join();
  /** One of the project's files has gone to Node's loader of ES modules, which never forgets it. */
  isStale = false;

  /** @param {(specifier: string, parent: string) => Promise<any>} importModule */
  constructor(importModule) {
    this.importModule = importModule;
    rememberPaths();
    const self = this;
    const { load, _compile: compile } = Module.prototype;
    Module.prototype.load = function (/** @type {string} */ path) {
      if (!self.#loadAgain(this, path)) withSwitches(path, () => load.call(this, path));
    };
    Module.prototype._compile = function (
      /** @type {string} */ text,
      /** @type {string} */ path,
      /** @type {string} */ format,
    ) {
      const wrapper = /^module|typescript/.test(format) ? undefined : self.#compile(text, path);
      if (wrapper) return evaluate(this, wrapper);
      self.isStale ||= !isDependency(path) && format !== "commonjs-typescript" && self.#isPlain;
      return compile.call(this, text, path, format);
    };
  }

  /** Some mocking libraries put text of their own around each module. */
  get #isPlain() {
    return [Module.wrap, ...Module.wrapper].join() === this.#wrap;
  }

  /** @param {string} path */
  #handlerOf(path) {
    return Module._extensions[extname(path)] ?? Module._extensions[".js"];
  }

  /** @param {any} module @param {string} path */
  #loadAgain(module, path) {
    const known = this.#compiled.get(path);
    const isHooked = Object.hasOwn(module, "_compile") || Object.hasOwn(module, "require");
    if (isHooked || known?.handler !== this.#handlerOf(path) || known?.version !== versionOf(path))
      return false;
    module.filename = path;
    module.paths = Module._nodeModulePaths(dirname(path));
    evaluate(module, known.wrapper);
    return (module.loaded = true);
  }

  /** Undefined if the text is for Node to deal with. @param {string} text @param {string} path */
  #compile(text, path) {
    if (!this.#isPlain) return undefined;
    const known = this.#compiled.get(path);
    try {
      const wrapper =
        known?.text === text
          ? known.wrapper
          : compileFunction(text, PARAMETERS, {
              filename: path,
              importModuleDynamically: (specifier) =>
                this.importModule(specifier, pathToFileURL(path).href),
            });
      this.#compiled.set(path, {
        wrapper,
        text,
        version: versionOf(path),
        handler: this.#handlerOf(path),
      });
      return wrapper;
    } catch {
      return undefined;
    }
  }

  /** What is loaded now stays loaded. */
  keepLoaded() {
    this.#kept = new Set(Object.keys(Module._cache));
  }

  forget() {
    for (const path in Module._cache) {
      if (this.#kept.has(path) || COMPILERS.test(path)) continue;
      delete Module._cache[path];
    }
    for (const path of this.#kept) Module._cache[path]?.children.splice(0);
  }
}

exports.CommonJs = CommonJs;
