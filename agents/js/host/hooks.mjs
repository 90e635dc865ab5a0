// Hooks for Node's loader, on either side of the project's own, such as tsx. The inner one gives
// them the switches; the outer one hands over what they make of a file, without running it.
import { readFileSync } from "node:fs";

const PREFIX = "sabot-text:";
/** @type {Map<string, string> | undefined} for the inner one: the instrumented files, by URL */
let instrumented;
/** @type {Map<string, any>} */
const formats = new Map();

/** @param {[string, string][]} [files] */
export function initialize(files) {
  instrumented = files && new Map(files);
}

/** The next hook gives a promise only on the loader's own thread. @param {any} result @param {(result: any) => any} use */
const after = (result, use) => (result instanceof Promise ? result.then(use) : use(result));

/** @param {string} specifier @param {object} context @param {Function} next */
export function resolve(specifier, context, next) {
  if (instrumented || !specifier.startsWith(PREFIX)) return next(specifier, context);
  return after(next(specifier.slice(PREFIX.length).split("#")[0], context), ({ format }) => {
    formats.set(specifier, format);
    return { url: specifier, shortCircuit: true };
  });
}

/** @param {string} url @param {object} context @param {Function} next */
export function load(url, context, next) {
  const path = instrumented?.get(url);
  if (path)
    return after(next(url, context), (file) => ({ ...file, source: readFileSync(path, "utf8") }));
  if (instrumented || !url.startsWith(PREFIX)) return next(url, context);
  const own = { ...context, format: formats.get(url) };
  return after(next(url.slice(PREFIX.length).split("#")[0], own), ({ format, source }) => {
    const text = format === "module" ? JSON.stringify(Buffer.from(source).toString()) : "undefined";
    return { format: "module", source: `export default ${text};`, shortCircuit: true };
  });
}
