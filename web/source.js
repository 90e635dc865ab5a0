// One file, highlighted, with its mutants in place. Lines are drawn a block at a time, as they near
// the screen.

const BLOCK_LINES = 100;
const LINE_HEIGHT = 20;
const MOST_PINS = 40;

/** @typedef {{ start: number, end: number, tag: string }} Mark */

/** @param {string} text @param {number} start @param {number} end @param {Mark[]} marks the inner ones first */
function paint(text, start, end, marks) {
  const edges = marks
    .flatMap((mark) => [mark.start, mark.end])
    .filter((at) => start < at && at < end);
  const cuts = [...new Set([start, ...edges, end])].sort((a, b) => a - b);
  /** @type {(Node | string)[]} */
  const parts = cuts.slice(1).map((to, nth) => text.slice(cuts[nth], to));
  for (const mark of marks) {
    const from = Math.max(countUpTo(cuts, mark.start) - 1, 0);
    for (let nth = from; nth < parts.length && cuts[nth] < mark.end; nth++)
      parts[nth] = element(mark.tag, {}, parts[nth]);
  }
  return element("span", {}, ...parts);
}

/** @param {Mutant} mutant */
function explain({ status, reason, reach, killers }) {
  if (status === "uncovered") return "No test runs this code.";
  if (status === "survived")
    return reach
      ? `${counted(reach[0], "test")} ran this code, and none failed.`
      : "No test failed.";
  if (status === "invalid") return "It does not build.";
  const cause = reason && `Reason: ${reason}.`;
  return killers.length
    ? `Noticed by ${killers.length > 1 ? counted(killers.length, "test") : killers[0]}. ${cause}`
    : cause;
}

/** @param {string} title @param {string[]} names @param {number} count */
function listOfTests(title, names, count) {
  const items = [...names, ...(count > names.length ? [`and ${count - names.length} more`] : [])];
  return element(
    "details",
    {},
    element("summary", {}, title),
    element("ul", {}, ...items.map((name) => element("li", {}, name))),
  );
}

/** @param {Mutant} mutant */
function cardOf(mutant) {
  const { status, operator, category, definition, killers, id, opinion } = mutant;
  const [count = 0, ...reaching] = mutant.reach ?? [];
  return element(
    `div.card.${status}`,
    {},
    element(
      "div",
      {},
      element("span.status", {}, status),
      ` · ${operator} · ${category}`,
      definition && ` · in ${definition}`,
    ),
    element("div", {}, explain(mutant)),
    opinion &&
      element(
        "div.opinion",
        {},
        `In the opinion of the model ${opinion.model}, it is ${opinion.equivalent ? "" : "not "}equivalent: ${opinion.reasoning}`,
      ),
    ...mutant.others.map((edit) =>
      element("div", {}, `Also at ${placeOf(edit)}: `, changeOf(edit)),
    ),
    killers.length > 1 &&
      listOfTests("The tests that notice it", killers.slice(0, 200), killers.length),
    count > 0 &&
      listOfTests(
        "The tests that run it",
        reaching.map((index) => data.tests[index][0]),
        count,
      ),
    element(
      "div.faint",
      {},
      "Try it with ",
      element("code", {}, `sabot apply ${id}`),
      " · ",
      element("a", { href: linkTo({ mutant: id }) }, "link"),
    ),
    isLive && actionsFor(mutant),
  );
}

class SourceView {
  #frame = byId("source");
  #watcher = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries)
        if (isIntersecting) this.#fill(this.#blocks.indexOf(/** @type {HTMLElement} */ (target)));
    },
    { root: this.#frame, rootMargin: "800px" },
  );
  /** @type {HTMLElement[]} */
  #blocks = [];
  /** @type {Mark[]} */
  #tokens = [];
  /** @type {number[]} */
  #tokenEnds = [];
  /** @type {Map<number, Mutant[]>} by the line where they begin */
  #pins = new Map();
  #file = new SourceFile({ path: "", text: "", tokens: [] });
  /** @type {Mutant | undefined} */
  #chosen;

  /** @param {SourceFile} file */
  #open(file) {
    this.#file = file;
    this.#tokens = [];
    for (let nth = 0, end = 0; nth < file.tokens.length; nth += 3) {
      const start = end + file.tokens[nth];
      end = start + file.tokens[nth + 1];
      this.#tokens.push({ start, end, tag: `span.t${file.tokens[nth + 2]}` });
    }
    this.#tokenEnds = this.#tokens.map(({ end }) => end);
    this.#pins = Map.groupBy(file.mutants, ({ start }) => file.lineOf(start));
  }

  /** @param {SourceFile} file @param {Mutant} [chosen] */
  show(file, chosen, keepsPlace = false) {
    const isSame = file === this.#file;
    const { scrollTop } = this.#frame;
    if (!isSame) this.#open(file);
    const tally = new Tally(file.mutants);
    const facts = `${tally.percentage} · ${tally.undetected} of ${tally.scored} undetected`;
    byId("path").replaceChildren(file.path, element("span.faint", {}, facts));
    this.#chosen = chosen;
    this.#watcher.disconnect();
    const lines = file.lineStarts.length;
    this.#blocks = Array.from({ length: Math.ceil(lines / BLOCK_LINES) }, (_, nth) =>
      element("div", {
        style: `min-height: ${Math.min(BLOCK_LINES, lines - nth * BLOCK_LINES) * LINE_HEIGHT}px`,
      }),
    );
    this.#frame.replaceChildren(...this.#blocks);
    for (const block of this.#blocks) this.#watcher.observe(block);
    const line = chosen ? file.lineOf(chosen.start) : 0;
    for (const offset of chosen ? [chosen.start, chosen.end] : [0])
      this.#fill(Math.floor(file.lineOf(offset) / BLOCK_LINES));
    const top = line * LINE_HEIGHT;
    const { clientHeight } = this.#frame;
    const isInSight =
      isSame && (keepsPlace || (top >= scrollTop && top < scrollTop + clientHeight * 0.6));
    this.#frame.scrollTop = isInSight ? scrollTop : top - clientHeight * 0.3;
  }

  /** @param {number} block */
  #fill(block) {
    const target = this.#blocks[block];
    if (!target || target.firstChild) return;
    const end = Math.min((block + 1) * BLOCK_LINES, this.#file.lineStarts.length);
    const chosen = this.#chosen;
    for (let line = block * BLOCK_LINES; line < end; line++) {
      target.append(this.#line(line));
      if (chosen && line === this.#file.lineOf(chosen.end))
        target.append(...this.#mutated(chosen), cardOf(chosen));
    }
  }

  /** @param {number} start @param {number} end */
  #tokensIn(start, end) {
    return this.#tokens.slice(
      countUpTo(this.#tokenEnds, start),
      countUpTo(this.#tokenEnds, end) + 1,
    );
  }

  /** @param {number} line */
  #line(line) {
    const file = this.#file;
    const [start, end] = [file.lineStarts[line], file.endOf(line)];
    const own = (this.#pins.get(line) ?? [])
      .toSorted((a, b) => Math.sign(b.rank) - Math.sign(a.rank))
      .slice(0, MOST_PINS);
    const chosen = this.#chosen;
    const isChanged = chosen && chosen.start <= end && start <= chosen.end;
    const marks = isChanged
      ? [{ ...chosen, tag: "del" }]
      : own
          .filter(({ rank }) => rank)
          .map((each) => ({ start: each.start, end: each.end, tag: `span.missed.${each.status}` }));
    const pins = own.map(({ id, status, operator }) =>
      element(`a.pin.${status}`, {
        href: linkTo({ mutant: id }),
        title: `${status}: ${operator}`,
        tabindex: "-1",
      }),
    );
    return element(
      isChanged ? "div.line.changed" : "div.line",
      {},
      element("span.number", {}, String(line + 1)),
      paint(file.text, start, end, [...this.#tokensIn(start, end), ...marks]),
      element("span.pins", {}, ...pins),
    );
  }

  /** The lines as the mutant has them. @param {Mutant} mutant */
  #mutated({ file, start, end, replacement }) {
    const [from, to] = [file.lineStarts[file.lineOf(start)], file.endOf(file.lineOf(end))];
    return replacement
      .split(/\r\n?|\n/)
      .map((text, nth, all) =>
        element(
          "div.line.added",
          {},
          element("span.number", {}, "+"),
          nth === 0 && paint(file.text, from, start, this.#tokensIn(from, start)),
          element("ins", {}, text),
          nth === all.length - 1 &&
            paint(file.text, end, Math.max(to, end), this.#tokensIn(end, to)),
        ),
      );
  }
}
