// What outlives the modules of a job: global objects, Node's own modules, and the process.
const Module = require("node:module");

const { defineProperty, deleteProperty, getOwnPropertyDescriptor, ownKeys } = Reflect;
const { is } = Object;
const chdir = process.chdir.bind(process);
const cwd = process.cwd.bind(process);

const CLASSES =
  "Object Function Array String Number BigInt Boolean Symbol RegExp Date Error Promise Map Set";
const MODULES = ["fs", "fs/promises", "path", "os", "util", "child_process", "events", "net"];

/** @param {object} target */
function describe(target) {
  return new Map(ownKeys(target).map((key) => [key, getOwnPropertyDescriptor(target, key) ?? {}]));
}

/** @param {PropertyDescriptor} member */
function isConstant(member) {
  return member.writable === false && member.value !== Object(member.value);
}

/**
 * False if something cannot be undone.
 * @param {object} target @param {ReturnType<typeof describe>} before
 * @param {() => void} [onConstant] if given, a new constant that cannot be deleted may stay
 */
function mend(target, before, onConstant) {
  let isWhole = true;
  let kept = 0;
  for (const key of ownKeys(target)) {
    const old = before.get(key);
    if (!old) {
      // Node and polyfills keep their own books under symbols that cannot be deleted.
      if (deleteProperty(target, key) || typeof key !== "string") continue;
      const added = getOwnPropertyDescriptor(target, key) ?? {};
      if (onConstant && isConstant(added)) {
        before.set(key, added);
        onConstant();
      } else isWhole = false;
      continue;
    }
    kept++;
    const current = getOwnPropertyDescriptor(target, key);
    if (!is(current?.value, old.value) || current?.get !== old.get)
      isWhole = defineProperty(target, key, old) && isWhole;
  }
  if (kept < before.size)
    for (const [key, old] of before) isWhole = defineProperty(target, key, old) && isWhole;
  return isWhole;
}

/** @param {any} global @returns {object[]} */
function builtInsOf(global) {
  const classes = CLASSES.split(" ").flatMap((name) => [global[name], global[name].prototype]);
  return [global, global.Math, global.JSON, global.Reflect, ...classes];
}

/** The members of some objects, as they are now. */
class Likeness {
  #objects;

  /** @param {object[]} objects */
  constructor(objects) {
    this.#objects = objects.map((target) => /** @type {const} */ ([target, describe(target)]));
  }

  /** See `mend`. @param {() => void} [onConstant] */
  restore(onConstant) {
    let isWhole = true;
    for (const [target, before] of this.#objects)
      isWhole = mend(target, before, onConstant) && isWhole;
    return isWhole;
  }
}

class Realm {
  /** It holds a constant that some job has defined for good. */
  isMarked = false;
  #likeness = new Likeness([
    ...builtInsOf(globalThis),
    ...[process, console, Buffer, Module, Module.prototype, require.extensions],
    ...[...MODULES, "http", "https"].map((name) => require(`node:${name}`)),
  ]);
  #writes = [process.stdout.write, process.stderr.write];
  #variables = { ...process.env };
  #arguments = [...process.argv];
  #folder = cwd();
  #listeners = new Map(process.eventNames().map((name) => [name, process.rawListeners(name)]));

  #restoreProcess() {
    const emitter = /** @type {import("node:events").EventEmitter} */ (process);
    for (const name of emitter.eventNames()) {
      for (const listener of emitter.rawListeners(name))
        if (!this.#listeners.get(name)?.includes(listener))
          emitter.off(name, /** @type {any} */ (listener));
    }
    const { env } = process;
    for (const name of Object.keys(env)) if (!(name in this.#variables)) delete env[name];
    for (const name in this.#variables)
      if (env[name] !== this.#variables[name]) env[name] = this.#variables[name];
    [process.stdout.write, process.stderr.write] = this.#writes;
    process.argv.splice(0, Infinity, ...this.#arguments);
    process.exitCode = undefined;
    chdir(this.#folder);
  }

  /** False if something cannot be undone. @param {boolean} hadMutant whose constants may be wrong */
  restore(hadMutant) {
    this.#restoreProcess();
    return this.#likeness.restore(hadMutant ? undefined : () => (this.isMarked = true));
  }
}

exports.Likeness = Likeness;
exports.Realm = Realm;
exports.builtInsOf = builtInsOf;
