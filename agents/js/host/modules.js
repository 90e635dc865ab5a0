// Loads ES modules in Node's place, since Node's own loader cannot forget one.
const { existsSync, readFileSync } = require("node:fs");
const { dirname, extname, join } = require("node:path");
const { fileURLToPath, pathToFileURL } = require("node:url");
const { SourceTextModule, SyntheticModule, compileFunction } = require("node:vm");

const { CommonJs } = require("./commonjs");
const { setup } = require("./launch");
const { Obstacle, instrumented, isDependency, versionOf } = require("./project");

/** @type {any} */
const Module = require("node:module");
/** @typedef {import("node:vm").Module} Instance */

const NODE_HANDLERS = { ...Module._extensions };
const TYPESCRIPT = /\.[cm]?ts$/;

/** @type {Map<string, string | undefined>} */
const packageTypes = new Map();

/** @param {string} folder @returns {string | undefined} */
function packageTypeOf(folder) {
  if (!packageTypes.has(folder)) {
    const manifest = join(folder, "package.json");
    const outer = () => (folder === dirname(folder) ? undefined : packageTypeOf(dirname(folder)));
    packageTypes.set(folder, existsSync(manifest) ? require(manifest).type : outer());
  }
  return packageTypes.get(folder);
}

/** @param {string} text */
function hasModuleSyntax(text) {
  try {
    compileFunction(text);
    return false;
  } catch {
    return true;
  }
}

/** Undefined if the file is for `require`. @param {string} path */
function readModule(path) {
  const extension = extname(path);
  const isHooked = Module._extensions[extension] !== NODE_HANDLERS[extension];
  if (!/^\.m?[jt]s$/.test(extension)) return undefined;
  const type = extension.startsWith(".m") ? "module" : packageTypeOf(dirname(path));
  if (type === "commonjs" || (isHooked && type !== "module")) return undefined;
  const source = instrumented(path) ?? readFileSync(path, "utf8");
  const text = TYPESCRIPT.test(path) ? Module.stripTypeScriptTypes(source) : source;
  return type === "module" || hasModuleSyntax(text) ? text : undefined;
}

/** @param {string} url @param {any} members @param {unknown} fallback */
function synthesize(url, members, fallback) {
  const names = Object.keys(Object(members)).filter((name) => name !== "default");
  const module = new SyntheticModule(
    [...names, "default"],
    () => {
      for (const name of names) module.setExport(name, members[name]);
      module.setExport("default", fallback);
    },
    { identifier: url },
  );
  return module;
}

class Modules {
  commonJs = new CommonJs((specifier, parent) => this.instantiate(this.resolve(specifier, parent)));
  /** @type {Map<string, unknown>} what `require` and `import` give in place of Node's own modules */
  replaced = new Map();
  /** @type {Map<string, Promise<Instance>>} */
  #instances = new Map();
  /** @type {Map<string, string>} */
  #resolved = new Map();
  /** @type {Map<string, { version: string, text?: string, cachedData?: Buffer }>} */
  #files = new Map();
  /** @type {Promise<unknown>} */
  #linking = Promise.resolve();
  #hasLoaders = false;
  #kept;
  #resolve;

  /** @param {RegExp} kept the packages of the framework @param {(specifier: string, parent: string) => string} resolve */
  constructor(kept, resolve) {
    this.#kept = kept;
    this.#resolve = resolve;
    Module._load = new Proxy(Module._load, {
      apply: (load, self, values) =>
        this.replaced.get(values[0]) ?? Reflect.apply(load, self, values),
    });
  }

  /** @param {RegExp} kept */
  static async start(kept) {
    return new Modules(kept, (await import("./resolve.mjs")).resolve);
  }

  /** @param {string} specifier @param {string} parent */
  resolve(specifier, parent) {
    const key = `${parent} ${specifier}`;
    const url = this.#resolved.get(key) ?? this.#resolve(specifier, parent);
    this.#resolved.set(key, url);
    return url;
  }

  /** Puts what `--import` and `--loader` name in charge of compiling. @param {string[]} imports @param {string[]} loaders */
  async useLoaders(imports, loaders) {
    if ([...imports, ...loaders].some((name) => name.startsWith("ts-node")))
      throw new Obstacle("has the loader of ts-node");
    this.#hasLoaders = imports.length + loaders.length > 0;
    if (!this.#hasLoaders) return;
    const hooks = pathToFileURL(join(__dirname, "hooks.mjs"));
    const project = pathToFileURL("package.json").href;
    const data = setup.files.map((file, number) => [
      pathToFileURL(join(setup.root, file)).href,
      join(setup.instrumented, String(number)),
    ]);
    Module.register(`${hooks}?inner`, { data });
    for (const name of loaders) Module.register(name, project);
    for (const name of imports) await import(this.resolve(name, project));
    // Hooks on this thread, which tsx has from Node 24 on, lie outside all others.
    if (parseInt(process.versions.node) >= 24) Module.registerHooks(await import(`${hooks}?outer`));
    else Module.register(`${hooks}?outer`);
  }

  /** @param {string} path */
  async #read(path) {
    const version = versionOf(path);
    let file = this.#files.get(path);
    if (file?.version !== version) {
      const isCompiled = this.#hasLoaders && !isDependency(path) && /\.m?[jt]sx?$/.test(path);
      const text = isCompiled
        ? (await import(`sabot-text:${pathToFileURL(path)}#${version}`)).default
        : readModule(path);
      this.#files.set(path, (file = { version, text }));
    }
    return file;
  }

  /** @param {string} url @returns {Promise<Instance>} */
  async #create(url) {
    if (this.replaced.has(url))
      return synthesize(url, this.replaced.get(url), this.replaced.get(url));
    if (!url.startsWith("file:") || this.#kept.test(url)) {
      const namespace = await import(url);
      return synthesize(url, namespace, namespace.default);
    }
    const path = fileURLToPath(url);
    const file = await this.#read(path);
    if (file.text === undefined) {
      const exports = require(path);
      return synthesize(url, path.endsWith(".json") ? {} : exports, exports);
    }
    const module = new SourceTextModule(file.text, {
      identifier: url,
      cachedData: file.cachedData,
      initializeImportMeta: (meta) => {
        const resolve = (/** @type {string} */ specifier) => this.resolve(specifier, url);
        Object.assign(meta, { url, filename: path, dirname: dirname(path), resolve });
      },
      importModuleDynamically: (specifier) => this.instantiate(this.resolve(specifier, url)),
    });
    // Node forgets the two callbacks of a module that it has from its cache.
    if (!/\bimport\s*[.(]/.test(file.text))
      file.cachedData ??= /** @type {any} */ (module).createCachedData();
    return module;
  }

  /** @param {string} url */
  #instanceOf(url) {
    const instance = this.#instances.get(url) ?? this.#create(url);
    this.#instances.set(url, instance);
    return instance;
  }

  /** @param {string} url */
  async instantiate(url) {
    const module = await this.#instanceOf(url);
    const link = async () =>
      module.status === "unlinked" &&
      module.link((specifier, { identifier }) =>
        this.#instanceOf(this.resolve(specifier, identifier)),
      );
    // Two graphs that share a module cannot be linked at once.
    await (this.#linking = this.#linking.then(link, link));
    await module.evaluate();
    return module;
  }

  /** @param {string} url @returns {Promise<any>} */
  async import(url) {
    return (await this.instantiate(url)).namespace;
  }

  /** Loads a file of either kind. @param {string} path */
  async load(path) {
    const { text } = await this.#read(path);
    return text === undefined ? require(path) : this.import(pathToFileURL(path).href);
  }

  /** Returns false if a new host is needed for that. */
  forget() {
    this.#instances.clear();
    this.commonJs.forget();
    return !this.commonJs.isStale;
  }
}

exports.Modules = Modules;
