// What instrumented code calls, with the number of a mutant; or with 0, for a round of a loop.
const launch = require("./launch");

let mutant = launch.mutant || -1;
let steps = 0;
let limit = Infinity;
let isSpent = false;
/** @type {Set<number>} */
const sites = new Set();
// A survey notes all sites; any other job only those that stand for the bodies of functions.
let firstNoted = 1;
let marks = new Uint8Array(1 << 16);

/** @param {number} site */
function mark(site) {
  if (site >= marks.length) marks = new Uint8Array(2 * site);
  marks[site] = 1;
  sites.add(site);
}

/** @param {number} site */
function probe(site) {
  if (++steps > limit) {
    isSpent = true;
    throw new RangeError("sabot has ended an endless loop");
  }
  if (site >= firstNoted && !marks[site]) mark(site);
  return site === mutant;
}

/** The second name serves functions that are turned into text and evaluated. @param {object} global */
function install(global) {
  for (const name of ["__sabot__", "__sabot"])
    Object.defineProperty(global, name, { value: probe, configurable: true, writable: true });
}

/** @param {number} number 0 for none @param {boolean} isSurvey */
function switchOn(number, isSurvey) {
  mutant = number || -1;
  isSpent = false;
  firstNoted = isSurvey ? 1 : launch.setup.first_body;
}

/** Returns the work since the last call. @param {number} budget of steps until the next; 0 for any @param {boolean} [takesSites] */
function lap(budget, takesSites) {
  const work = { sites: takesSites ? [...sites] : [], steps };
  for (const site of work.sites) marks[site] = 0;
  if (takesSites) sites.clear();
  steps = 0;
  limit = budget || Infinity;
  return work;
}

install(globalThis);
module.exports = { install, lap, switchOn, isSpent: () => isSpent };
