// The JavaScript agent: speaks to the engine, and has its trials carried out by hosts.
const { Channel } = require("./channel");
const { Checker } = require("./checker");
const { Groups, wholeOf } = require("./groups");
const { Hosts } = require("./hosts");
const { survey } = require("./survey");

/** @import { Findings, Order, Report, Setup } from "./types" */
/** @import { Group, Place } from "./groups" */
/** @typedef {{ tests?: number[], with_company?: boolean, left_out?: string[] }} Selection */

const NOTHING_LEFT = { strays: 0, leftovers: 0, patience: 0 };

class Conductor {
  #channel = new Channel(3);
  /** @type {Setup} */
  setup = this.#channel.receive();
  #hosts = new Hosts(this.setup);
  groups = new Groups();
  /** @type {number[]} */
  early = [];
  /** @type {Checker[]} */
  #checkers = [];
  /** @type {(Place | undefined)[]} by the engine's index */
  #places = [];
  /** @type {Map<Group, Place[]>} */
  #members = new Map();
  /** @type {Map<Place, number>} those above the budget for loading */
  #budgets = new Map();
  #budget = 0;
  /** @type {Findings} */
  #findings = { apart: [], once: [], helpers: [], loaded: [], usual: {} };

  /** @returns {Promise<string | undefined>} an obstacle */
  async #start() {
    const checks = [...this.setup.type_checks];
    for (const command of this.setup.commands.keys()) {
      const greeting = await this.#hosts.greet(command);
      if (!greeting || greeting.obstacle) return greeting?.obstacle ?? "fails";
      if (greeting.units.length) this.groups.add(command, greeting);
      this.early.push(...(greeting.early ?? []));
      checks.push(...(greeting.typeChecks ?? []));
    }
    const distinct = new Map(checks.map((check) => [`${check.folder} ${check.config}`, check]));
    this.#checkers = [...distinct.values()].map((check) => new Checker(check));
    if (!this.groups.all.length) return "finds no tests";
    return this.#checkers.map((checker) => checker.obstacle()).find(Boolean);
  }

  /** Waits for the engine's answer. @param {object} message */
  tell(message) {
    this.#channel.send(message);
    this.#channel.receive();
  }

  /** @param {Group} group @param {Order} order @param {boolean} isApart */
  order(group, order, isApart) {
    return this.#hosts.run(group, order, isApart, (pid) =>
      this.#channel.send({ event: "started", pid }),
    );
  }

  /** @param {{ tests: { key: string, budget: number[] }[], load: number[], preload: Findings }} plan */
  #adopt({ tests, load, preload }) {
    this.#findings = preload;
    [this.#budget] = load;
    this.#places = tests.map(({ key }) => this.groups.placeOf(key));
    for (const group of this.groups.all) this.#members.set(group, []);
    for (const [index, place] of this.#places.entries()) {
      if (!place) continue;
      this.#members.get(place.group)?.push(place);
      const [steps] = tests[index].budget;
      if (steps > this.#budget) this.#budgets.set(place, steps);
    }
  }

  /** @param {Group} group @param {Place[] | undefined} chosen @param {(Place | undefined)[]} leftOut */
  #choose(group, chosen, leftOut) {
    const units = new Map(wholeOf(group).map((choice) => [choice.id, choice]));
    if (chosen) for (const choice of units.values()) choice.only = [];
    for (const { unit, number } of chosen ?? []) units.get(unit)?.only?.push(number);
    for (const place of leftOut)
      if (place?.group === group) units.get(place.unit)?.without.push(place.number);
    for (const [place, steps] of this.#budgets) {
      const choice = place.group === group && units.get(place.unit);
      if (choice) choice.budgets[place.number] = steps;
    }
    const { helpers } = this.#findings;
    return [...units.values()].filter(({ id, only }) => only?.length !== 0 || helpers.includes(id));
  }

  /** What fails outside the known tests does so in the name of the first. @param {Group} group @param {Place[]} members @param {Report} report */
  #blame(group, members, { result, culprit }) {
    const place =
      members.find(({ unit, number }) => unit === culprit?.unit && number === culprit.number) ??
      members[0];
    const reason = result === "cut" ? "steps" : culprit ? undefined : "load";
    const name = culprit?.name ?? group.units[0];
    return { result, reason, name, key: place && this.groups.keyOf(place) };
  }

  /** @param {Selection & { switch?: number, go_on?: boolean }} request */
  async #run({ tests, with_company, left_out = [], switch: mutant = 0, go_on: goesOn }) {
    const places = tests?.map((index) => this.#places[index]);
    if (places?.includes(undefined)) return { result: "lost" };
    const chosen = /** @type {Place[] | undefined} */ (places);
    const leftOut = left_out.map((key) => this.groups.placeOf(key));
    const { apart, once, usual } = this.#findings;
    /** @type {{ testing: number, ran: number[], failures?: string[] }} */
    const work = { testing: 0, ran: [], failures: goesOn ? [] : undefined };
    let isOdd = false;
    for (const group of chosen ? new Set(chosen.map((place) => place.group)) : this.groups.all) {
      const own = with_company ? undefined : chosen?.filter((place) => place.group === group);
      const { strays, leftovers, patience } = usual[group.name] ?? NOTHING_LEFT;
      const units = this.#choose(group, own, leftOut);
      const order = { units, mutant, goesOn, budget: this.#budget, patience: own ? 0 : patience };
      const isApart = apart.includes(group.name) || once.includes(mutant);
      const report = await this.order(group, order, isApart);
      if (!report) return { result: "lost" };
      work.testing += report.seconds;
      work.ran.push(...report.ran);
      work.failures?.push(...report.failures.map((test) => this.groups.keyOf({ group, ...test })));
      if (report.result === "cut" || (report.result === "failed" && !goesOn)) {
        const isKept = (/** @type {Place} */ place) => !left_out.includes(this.groups.keyOf(place));
        const members = own ?? this.#members.get(group)?.filter(isKept) ?? [];
        return { ...this.#blame(group, members, report), ...work };
      }
      isOdd ||= !own && (report.strays > strays || report.leftovers > leftovers);
    }
    // Only a real process shows whether these end it, or keep it from ending.
    return { result: isOdd && mutant && !goesOn ? "lost" : "passed", ...work };
  }

  /** @param {{ files: [number, string][] }} request */
  #hasTypeErrors({ files }) {
    const { root, files: paths } = this.setup;
    const isLoaded = files.some(([number]) => this.#findings.loaded.includes(number));
    const texts = new Map(files.map(([number, text]) => [`${root}/${paths[number]}`, text]));
    return this.#checkers.some((each) => (isLoaded || !each.isLazy) && each.rejects(texts));
  }

  async serve() {
    const start = performance.now();
    const obstacle = await this.#start();
    const testing = (performance.now() - start) / 1000;
    const checksTypes = this.#checkers.length > 0;
    this.#channel.send({ event: "ready", obstacle, checks_types: checksTypes, testing });
    for (;;) {
      const request = this.#channel.receive();
      if (request.op === "plan") {
        this.#adopt(request);
        this.#channel.send({ event: "planned" });
      } else if (request.op === "check") {
        this.#channel.send({ event: "checked", invalid: this.#hasTypeErrors(request) });
      } else {
        const result = await (request.survey ? survey(this, request.reversed) : this.#run(request));
        this.#channel.send({ event: "result", ...result }, { event: "ended", status: 0 });
      }
    }
  }
}

exports.Conductor = Conductor;
if (require.main === module) new Conductor().serve();
