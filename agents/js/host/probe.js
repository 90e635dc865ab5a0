// What instrumented code calls, with the number of a mutant; or with 0, for a round of a loop.
const launch = require("./launch");

let mutant = launch.mutant || -1;
let steps = 0;
let limit = Infinity;
let isSpent = false;
/** @type {Set<number> | undefined} */
let sites = new Set();
let marks = new Uint8Array(1 << 16);

/** @param {number} site */
function mark(site) {
  if (site >= marks.length) marks = new Uint8Array(2 * site);
  marks[site] = 1;
  if (site) sites?.add(site);
}

/** @param {number} site */
function probe(site) {
  if (++steps > limit) {
    isSpent = true;
    throw new RangeError("sabot has ended an endless loop");
  }
  if (sites && !marks[site]) mark(site);
  return site === mutant;
}

/** The second name serves functions that are turned into text and evaluated. @param {object} global */
function install(global) {
  for (const name of ["__sabot__", "__sabot"])
    Object.defineProperty(global, name, { value: probe, configurable: true, writable: true });
}

/** @param {number} number 0 for none @param {boolean} isRecording */
function switchOn(number, isRecording) {
  mutant = number || -1;
  isSpent = false;
  sites = isRecording ? new Set() : undefined;
  marks.fill(0, 0, isRecording ? undefined : 0);
}

/** Returns the work since the last call. @param {number} budget of steps until the next; 0 for any */
function lap(budget) {
  const work = { sites: [...(sites ?? [])], steps };
  for (const site of work.sites) marks[site] = 0;
  sites?.clear();
  steps = 0;
  limit = budget || Infinity;
  return work;
}

install(globalThis);
module.exports = { install, lap, switchOn, isSpent: () => isSpent };
