// A file's view of node:test. It numbers the tests, and skips those that the job does not want.
const { AsyncLocalStorage, AsyncResource } = require("node:async_hooks");
const nodeTest = require("node:test");
const { setImmediate: nextTurn } = require("node:timers/promises");

/** @import { Job } from "../host/job" */
/** @import { TestReport } from "../types" */
/** @typedef {(name: string, options: any, body?: Function) => [object, Function | undefined]} Adapter */

const HOOKS = /** @type {const} */ (["before", "after", "beforeEach", "afterEach"]);
/** @type {AsyncLocalStorage<{ owner: Registry, titles: string[] }>} the suite or test that is running */
const within = new AsyncLocalStorage();

/** To be made within the job's own test. */
class Registry {
  // The runner finds a test's parent by the promises that led to it, and a loader's are old ones.
  #top = new AsyncResource("job");
  #count = 0;
  /** @type {unknown[]} */
  #pending = [];
  /** @type {Map<string, TestReport[]>} by their own names */
  #started = new Map();

  /** @param {Job} job @param {string} unit */
  constructor(job, unit) {
    this.job = job;
    this.unit = unit;
    const test = this.#wrap(nodeTest.test, this.#adaptTest.bind(this));
    const suite = this.#wrap(nodeTest.describe, this.#adaptSuite.bind(this));
    const own = { ...test, test, it: test, describe: suite, suite };
    const hooks = HOOKS.map((name) => [name, this.#inPlace(nodeTest[name])]);
    this.facade = Object.assign(test, nodeTest, own, Object.fromEntries(hooks));
  }

  get #titles() {
    const place = within.getStore();
    return place?.owner === this ? place.titles : [];
  }

  /** @param {Function} declare */
  #inPlace(declare) {
    return (/** @type {unknown[]} */ ...values) =>
      this.#titles.length
        ? declare(...values)
        : this.#top.runInAsyncScope(() => declare(...values));
  }

  /** @param {Function} declare @param {Adapter} adapt */
  #wrap(declare, adapt) {
    const variant =
      (/** @type {object} */ more) =>
      (/** @type {any[]} */ ...values) => {
        const body = values.find((value) => typeof value === "function");
        const options = { ...values.find((value) => value && typeof value === "object"), ...more };
        const name = (typeof values[0] === "string" && values[0]) || body?.name || "<anonymous>";
        const declared = this.#inPlace(declare)(name, ...adapt(name, options, body));
        this.#pending.push(declared);
        return declared;
      };
    const kinds = ["skip", "todo", "only"].map((kind) => [kind, variant({ [kind]: true })]);
    return Object.assign(variant({}), Object.fromEntries(kinds));
  }

  /** @type {Adapter} */
  #adaptSuite(name, options, body) {
    const place = { owner: this, titles: [...this.#titles, name] };
    /** @type {ProxyHandler<Function>["apply"]} */
    const apply = (build, self, values) => within.run(place, Reflect.apply, build, self, values);
    return [options, body && new Proxy(body, { apply })];
  }

  /** @type {Adapter} */
  #adaptTest(name, options, body) {
    const { job, unit } = this;
    const number = this.#count++;
    const titles = [...this.#titles, name];
    const title = titles.join(" > ");
    if (!job.wants(unit, number)) return [{ ...options, skip: true }, body];
    /** @type {ProxyHandler<Function>["apply"]} */
    const apply = (run, self, values) => {
      const [, done] = values;
      if (job.isDecided) return done?.();
      this.#started.set(name, [...(this.#started.get(name) ?? []), job.begin(unit, number, title)]);
      return within.run({ owner: this, titles }, Reflect.apply, run, self, values);
    };
    return [options, body && new Proxy(body, { apply })];
  }

  /** @param {string} name of a test, a suite or a subtest @param {unknown} cause */
  noteFailure(name, cause) {
    const report = this.#started.get(name)?.at(-1);
    if (report) this.job.fail(report, cause);
  }

  /** Waits for the tests, and for those that are declared meanwhile. */
  async settle() {
    do {
      await Promise.all(this.#pending.splice(0));
      await nextTurn();
    } while (this.#pending.length);
  }
}

exports.Registry = Registry;
