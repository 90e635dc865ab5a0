// jest runs as far as its test runner, which then takes each job in a new environment of jest's own.
const { createRequire } = require("node:module");
const { dirname, join } = require("node:path");

const { setup } = require("../host/launch");
const probe = require("../host/probe");
const { Obstacle, unitOf, within } = require("../host/project");
const { Roll, sparing } = require("../host/roll");
const { serve } = require("../host/serve");
const { shareCompiledCode } = require("./jest-caches");
const { keepEnvironments } = require("./jest-environment");
const { prepareRuntime } = require("./jest-runtime");

/** @import { Channel } from "../channel" */
/** @import { Job } from "../host/job" */
/** @import { TestReport, TypeCheck } from "../types" */

const RETRY_TIMES = Symbol.for("RETRY_TIMES");

/** Follows the events of jest-circus in one file. */
class Circus {
  /** @type {Map<object, [number, string]>} */
  #places = new Map();
  /** @type {Map<object, TestReport>} */
  #reports = new Map();
  /** @type {Set<object>} */
  #failed = new Set();

  /** @param {Job} job @param {string} unit */
  constructor(job, unit) {
    this.job = job;
    this.unit = unit;
    this.roll = new Roll(job, unit);
  }

  /** Whether any test in it is wanted. @param {any} task @param {string[]} titles @returns {boolean} */
  #choose(task, titles) {
    const number = task.children ? -1 : this.roll.call(titles);
    if (!task.children) this.#places.set(task, [number, titles.join(" > ")]);
    const isWanted = task.children
      ? task.children.filter((/** @type {any} */ child) =>
          this.#choose(child, [...titles, child.name]),
        ).length > 0
      : this.job.wants(this.unit, number);
    if (!isWanted && task.parent) task.mode = "skip";
    if (this.job.order.isReversed) task.children?.reverse();
    return isWanted;
  }

  /** @param {any} test @param {any} global */
  #end(test, global) {
    this.job.end();
    this.#failed[test.errors.length ? "add" : "delete"](test);
    if (!test.errors.length || global[RETRY_TIMES] || this.job.order.goesOn) return;
    for (const other of this.#places.keys())
      if (!this.#reports.has(other)) Object.assign(other, { mode: "skip" });
  }

  /** @param {any} event @param {any} state @param {any} global */
  handle({ name, test, runtimeGlobals }, state, global) {
    const place = this.#places.get(test);
    if (name === "setup")
      for (const owner of [runtimeGlobals, global]) owner.describe &&= sparing(owner.describe);
    else if (name === "run_start") this.#choose(state.rootDescribeBlock, []);
    else if (name === "test_start" && place && test.mode !== "skip" && test.mode !== "todo")
      this.#reports.set(test, this.job.begin(this.unit, ...place));
    else if (name === "test_done") this.#end(test, global);
  }

  /** @param {unknown} cause of the file's failure */
  fail(cause) {
    for (const test of this.#failed) this.job.fail(this.#reports.get(test), cause);
    if (!this.job.hasFailed) this.job.fail(undefined, cause);
  }
}

/** ts-jest would check the types of the switches. @param {any} config @param {TypeCheck[]} typeChecks */
function adapt(config, typeChecks) {
  const transform = config.transform.map((/** @type {any[]} */ [pattern, path, options]) => {
    if (!path.includes("/ts-jest/")) return [pattern, path, options];
    const own = { ...config.globals["ts-jest"], ...options };
    const { isolatedModules, diagnostics, tsconfig } = own;
    const named =
      typeof tsconfig === "string" ? tsconfig.replace("<rootDir>", config.rootDir) : undefined;
    if (!isolatedModules && diagnostics !== false && !diagnostics?.warnOnly)
      typeChecks.push({
        folder: config.rootDir,
        config: named,
        is_lazy: true,
        unless_isolated: true,
      });
    return [pattern, path, { ...own, diagnostics: false }];
  });
  return {
    ...config,
    ...keepEnvironments(config),
    transform,
    runtime: join(__dirname, "jest-runtime.js"),
  };
}

/** @param {any[]} tests @param {TypeCheck[]} typeChecks @returns {Map<string, any>} by unit */
function adopt(tests, typeChecks) {
  const contexts = [...new Set(tests.map(({ context }) => context))];
  if (contexts.some(({ config }) => !config.testRunner.includes("/jest-circus/") || config.runtime))
    throw new Obstacle("has a test runner or a runtime of its own");
  const adapted = contexts.map((each) => ({ ...each, config: adapt(each.config, typeChecks) }));
  /** @type {[string, any][]} */
  const units = tests.map((test) => {
    const context = adapted[contexts.indexOf(test.context)];
    const project =
      contexts.length > 1 ? ` (${context.config.displayName?.name ?? context.config.id})` : "";
    return [unitOf(test.path) + project, { ...test, context }];
  });
  return new Map(units.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** @param {any} timer */
function isTimeout(timer) {
  return String(timer?._onTimeout).includes("_makeTimeoutMessage");
}

/** Concurrent tests have one each, and none is given. @param {any[]} timers */
function findTimeout(timers) {
  const found = timers.filter(isTimeout);
  return found.length === 1 ? found[0] : undefined;
}

/** Node's clock stays set for a timer that is cleared after `unref`, as if it were still to come. */
function clearTimeoutsWholly() {
  globalThis.clearTimeout = new Proxy(clearTimeout, {
    apply: (clear, _, [timer]) => clear(isTimeout(timer) ? timer.ref() : timer),
  });
}

/** @param {Channel} channel @param {string[]} words */
async function start(channel, words) {
  const inJest = within("jest", 29, 30);
  const inCore = createRequire(inJest.resolve("@jest/core"));
  const Runner = inCore("jest-runner").default;
  const { runTests } = Runner.prototype;
  const [runner, tests, watcher] = await new Promise((resolve) => {
    let obstacle = "ends before it runs a test";
    Runner.prototype.runTests = async function (/** @type {any[]} */ ...values) {
      const [all] = values;
      const configs = [
        this._globalConfig,
        ...all.map((/** @type {any} */ test) => test.context.config),
      ];
      // A host never ends as jest does, and so would not undo what these have set up.
      if (configs.some((each) => each.globalSetup || each.globalTeardown))
        obstacle = "has a global set-up";
      else await new Promise(() => resolve([this, ...values]));
    };
    process.once("exit", () => channel.send({ obstacle, units: [] }));
    // The usual reporter keeps a timer running.
    const own = [`--cacheDirectory=${join(setup.scratch, "jest")}`, "--reporters=summary"];
    inJest(dirname(inJest.path)).run([...words, ...own]);
  });
  /** @type {TypeCheck[]} */
  const typeChecks = [];
  const units = adopt(tests, typeChecks);
  const Runtime = inCore("jest-runtime").default;
  shareCompiledCode();
  clearTimeoutsWholly();

  /** @param {Job} job */
  async function run(job) {
    const [{ id }] = job.order.units;
    const circus = new Circus(job, id);
    prepareRuntime(Runtime, circus);
    const own = new Runner(runner._globalConfig, runner._context);
    own.on("test-file-failure", (/** @type {unknown[]} */ [, error]) => circus.fail(error));
    own.on("test-file-success", (/** @type {any[]} */ [, result]) => {
      if (result.numFailingTests || result.testExecError) circus.fail(result.failureMessage);
    });
    await runTests.call(own, [units.get(id)], watcher, { serial: true });
  }

  const early = probe.lap(0, true).sites;
  channel.send({
    units: [...units.keys()].map((id) => ({ id })),
    isolates: true,
    typeChecks,
    early,
  });
  const endsItsProcess = Boolean(runner._globalConfig.forceExit);
  await serve(channel, { run, findTimeout, endsItsProcess });
}

module.exports = { start };
