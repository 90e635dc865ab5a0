// One order of the conductor's, while a framework carries it out.
const { inspect } = require("node:util");

const probe = require("./probe");

/** @import { Order, TestReport, Work } from "../types" */

const now = performance.now.bind(performance);

class Job {
  /** @type {TestReport[]} */
  tests = [];
  /** @type {Work} */
  shared = { sites: [], steps: 0, seconds: 0 };
  /** @type {string[]} */
  helpers = [];
  /** @type {TestReport | undefined} */
  culprit;
  hasFailedOutsideTests = false;
  log = "";
  /** The host could not run another job as a new one would. */
  spendsHost = false;
  /** @type {TestReport | undefined} */
  #running;
  #isCut = false;
  #since = now();
  #choices;

  /** @param {Order} order */
  constructor(order) {
    this.order = order;
    this.#choices = new Map(order.units.map((choice) => [choice.id, choice]));
    probe.lap(order.budget, true);
    probe.switchOn(order.mutant, Boolean(order.isSurvey));
  }

  /** @param {string} unit @param {number} number */
  wants(unit, number) {
    const choice = this.#choices.get(unit);
    return Boolean(choice && (choice.only?.includes(number) ?? !choice.without.includes(number)));
  }

  /** The verdict is known, and the remaining tests need not run. */
  get isDecided() {
    return (!this.order.goesOn && this.hasFailed) || probe.isSpent();
  }

  get hasFailed() {
    return Boolean(this.culprit) || this.hasFailedOutsideTests;
  }

  /** @param {TestReport} [test] what runs from now on; undefined for loading and wider hooks */
  #turnTo(test) {
    const budget = test && this.#choices.get(test.unit)?.budgets[test.number];
    if (probe.isSpent() && !this.#isCut) this.culprit = this.#running ?? this.culprit;
    this.#isCut = probe.isSpent();
    // In any other job, whose sites they are does not matter, and they are taken at its end.
    const { sites, steps } = probe.lap(budget ?? this.order.budget, this.order.isSurvey);
    const work = this.#running ?? this.shared;
    for (const site of sites) work.sites.push(site);
    work.steps += steps;
    // The time between two tests is saved where they are skipped, unlike that for loading.
    (this.#running ?? this.tests.at(test ? -2 : -1) ?? this.shared).seconds +=
      (now() - this.#since) / 1000;
    this.#since = now();
    this.#running = test;
  }

  /** @param {string} unit @param {number} number @param {string} title */
  begin(unit, number, title) {
    // The engine takes only text that UTF-8 can hold.
    const name = `${unit} > ${title}`.replace(/\0|\p{Surrogate}/gu, "\ufffd");
    const test = { unit, number, name, failed: false, sites: [], steps: 0, seconds: 0 };
    this.tests.push(test);
    this.#turnTo(test);
    return test;
  }

  noteSharing() {
    (this.#running ?? this.shared).shares = true;
  }

  end() {
    this.#turnTo(undefined);
  }

  /** @param {TestReport | undefined} test @param {unknown} [cause] */
  fail(test, cause) {
    if (!this.order.mutant) this.log += `${test?.name ?? "loading"}: ${inspect(cause)}\n`;
    if (test) test.failed = true;
    this.culprit ??= test;
    this.hasFailedOutsideTests ||= !test;
  }
}

exports.Job = Job;
