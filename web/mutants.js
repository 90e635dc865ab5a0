// The list of mutants, with its filters, beside the source.

const ROW_HEIGHT = 54;
// A short edit says little without the text before it.
const LEAD = 24;
const LONGEST_CHANGE = 120;

/** @param {Edit} edit */
function placeOf({ file, start }) {
  return `${file.path}:${file.lineOf(start) + 1}`;
}

/** @param {Edit} edit */
function changeOf({ file, start, end, replacement }) {
  const short = (/** @type {string} */ text, /** @type {number} */ most) => {
    const line = text.slice(0, 1000).replace(/\s+/g, " ");
    return line.length > most ? `${line.slice(0, most)}…` : line;
  };
  const whole = file.text.slice(file.lineStarts[file.lineOf(start)], start).trimStart();
  const before = whole.length > LEAD ? whole.slice(-LEAD).replace(/^\w*\s*/, "…") : whole;
  return element(
    "code",
    {},
    element("span.faint", {}, end - start < LEAD ? before : ""),
    element("del", {}, short(file.text.slice(start, end), 28)),
    " → ",
    element("ins", {}, short(replacement, LONGEST_CHANGE) || "nothing"),
  );
}

/** @param {Mutant} mutant */
function haystackOf(mutant) {
  const { file, start, end, replacement, definition, operator, killers, id } = mutant;
  const original = file.text.slice(start, Math.min(end, start + LONGEST_CHANGE));
  return (mutant.haystack ??= [
    placeOf(mutant),
    definition,
    operator,
    original,
    replacement,
    id,
    killers[0],
  ]
    .join("\n")
    .toLowerCase());
}

class MutantsView {
  #source = new SourceView();
  #rows = new Rows(byId("list"), ROW_HEIGHT, (/** @type {Mutant} */ mutant) => this.#row(mutant));
  #byWorth = mutants.toSorted((a, b) => (a.rank || Infinity) - (b.rank || Infinity) || 0);
  /** @type {Mutant | undefined} */
  #chosen;
  /** @type {SourceFile | undefined} */
  #file;
  #killer = "";

  constructor() {
    const tally = new Tally(mutants);
    const present = STATUSES.filter((status) => isLive || tally.of[status]);
    const option = (/** @type {string} */ value) => element("option", { value }, value);
    const kinds = (/** @type {"operator" | "category"} */ label) =>
      element(
        "optgroup",
        { label },
        ...[...new Set(mutants.map((each) => each[label]))].sort().map(option),
      );
    byId("status").append(...["undetected", "detected", "all", ...present].map(option));
    byId("operator").append(
      element("option", { value: "" }, "any operator"),
      kinds("category"),
      kinds("operator"),
    );
    if (!tally.undetected && !tally.of.pending) byId("status").value = "all";
    byId("filters").addEventListener("input", () => this.#filter());
    this.#filter();
  }

  /** @param {Mutant} mutant */
  #row(mutant) {
    const selected = String(mutant === this.#chosen);
    const attributes = {
      href: linkTo({ mutant: mutant.id }),
      role: "option",
      "aria-selected": selected,
      tabindex: "-1",
    };
    const place = element(
      "span.cut",
      {},
      placeOf(mutant),
      element("span.faint", {}, ` ${mutant.definition}`),
    );
    return element(
      `a.row.${mutant.status}`,
      attributes,
      element("span.split", {}, place, element("span.status", {}, mutant.status)),
      changeOf(mutant),
    );
  }

  #find() {
    const [status, operator, search] = ["status", "operator", "search"].map((id) => byId(id).value);
    const statuses = { undetected: UNDETECTED, detected: DETECTED, all: STATUSES }[status] ?? [
      status,
    ];
    const words = search.toLowerCase().split(/\s+/).filter(Boolean);
    const found = (byId("order").value === "worth" ? this.#byWorth : mutants).filter(
      (each) =>
        statuses.includes(each.status) &&
        (!operator || each.operator === operator || each.category === operator) &&
        (!this.#file || each.file === this.#file) &&
        (!this.#killer || each.killers.includes(this.#killer)) &&
        words.every((word) => haystackOf(each).includes(word)),
    );
    const scope = this.#file
      ? ` in ${this.#file.path} · `
      : this.#killer && ` killed by ${this.#killer} · `;
    const widen = scope && element("a", { href: linkTo({ status: "undetected" }) }, "show all");
    byId("found").replaceChildren(counted(found.length, "mutant"), scope, widen);
    return found;
  }

  /** After some verdicts have changed. The reader keeps their place. */
  refresh() {
    this.#rows.replace(this.#find());
    const chosen = this.#chosen ?? this.#rows.items[0];
    if (chosen) this.#source.show(chosen.file, (this.#chosen = chosen), true);
    this.#rows.redraw();
  }

  #filter() {
    const found = this.#find();
    this.#rows.show(found);
    this.#choose(this.#chosen && found.includes(this.#chosen) ? this.#chosen : found[0]);
  }

  /** @param {Mutant} [mutant] */
  #choose(mutant) {
    this.#chosen = mutant;
    this.#rows.reveal(mutant ? this.#rows.items.indexOf(mutant) : -1);
    const file = mutant?.file ?? this.#file;
    if (file) this.#source.show(file, mutant);
  }

  /** @param {number} step */
  move(step) {
    const { items } = this.#rows;
    const next = items[(this.#chosen ? items.indexOf(this.#chosen) : -1) + step];
    if (!next) return;
    history.replaceState(null, "", linkTo({ mutant: next.id }));
    this.#choose(next);
  }

  /** @param {URLSearchParams} wishes */
  open(wishes) {
    const id = wishes.get("mutant");
    if (id) {
      const mutant = mutants.find((each) => each.id.startsWith(id) || id.startsWith(each.id));
      if (!mutant) byId("found").replaceChildren(`This run has no mutant ${id}`);
      return this.#choose(mutant);
    }
    if (!["status", "file", "operator", "killer"].some((key) => wishes.has(key)))
      return this.#choose(this.#chosen);
    this.#file = files.find(({ path }) => path === wishes.get("file"));
    this.#killer = wishes.get("killer") ?? "";
    this.#chosen = undefined;
    byId("status").value = wishes.get("status") ?? "undetected";
    byId("operator").value = wishes.get("operator") ?? "";
    byId("search").value = "";
    this.#filter();
  }
}
