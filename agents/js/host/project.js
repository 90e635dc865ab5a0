// The project's files and packages. On disk a source is plain, or has the mutant's edits, for child
// processes and for tests that read it. Only loaders get the text with the switches.
const { readFileSync, statSync } = require("node:fs");
const { createRequire } = require("node:module");
const { join, relative, resolve } = require("node:path");

const { setup } = require("./launch");

/** A set-up that the agent does not know. The message continues "the framework ...". */
class Obstacle extends Error {}

const numbers = new Map(setup.files.map((file, number) => [join(setup.root, file), number]));
const originals = new Set(setup.files.map((file) => join(setup.project, file)));
/** @type {Map<number, string>} */
const texts = new Map();
/** @type {{ loaded: number[], bypassed?: string }} */
const seen = { loaded: [] };

/** Undefined unless it is a source. @param {string} path */
function instrumented(path) {
  const number = numbers.get(path);
  if (originals.has(path)) seen.bypassed = relative(setup.project, path);
  if (number === undefined) return undefined;
  if (!texts.has(number)) {
    texts.set(number, readFileSync(join(setup.instrumented, String(number)), "utf8"));
    seen.loaded.push(number);
  }
  return texts.get(number);
}

/** @param {string} path */
function isDependency(path) {
  return path.includes("/node_modules/");
}

/** No test is taken to write these. @param {string} path */
function isLasting(path) {
  return numbers.has(path) || isDependency(path);
}

/** Differs once a test has written the file anew. @param {string} path */
function versionOf(path) {
  if (isLasting(path)) return "";
  const status = statSync(path, { throwIfNoEntry: false });
  return `${status?.mtimeMs}-${status?.size}`;
}

/** @param {string} path */
function unitOf(path) {
  return relative(setup.root, resolve(path));
}

/**
 * A `require` from within one of the project's packages.
 * @param {string} name @param {number} oldest @param {number} newest major versions
 */
function within(name, oldest, newest) {
  const path = createRequire(resolve("package.json")).resolve(`${name}/package.json`);
  const { version } = require(path);
  if (parseInt(version) < oldest || parseInt(version) > newest)
    throw new Obstacle(`has version ${version}, and sabot knows ${oldest} to ${newest}`);
  return Object.assign(createRequire(path), { path, major: parseInt(version) });
}

module.exports = {
  Obstacle,
  instrumented,
  isDependency,
  isLasting,
  seen,
  unitOf,
  versionOf,
  within,
};
