const { existsSync } = require("node:fs");
const { createRequire } = require("node:module");
const { dirname, join, resolve } = require("node:path");

const { Modules } = require("../host/modules");
const { Obstacle, isDependency, unitOf, within } = require("../host/project");
const { Roll, sparing } = require("../host/roll");
const { serve } = require("../host/serve");
const { loadMocha } = require("./mocha-shortcuts");

/** @import { Channel } from "../channel" */
/** @import { Job } from "../host/job" */
/** @import { TestReport } from "../types" */

const TS_NODE = /\/ts-node\/register\/(index|files)\.js$/;
const LOADER_FLAGS = ["import", "loader", "no-warnings", "enable-source-maps"];
// TypeScript 6 minds some defaults of ts-node, but only where that checks no types.
const OPTION_ERRORS = [5011, 5101, 5107];
const DECLARERS = ["describe", "context"];
const HOOKS = ["beforeAll", "beforeEach", "afterEach", "afterAll"];

const now = performance.now.bind(performance);

/** @param {ReturnType<typeof within>} inMocha @param {string} name */
function internal(inMocha, name) {
  const path = join(dirname(inMocha.path), "lib", name);
  return inMocha(existsSync(`${path}.cjs`) ? `${path}.cjs` : `${path}.js`);
}

/** @param {ReturnType<typeof within>} inMocha @param {string[]} words */
function readOptions(inMocha, words) {
  const options = internal(inMocha, "cli/options").loadOptions(words);
  const { isNodeFlag } = internal(inMocha, "cli/node-flags");
  const flag = Object.keys(options).find((key) => isNodeFlag(key) && !LOADER_FLAGS.includes(key));
  if (flag) throw new Obstacle(`starts Node with --${flag}`);
  for (const option of [options["node-option"] ?? []].flat()) {
    const [key, value] = option.split("=");
    if (!LOADER_FLAGS.includes(key)) throw new Obstacle(`starts Node with --${key}`);
    options[key] = [options[key] ?? [], value].flat();
  }
  const camelCased = Object.entries(options).map(([key, value]) => [
    key.replace(/-(.)/g, (_, letter) => letter.toUpperCase()),
    value,
  ]);
  return { ...Object.fromEntries(camelCased), reporter: class {}, parallel: false };
}

/** @param {ReturnType<typeof within>} inMocha @param {any} options @returns {string[]} */
function findFiles(inMocha, options) {
  const { extension, ignore = [], file = [], recursive, sort } = options;
  const spec = [...options._, ...(options.spec ?? [])].map(String);
  const found = internal(
    inMocha,
    "cli/collect-files",
  )({
    ...{ extension, ignore, file, recursive, sort },
    spec: spec.length ? [...new Set(spec)] : ["./test"],
  });
  return found.files ?? found;
}

/** @param {any} suite @param {(test: any) => boolean} isWanted @param {boolean} [isReversed] */
function prune(suite, isWanted, isReversed) {
  suite.tests = suite.tests.filter(isWanted);
  for (const inner of suite.suites) prune(inner, isWanted, isReversed);
  if (isReversed) [suite.tests, suite.suites].forEach((list) => list.reverse());
}

/** A unit is not loaded where its tests are skipped. The slowest has loaded what all may need.
 * @param {Job} job @param {Map<string, number>} loads by unit, in seconds */
function chargeLoadsToTests(job, loads) {
  const slowest = Math.max(...loads.values());
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { unit } of job.tests) counts.set(unit, (counts.get(unit) ?? 0) + 1);
  for (const test of job.tests) {
    const load = loads.get(test.unit) ?? 0;
    if (load === slowest || job.helpers.includes(test.unit)) continue;
    const share = load / Number(counts.get(test.unit));
    test.seconds += share;
    job.shared.seconds -= share;
  }
}

class MochaHost {
  /** @type {any} */
  #runner;

  /** @param {ReturnType<typeof loadMocha>} loaded @param {any} options @param {Modules} modules @param {string[]} required @param {string[]} files */
  constructor({ Mocha, beginJob }, options, modules, required, files) {
    this.Mocha = Mocha;
    this.beginJob = beginJob;
    this.options = options;
    this.modules = modules;
    this.required = required;
    this.paths = new Map(files.map((path) => [unitOf(path), path]));
    this.endsItsProcess = Boolean(options.exit);
  }

  /** What `--require` names can bring hooks. */
  async #configure() {
    const mocha = new this.Mocha(this.options).cleanReferencesAfterRun(false);
    /** @type {any[]} */
    const plugins = [];
    for (const path of this.required) plugins.push((await this.modules.load(path)) ?? {});
    for (const { mochaHooks } of plugins)
      mocha.rootHooks(typeof mochaHooks === "function" ? await mochaHooks() : mochaHooks);
    mocha.globalSetup(plugins.flatMap((plugin) => plugin.mochaGlobalSetup ?? []));
    mocha.globalTeardown(plugins.flatMap((plugin) => plugin.mochaGlobalTeardown ?? []));
    return mocha;
  }

  /** @param {any} mocha @param {Job} job */
  async #load(mocha, job) {
    const { suite } = mocha;
    /** @type {Map<object, [string, number]>} */
    const places = new Map();
    /** @type {Map<string, number>} */
    const loads = new Map();
    const countHooks = () => HOOKS.flatMap((name) => suite[`_${name}`]).length;
    /** @param {any} parent @returns {any[]} */
    const testsIn = (parent) => [...parent.tests, ...parent.suites.flatMap(testsIn)];
    const globals = /** @type {any} */ (globalThis);
    for (const { id } of job.order.units) {
      const path = String(this.paths.get(id));
      const [tests, suites, hooks] = [suite.tests.length, suite.suites.length, countHooks()];
      const roll = new Roll(job, id);
      suite.emit("pre-require", globalThis, path, mocha);
      for (const name of DECLARERS) if (globals[name]) globals[name] = sparing(globals[name], true);
      const start = now();
      suite.emit("require", await this.modules.load(path), path, mocha);
      loads.set(id, (now() - start) / 1000);
      suite.emit("post-require", globalThis, path, mocha);
      const own = testsIn({ tests: suite.tests.slice(tests), suites: suite.suites.slice(suites) });
      for (const test of own) places.set(test, [id, roll.call(test.titlePath())]);
      if (!own.length || countHooks() > hooks) job.helpers.push(id);
    }
    return { places, loads };
  }

  /** @param {any} mocha @param {Job} job @param {Map<object, [string, number]>} places */
  #runTests(mocha, job, places) {
    /** @type {Map<object, TestReport>} */
    const reports = new Map();
    /** @param {any} test */
    const original = (test) => test?.retriedTest?.() ?? test;
    return new Promise((done) => {
      const runner = (this.#runner = mocha.run(done));
      runner.on("test", (/** @type {any} */ test) => {
        const place = places.get(test);
        if (place && !test.isPending()) reports.set(test, job.begin(...place, test.fullTitle()));
      });
      runner.on("suite", () => job.end()).on("suite end", () => job.end());
      runner.on("fail", (/** @type {any} */ failed, /** @type {unknown} */ error) =>
        job.fail(
          reports.get(original(failed.type === "hook" ? failed.ctx?.currentTest : failed)),
          error,
        ),
      );
    });
  }

  findTimeout() {
    return this.#runner?.currentRunnable?.timer;
  }

  /** @param {Job} job */
  async run(job) {
    this.beginJob();
    try {
      const mocha = await this.#configure();
      const { places, loads } = await this.#load(mocha, job);
      const { goesOn, isReversed } = job.order;
      prune(mocha.suite, (test) => job.wants(...(places.get(test) ?? ["", 0])), isReversed);
      /** @param {any} suite */
      const setBail = (suite) => suite.bail(!goesOn).suites.forEach(setBail);
      setBail(mocha.suite);
      if ((await this.#runTests(mocha, job, places)) && !job.hasFailed) job.fail(undefined);
      if (job.order.isSurvey) chargeLoadsToTests(job, loads);
      mocha.dispose();
    } catch (error) {
      job.fail(undefined, error);
    }
    job.spendsHost = !this.modules.forget();
  }
}

/** @param {Channel} channel @param {string[]} words */
async function start(channel, words) {
  const inMocha = within("mocha", 10, 12);
  const loaded = loadMocha((name) => internal(inMocha, name));
  const options = readOptions(inMocha, words);
  const modules = await Modules.start(/\/node_modules\/mocha\//);
  await modules.useLoaders([options.import ?? []].flat(), [options.loader ?? []].flat());
  const fromProject = createRequire(resolve("package.json"));
  /** @type {string[]} */
  const required = [options.require ?? []]
    .flat()
    .map((name) =>
      fromProject.resolve(existsSync(name) || existsSync(`${name}.js`) ? resolve(name) : name),
    );
  const checksTypes = required.some((path) => TS_NODE.test(path)) && takeOverTypeCheck(fromProject);
  for (const path of required.filter(isDependency)) await modules.load(path);
  modules.commonJs.keepLoaded();
  const files = findFiles(inMocha, options);
  const typeChecks = checksTypes
    ? [{ folder: process.cwd(), config: process.env.TS_NODE_PROJECT, is_lazy: true }]
    : [];
  channel.send({ units: files.map((path) => ({ id: unitOf(path) })), isolates: false, typeChecks });
  await serve(channel, new MochaHost(loaded, options, modules, required, files));
}

/** ts-node would check the types of the switches. Returns whether it was to. @param {NodeJS.Require} fromProject */
function takeOverTypeCheck(fromProject) {
  const { create, DEFAULTS } = fromProject("ts-node");
  const { transpileOnly, typeCheck, swc } = create().options;
  DEFAULTS.transpileOnly = true;
  DEFAULTS.ignoreDiagnostics = [...(DEFAULTS.ignoreDiagnostics ?? []), ...OPTION_ERRORS];
  return Boolean(typeCheck || !(transpileOnly || swc));
}

module.exports = { start };
