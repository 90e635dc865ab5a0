// For each test file, jest reads, transforms and compiles every module again. Here it does so once.
const vm = require("node:vm");

const { instrumented, versionOf } = require("../host/project");

/** @type {Map<string, { version: string, text: string }>} */
const texts = new Map();
/** @type {WeakMap<object, Map<string, { source: string, result: unknown }>>} by project */
const transformed = new WeakMap();

/** @param {object} config @param {any} transformer @param {Map<string, string>} files */
function shareFiles(config, transformer, files) {
  files.get = (path) => {
    const known = texts.get(path);
    return instrumented(path) ?? (known?.version === versionOf(path) ? known.text : undefined);
  };
  files.set = (path, text) => (texts.set(path, { version: versionOf(path), text }), files);
  const results = transformed.get(config) ?? new Map();
  transformed.set(config, results);
  for (const method of ["transform", "transformAsync"]) {
    const transform = transformer[method].bind(transformer);
    transformer[method] = (
      /** @type {string} */ path,
      /** @type {any} */ options,
      /** @type {string} */ source,
    ) => {
      const key = `${method} ${options.supportsStaticESM} ${path}`;
      if (source === undefined || results.get(key)?.source !== source)
        results.set(key, { source, result: transform(path, options, source) });
      return results.get(key).result;
    };
  }
}

/** A script belongs to no context, and keeps its bytecode from one to the next. */
function shareCompiledCode() {
  const { Script, compileFunction } = vm;
  /** @type {Map<string, { key: string, script: vm.Script, options: any }>} */
  const scripts = new Map();

  /** @param {string} key @param {() => string} makeText @param {any} options */
  function scriptOf(key, makeText, options) {
    let known = scripts.get(options.filename);
    if (known?.key !== key) {
      const importModuleDynamically = (/** @type {unknown[]} */ ...values) =>
        scripts.get(options.filename)?.options.importModuleDynamically(...values);
      known = {
        key,
        script: new Script(makeText(), { ...options, importModuleDynamically }),
        options,
      };
      scripts.set(options.filename, known);
    }
    known.options = options;
    return known.script;
  }

  const isJests = (/** @type {any} */ options) =>
    options?.importModuleDynamically && options.filename;
  vm.Script = new Proxy(Script, {
    construct: (_, [text, options], kind) =>
      isJests(options)
        ? scriptOf(text, () => text, options)
        : Reflect.construct(Script, [text, options], kind),
  });
  vm.compileFunction = (text, parameters = [], options = {}) => {
    if (!isJests(options) || !options.parsingContext || text.startsWith("#!"))
      return compileFunction(text, parameters, options);
    const head = `(function (${parameters.join()}) {`;
    const own = { ...options, columnOffset: -head.length };
    return scriptOf(text, () => `${head}${text}\n})`, own).runInContext(options.parsingContext);
  };
}

module.exports = { shareCompiledCode, shareFiles };
