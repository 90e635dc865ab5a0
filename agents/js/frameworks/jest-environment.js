// What jest's `testEnvironment` names in place of its own for Node. Two thirds of a short trial go
// into a new context and jest's libraries in it, so a file keeps both, put back as they were.
const { Likeness, builtInsOf } = require("../host/realm");

const MOST_KEPT = 8;
// jest 30 holds on to each global that a test has set, until its environment ends.
const MOST_USES = 100;
const MATCHERS = Symbol.for("$$jest-matchers-object");

/** @type {Map<string, Kept>} by project and file, the one used longest ago first */
const kept = new Map();
/** @type {WeakMap<object, Kept>} */
const byEnvironment = new WeakMap();

class Kept {
  #uses = 0;
  /** @type {any} a runtime that loads nothing but jest's libraries */
  #library;
  #isAsItWas = () => false;

  /** @param {string} key @param {any} environment @param {any} config */
  constructor(key, environment, config) {
    this.key = key;
    this.environment = environment;
    this.config = config;
    this.end = environment.teardown.bind(environment);
    environment.teardown = () => this.#putBack();
    byEnvironment.set(environment, this);
  }

  /** @param {any} runtime @param {() => any} makeRuntime @param {string} circus its file */
  lendLibraries(runtime, makeRuntime, circus) {
    this.#library ??= this.#loadLibraries(makeRuntime(), circus);
    const own = runtime.requireInternalModule.bind(runtime);
    // jest-circus itself holds the state of a run, and is loaded anew.
    runtime.requireInternalModule = (/** @type {string} */ from, /** @type {string} */ name) =>
      name && !name.startsWith(".") && name !== "jest-circus"
        ? this.#library.requireInternalModule(from, name)
        : own(from, name);
  }

  /** @param {any} library @param {string} circus */
  #loadLibraries(library, circus) {
    const { global } = this.environment;
    const { jestExpect } = library.requireInternalModule(circus, "@jest/expect");
    const { getSerializers } = library.requireInternalModule(circus, "jest-snapshot");
    const serializers = getSerializers();
    const { process } = global;
    const { matchers, state, customEqualityTesters = [] } = global[MATCHERS];
    const likeness = new Likeness([
      ...builtInsOf(global),
      ...[process, process.env, process.argv, process._events ?? {}],
      ...[jestExpect, jestExpect.not, matchers, customEqualityTesters],
      ...[global[MATCHERS], state, state.suppressedErrors],
    ]);
    this.#isAsItWas = () => likeness.restore() && getSerializers() === serializers;
    return library;
  }

  #renewMocks() {
    const { environment, config } = this;
    const { global, fakeTimers, fakeTimersModern } = environment;
    const moduleMocker = new environment.moduleMocker.constructor(global);
    const timerConfig = fakeTimers._timerConfig;
    Object.assign(environment, {
      moduleMocker,
      fakeTimers: new fakeTimers.constructor({ config, global, moduleMocker, timerConfig }),
      fakeTimersModern: new fakeTimersModern.constructor({ config, global }),
      handleTestEvent: undefined,
    });
  }

  async #putBack() {
    this.environment.fakeTimers.dispose();
    this.environment.fakeTimersModern.dispose();
    if (++this.#uses === MOST_USES || !this.#isAsItWas()) return this.end();
    this.#renewMocks();
    kept.set(this.key, this);
    const [oldest] = kept.values();
    if (kept.size > MOST_KEPT && kept.delete(oldest.key)) await oldest.end();
  }
}

/** @this {unknown} @param {any} settings @param {any} context */
function environmentFor(settings, context) {
  const config = settings.projectConfig;
  const key = `${config.id} ${context.testPath}`;
  const found = kept.get(key);
  kept.delete(key);
  if (found) return found.environment;
  const Environment = require(config.ownEnvironment).default;
  return new Kept(key, new Environment(settings, context), config).environment;
}

/** The settings that put this file in charge, where it can be. @param {any} config */
function keepEnvironments({ testEnvironment, testEnvironmentOptions, globals }) {
  // Nothing would undo what a test does to these.
  const given = Object.entries({ ...globals, ...testEnvironmentOptions });
  const hasObjects = given.some(([name, value]) => name !== "ts-jest" && typeof value === "object");
  return testEnvironment.includes("/jest-environment-node/") && !hasObjects
    ? { testEnvironment: __filename, ownEnvironment: testEnvironment }
    : {};
}

module.exports = { __esModule: true, default: environmentFor, byEnvironment, keepEnvironments };
