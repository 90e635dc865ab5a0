// The run's files and mutants, and their scores.

const DETECTED = ["killed", "timeout"];
const UNDETECTED = ["survived", "uncovered"];
const STATUSES = [...DETECTED, ...UNDETECTED, "invalid", "ignored", "flaky", "error", "pending"];

class SourceFile {
  /** @type {Mutant[]} */
  mutants = [];
  /** @type {number[] | undefined} */
  #lineStarts;

  /** @param {Data["files"][0]} facts */
  constructor({ path, text, tokens }) {
    this.path = path;
    this.text = text;
    this.tokens = tokens;
  }

  get lineStarts() {
    return (this.#lineStarts ??= [
      0,
      ...Array.from(this.text.matchAll(/\r\n?|\n/g), (found) => found.index + found[0].length),
    ]);
  }

  /** From 0. @param {number} offset */
  lineOf(offset) {
    return countUpTo(this.lineStarts, offset) - 1;
  }

  /** Before the line break. @param {number} line */
  endOf(line) {
    const next = this.lineStarts[line + 1];
    if (next === undefined) return this.text.length;
    return next - (next > 1 && this.text.startsWith("\r\n", next - 2) ? 2 : 1);
  }
}

/** How many of the ascending numbers are not above `bound`. @param {number[]} numbers @param {number} bound */
function countUpTo(numbers, bound) {
  let low = 0;
  for (let high = numbers.length; low < high;) {
    const middle = (low + high) >> 1;
    if (numbers[middle] <= bound) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Rounded down: 100% means that nothing survived. @param {number} detected @param {number} scored */
function percentageOf(detected, scored) {
  return scored ? `${(Math.floor((1000 * detected) / scored) / 10).toFixed(1)}%` : "none";
}

class Tally {
  /** @param {Mutant[]} some */
  constructor(some) {
    this.of = Object.fromEntries(STATUSES.map((status) => [status, 0]));
    for (const { status } of some) this.of[status]++;
    this.detected = this.of.killed + this.of.timeout;
    this.undetected = this.of.survived + this.of.uncovered;
    this.scored = this.detected + this.undetected;
    this.score = this.scored ? this.detected / this.scored : 1;
  }

  get percentage() {
    return percentageOf(this.detected, this.scored);
  }

  bar() {
    const parts = [...DETECTED, ...UNDETECTED].filter((status) => this.of[status]);
    return element(
      "div.bar",
      {},
      ...parts.map((status) => element(`div.${status}`, { style: `flex: ${this.of[status]}` })),
    );
  }
}

/** @param {string} title @param {{ name: string, link: string, tally: Tally }[]} rows */
function scoreTable(title, rows) {
  const titles = [title, "", "score", "detected", "survived", "uncovered"];
  const table = element(
    "table",
    {},
    element("tr", {}, ...titles.map((text) => element("th", {}, text))),
  );
  for (const { name, link, tally } of rows.toSorted((a, b) => a.tally.score - b.tally.score)) {
    const counts = [tally.detected, tally.of.survived, tally.of.uncovered].map(String);
    const cells = [element("a", { href: link }, name), tally.bar(), tally.percentage, ...counts];
    table.append(element("tr", {}, ...cells.map((cell) => element("td", {}, cell))));
  }
  return table;
}

/** @type {Data} */
const data = JSON.parse(String(byId("run").textContent));
const files = data.files.map((facts) => new SourceFile(facts));
const mutants = data.mutants.map(
  ([id, edits, status, reason, operator, category, definition, killers, reach, rank, opinion]) => {
    const { words } = data;
    const [first, ...others] = edits.map(([file, start, end, replacement]) => ({
      file: files[file],
      start,
      end,
      replacement,
    }));
    /** @type {Mutant} */
    const mutant = {
      id,
      file: first.file,
      start: first.start,
      end: first.end,
      replacement: first.replacement,
      others,
      status: words[status],
      reason: words[reason],
      operator: words[operator],
      category: words[category],
      definition: words[definition],
      killers: killers.map((word) => words[word]),
      reach: data.reaches[reach],
      rank,
      opinion,
    };
    mutant.file.mutants.push(mutant);
    return mutant;
  },
);
