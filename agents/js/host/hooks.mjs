// Hooks for Node's loader, on either side of the project's own, such as tsx. The inner one gives
// them the switches; the outer one hands over what they make of a file, without running it.
import { readFile } from "node:fs/promises";

const PREFIX = "sabot-text:";
/** @type {Map<string, string> | undefined} for the inner one: the instrumented files, by URL */
let instrumented;
/** @type {Map<string, any>} */
const formats = new Map();

/** @param {[string, string][]} [files] */
export function initialize(files) {
  instrumented = files && new Map(files);
}

/** @type {import("node:module").ResolveHook} */
export async function resolve(specifier, context, next) {
  if (instrumented || !specifier.startsWith(PREFIX)) return next(specifier, context);
  const { format } = await next(specifier.slice(PREFIX.length).split("#")[0], context);
  formats.set(specifier, format);
  return { url: specifier, shortCircuit: true };
}

/** @type {import("node:module").LoadHook} */
export async function load(url, context, next) {
  const path = instrumented?.get(url);
  if (path) return { ...(await next(url, context)), source: await readFile(path, "utf8") };
  if (instrumented || !url.startsWith(PREFIX)) return next(url, context);
  const own = { ...context, format: formats.get(url) };
  const { format, source } = await next(url.slice(PREFIX.length).split("#")[0], own);
  const text =
    format === "module"
      ? JSON.stringify(Buffer.from(/** @type {any} */ (source)).toString())
      : "undefined";
  return { format: "module", source: `export default ${text};`, shortCircuit: true };
}
