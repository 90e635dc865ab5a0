// A group is what one process of the framework would run: a test file or, under mocha, all of them.

/** @import { Choice, Greeting } from "./types" */

/** @typedef {{ name: string, command: number, kind?: string, units: string[] }} Group */
/** @typedef {{ group: Group, unit: string, number: number }} Place */

class Groups {
  /** @type {Group[]} */
  all = [];
  /** @type {Map<string, Group>} by the part of a key before its number */
  #byUnit = new Map();

  /** @param {number} command @param {Greeting} greeting */
  add(command, { units, isolates }) {
    for (const some of isolates ? units.map((unit) => [unit]) : [units]) {
      const ids = some.map(({ id }) => id);
      const group = { name: `${command}:${ids[0]}`, command, kind: some[0].kind, units: ids };
      this.all.push(group);
      for (const id of ids) this.#byUnit.set(`${command}:${id}`, group);
    }
  }

  /** Names can repeat, or differ from run to run. @param {Place} place */
  keyOf({ group, unit, number }) {
    return `${group.command}:${unit}#${number}`;
  }

  /** @param {string} key @returns {Place | undefined} */
  placeOf(key) {
    const end = key.lastIndexOf("#");
    const group = this.#byUnit.get(key.slice(0, end));
    const unit = key.slice(key.indexOf(":") + 1, end);
    return group && { group, unit, number: Number(key.slice(end + 1)) };
  }
}

/** @param {Group} group @returns {Choice[]} */
function wholeOf(group) {
  return group.units.map((id) => ({ id, without: [], budgets: {} }));
}

exports.Groups = Groups;
exports.wholeOf = wholeOf;
