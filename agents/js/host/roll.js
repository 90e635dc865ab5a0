// Numbers the tests of one unit in their own order. Declaring a test can take longer than running it,
// so a trial of a few is spared the suites of all others.

/** @import { Job } from "./job" */

/** @type {Map<string, string[][]>} by unit: the titles of each test, as they are without a mutant */
const rolls = new Map();
/** @type {Set<string> | undefined} the titles of the suites to declare; undefined for all */
let wantedTitles;

class Roll {
  /** @type {string[][]} */
  #called = [];
  /** @type {Map<string, number[]> | undefined} */
  #numbers;

  /** To be made before the unit is loaded. @param {Job} job @param {string} unit */
  constructor(job, unit) {
    const only = job.order.units.find(({ id }) => id === unit)?.only;
    const known = only && !job.order.goesOn ? rolls.get(unit) : undefined;
    wantedTitles = known && new Set(only?.flatMap((number) => known[number] ?? []));
    if (!known && !job.order.mutant) rolls.set(unit, this.#called);
    if (!known) return;
    this.#numbers = new Map();
    for (const [number, titles] of known.entries()) {
      const key = titles.join("\0");
      if (wantedTitles?.has(titles[titles.length - 1]))
        this.#numbers.set(key, [...(this.#numbers.get(key) ?? []), number]);
    }
  }

  /** The next test's number; -1 if it is none that is wanted. @param {string[]} titles */
  call(titles) {
    if (this.#numbers) return this.#numbers.get(titles.join("\0"))?.shift() ?? -1;
    return this.#called.push(titles) - 1;
  }
}

/**
 * A `describe` that passes over the suites which the latest roll has no use for.
 * @template {Function} T @param {T} describe @param {boolean} [declaresEmpty] for its result's sake
 * @returns {T}
 */
function sparing(describe, declaresEmpty) {
  return new Proxy(describe, {
    apply(declare, self, values) {
      const [title] = values;
      if (typeof title !== "string" || (wantedTitles?.has(title) ?? true))
        return Reflect.apply(declare, self, values);
      return declaresEmpty ? declare.call(self, title, () => {}) : undefined;
    },
  });
}

exports.Roll = Roll;
exports.sparing = sparing;
