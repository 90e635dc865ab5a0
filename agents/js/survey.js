// Finds out what each test runs, and whether a host that has run a group can run it again.
const { join } = require("node:path");

const { wholeOf } = require("./groups");

/** @import { Findings, Report } from "./types" */
/** @import { Conductor } from "./conductor" */
/** @import { Group } from "./groups" */

// Beside a group that takes longer, a new host costs little.
const LONGEST_REPEATED_SECONDS = 10;
const PATIENCE_SECONDS = 10;

/** @param {Report} report */
function sitesOf({ survey }) {
  return new Set(survey && [survey.shared, ...survey.tests].flatMap(({ sites }) => sites));
}

class Survey {
  /** @type {Findings} */
  findings = { apart: [], once: [], helpers: [], loaded: [], usual: {} };
  hasFailed = false;
  /** @type {string | undefined} */
  bypassed;

  /** @param {Conductor} conductor @param {boolean} isReversed */
  constructor(conductor, isReversed) {
    this.conductor = conductor;
    this.isReversed = isReversed;
  }

  /** @param {Group} group @param {boolean} isApart */
  #run(group, isApart) {
    const order = {
      units: wholeOf(group),
      mutant: 0,
      budget: 0,
      patience: PATIENCE_SECONDS,
      isSurvey: true,
      goesOn: true,
    };
    return this.conductor.order(group, { ...order, isReversed: this.isReversed }, isApart);
  }

  /** The engine takes each file that was read since its last message for read by the tests. */
  #forgetReads() {
    this.conductor.tell({ event: "aside" });
  }

  /** @param {Group} group */
  async #examine(group) {
    this.#forgetReads();
    let first = await this.#run(group, false);
    if (this.isReversed) this.#forgetReads();
    if (first?.result !== "passed" && first?.wasUsed !== false) {
      first = await this.#run(group, true);
      this.findings.apart.push(group.name);
      return first;
    }
    if (first?.result !== "passed" || first.isSpent || this.isReversed) return first;
    const testing = first.survey?.tests.reduce((sum, test) => sum + test.seconds, 0) ?? 0;
    if (testing > LONGEST_REPEATED_SECONDS) {
      this.findings.apart.push(group.name);
      return first;
    }
    this.#forgetReads();
    const second = await this.#run(group, false);
    if (second?.result !== "passed" || !second.survey) {
      this.findings.apart.push(group.name);
      return this.#run(group, true);
    }
    const again = sitesOf(second);
    const once = [...sitesOf(first)].filter((site) => !again.has(site));
    this.findings.once.push(...once);
    second.survey.shared.sites.push(...once);
    return second;
  }

  /** @param {Group} group */
  async add(group) {
    const report = await this.#examine(group);
    const { survey } = report ?? {};
    this.hasFailed ||= report?.result !== "passed";
    const failed = survey?.hasFailedOutsideTests ?? true;
    const { shares: allShare, ...shared } = survey?.shared ?? {};
    this.conductor.tell({ event: "record", group: group.name, failed, ...shared });
    if (!report || !survey) return;
    const { strays, leftovers, waited } = report;
    this.findings.usual[group.name] = { strays, leftovers, patience: leftovers ? 0 : 2 * waited };
    this.findings.helpers.push(...survey.helpers);
    this.findings.loaded = [...new Set([...this.findings.loaded, ...survey.loaded])];
    this.bypassed ??= survey.bypassed;
    // The engine can ask for a group only by one of its tests.
    const [unit] = group.units;
    const tests = survey.tests.length ? survey.tests : [{ unit, number: 0, name: unit }];
    for (const test of tests) {
      const key = this.conductor.groups.keyOf({ group, ...test });
      const shares = allShare || ("shares" in test && test.shares);
      const serves = survey.helpers.includes(test.unit);
      const home = serves ? undefined : test.unit.replace(/ \([^/]*\)$/, "");
      this.conductor.tell({ event: "record", ...test, key, group: group.name, shares, home });
    }
  }
}

/** @param {Conductor} conductor @param {boolean} isReversed */
async function survey(conductor, isReversed) {
  const { groups, early, setup } = conductor;
  const work = new Survey(conductor, isReversed);
  for (const group of isReversed ? groups.all.toReversed() : groups.all) await work.add(group);
  // No mutant has the number 0. It shows that the sources are loaded, even if none of them runs.
  conductor.tell({ event: "record", sites: work.findings.loaded.length ? [0, ...early] : early });
  work.findings.once.push(...early);
  const { bypassed } = work;
  return {
    result: work.hasFailed ? "failed" : "passed",
    preload: work.findings,
    ...(bypassed && { bypassed, bypassed_by: join(setup.project, bypassed) }),
  };
}

module.exports = { survey };
