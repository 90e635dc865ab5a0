// A host's loop. Each job gets new instances of all modules, in a realm that is put back after it.
const { Job } = require("./job");
const { LooseEnds } = require("./loose-ends");
const probe = require("./probe");
const { seen } = require("./project");
const { Realm } = require("./realm");
const { Standstill } = require("./standstill");

/** @import { Channel } from "../channel" */
/** @import { Report } from "../types" */

/**
 * @typedef {object} Framework
 * @property {(job: Job) => Promise<void>} run
 * @property {boolean} endsItsProcess whatever the tests have left running
 * @property {(timers: any[]) => any} [findTimeout] the timer that will fail the running test
 */

const now = performance.now.bind(performance);
const { resourceUsage } = process;
// Old instances of modules are not all given back.
const GROWTH_KIBIBYTES = 250 * 1024;

/** @param {Job} job @returns {Report["result"]} */
function resultOf(job) {
  if (probe.isSpent()) return "cut";
  return job.hasFailed ? "failed" : "passed";
}

/** @param {Channel} channel @param {Framework} framework @returns {Promise<never>} */
async function serve(channel, framework) {
  const looseEnds = new LooseEnds(!framework.endsItsProcess);
  const realm = new Realm();
  const standstill = new Standstill(() => framework.findTimeout?.(looseEnds.runningTimers()));
  let largest;
  for (;;) {
    const order = channel.receive();
    const start = now();
    const job = new Job(order);
    looseEnds.begin(() => job.noteSharing());
    standstill.watch();
    await framework.run(job);
    standstill.stop();
    const waited = await looseEnds.wait(job.hasFailed ? 0 : order.patience);
    const { strays, leftovers } = await looseEnds.count(job.hasFailed);
    job.end();
    const result = resultOf(job);
    const isQuiet = await looseEnds.close();
    const seconds = (now() - start) / 1000;
    const isWhole = realm.restore(order.mutant !== 0);
    const size = resourceUsage().maxRSS;
    largest ??= size + GROWTH_KIBIBYTES;
    const { tests, shared, helpers, hasFailedOutsideTests, culprit } = job;
    /** @type {Report} */
    const report = {
      result,
      culprit,
      failures: order.goesOn ? tests.filter(({ failed }) => failed) : [],
      ran: probe.lap(0, true).sites,
      log: job.log,
      seconds,
      strays,
      waited,
      leftovers: framework.endsItsProcess ? 0 : leftovers,
      isSpent: !isWhole || job.spendsHost || !isQuiet || size > largest,
      isMarked: realm.isMarked,
      survey: order.isSurvey && { tests, shared, helpers, hasFailedOutsideTests, ...seen },
    };
    channel.send(report);
  }
}

module.exports = { serve };
