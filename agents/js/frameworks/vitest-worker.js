// Runs in vitest's worker. Its test runner never gets to the end of its first file: it takes jobs.
const { readFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { join } = require("node:path");
const { pathToFileURL } = require("node:url");

/** @import { Job } from "../host/job" */
/** @import { Roll } from "../host/roll" */
/** @import { TestReport } from "../types" */

// vitest puts these on its runner, to tell the main process of each step.
const REPORTING = [
  "onTaskUpdate",
  "onCollectStart",
  "onCollected",
  "onAfterRunFiles",
  "onAfterRunTask",
];

/** @param {string} folder @param {number} major */
async function importVitest(folder, major) {
  const load = (/** @type {string} */ path) => import(pathToFileURL(path).href);
  const api = await load(join(folder, "dist/index.js"));
  const Base = api.TestRunner ?? (await load(join(folder, "dist/runners.js"))).VitestTestRunner;
  const { resolve } = createRequire(`${folder}/`);
  const { startTests } = await load(
    major >= 5 ? join(folder, "dist/browser.js") : resolve("@vitest/runner"),
  );
  // Version 3 never forgets a mock, and with it the modules of its job.
  const { mocks } = major === 3 ? await load(resolve("@vitest/spy")) : { mocks: new Set() };
  return { Base, startTests, api, mocks };
}

/** Follows the tasks of one file. */
class Tasks {
  /** @type {Map<object, [number, string]>} */
  #places = new Map();
  /** @type {Map<object, TestReport>} */
  #reports = new Map();

  /** @param {Job} job @param {string} unit @param {Roll} roll */
  constructor(job, unit, roll) {
    this.job = job;
    this.unit = unit;
    this.roll = roll;
  }

  /** Whether any test in it is wanted. @param {any} task @param {string[]} titles @returns {boolean} */
  choose(task, titles = []) {
    const number = task.tasks ? -1 : this.roll.call(titles);
    if (!task.tasks) this.#places.set(task, [number, titles.join(" > ")]);
    const isWanted = task.tasks
      ? task.tasks.filter((/** @type {any} */ each) => this.choose(each, [...titles, each.name]))
          .length > 0
      : this.job.wants(this.unit, number);
    // An empty suite is an error, which must stay one.
    if (!isWanted && titles.length && task.tasks?.length !== 0) task.mode = "skip";
    if (this.job.order.isReversed) task.tasks?.reverse();
    return isWanted || task.tasks?.length === 0;
  }

  /** @param {any} task */
  begin(task) {
    const place = this.#places.get(task);
    if (this.job.isDecided) task.mode = "skip";
    if (place && (task.mode === "run" || task.mode === "queued"))
      this.#reports.set(task, this.job.begin(this.unit, ...place));
  }

  /** @param {any} task */
  end(task) {
    this.job.end();
    if (task.result?.state === "fail") this.job.fail(this.#reports.get(task), task.result.errors);
  }

  /** @param {any} task @returns {boolean} */
  hasFailed(task) {
    return task.result?.state === "fail" || task.tasks?.some(this.hasFailed, this);
  }
}

async function makeRunner() {
  const { Channel } = require("../channel");
  const { Modules } = require("../host/modules");
  const { Roll, sparing } = require("../host/roll");
  const { serve } = require("../host/serve");
  const { ViteModules, keepSnapshotsHere } = require("./vitest-modules");
  const { Base, startTests, api, mocks } = await importVitest(settings.folder, settings.major);
  const state = /** @type {any} */ (globalThis).__vitest_worker__;
  const paths = new Map(JSON.parse(readFileSync(settings.list, "utf8")));

  return class Runner extends Base {
    /** @type {Tasks | undefined} */
    tasks;

    async onBeforeCollect() {
      if (this.modules) return;
      for (const name of REPORTING) delete this[name];
      /** @param {() => Promise<void>} cleanUp ends the fixtures that last as long as a worker */
      this.onCleanupWorkerContext = (cleanUp) => void (this.cleanUp = cleanUp);
      keepSnapshotsHere(state);
      const natives = await Modules.start(/\/node_modules\/(vitest|@vitest|vite-node|chai)\//);
      const describe = sparing(api.describe);
      const entry = pathToFileURL(join(settings.folder, "dist/index.js")).href;
      natives.replaced.set(entry, { ...api, describe });
      if (state.config.globals) Object.assign(globalThis, { describe });
      this.modules = new ViteModules(this, state, natives);
      // vitest asks each runner for its clean-up only once, and has asked this one.
      const runner = Object.create(this);
      await serve(new Channel(4), { run: (job) => runner.runJob(job), endsItsProcess: true });
    }

    /** @param {string} path */
    importFile(path) {
      return this.modules?.import(path);
    }

    /** @param {unknown[]} files */
    onCollected([file]) {
      this.tasks?.choose(file);
    }

    /** @param {unknown} task */
    onBeforeRunTask(task) {
      this.tasks?.begin(task);
      return super.onBeforeRunTask(task);
    }

    /** @param {unknown} task */
    onAfterRunTask(task) {
      this.tasks?.end(task);
      return super.onAfterRunTask(task);
    }

    /** @param {Job} job */
    async runJob(job) {
      const [{ id }] = job.order.units;
      const { environment, ctx, config } = state;
      const options = ctx.environment.options ?? config.environmentOptions ?? {};
      // The one that vitest has set up lies beneath, and stays untouched.
      const page =
        environment.name === "node" ? undefined : await environment.setup(globalThis, options);
      this.tasks = new Tasks(job, id, new Roll(job, id));
      state.filepath = paths.get(id);
      const [file] = await startTests([{ filepath: state.filepath }], this);
      if (this.tasks.hasFailed(file) && !job.hasFailed) job.fail(undefined, file.result?.errors);
      await this.cleanUp?.();
      api.vi.useRealTimers().restoreAllMocks().unstubAllEnvs().unstubAllGlobals().resetConfig();
      mocks.clear();
      await page?.teardown(globalThis);
      job.spendsHost = !this.modules?.forget();
    }
  };
}

const settings = JSON.parse(process.env.SABOT_VITEST ?? "{}");
if (settings.list) {
  delete process.env.SABOT_VITEST;
  require("../host/probe");
  Object.defineProperty(globalThis, "__sabot_runner__", { value: makeRunner });
}
