// What each test has killed, and the kills by operator and by file.

const TEST_HEIGHT = 31;

/** @param {Data["tests"][0]} test */
function testRow([name, kills, reached, killsNothing, leftOut]) {
  const link = linkTo({ killer: name, status: "all" });
  const title = element(
    kills ? "a.cut" : "span.cut",
    kills ? { href: link, title: name } : { title: name },
    name,
  );
  const remark = leftOut
    ? element("span.status.uncovered", {}, `left out: ${leftOut}`)
    : killsNothing
      ? element("span.status.survived", {}, `kills none of ${reached}`)
      : element("span.faint", {}, reached ? `${kills} of ${reached}` : "reaches no mutant");
  return element("div.split", { role: "listitem" }, title, remark);
}

/** @param {string} title @param {(mutant: Mutant) => string} nameOf */
function killsBy(title, nameOf) {
  const rows = Array.from(Map.groupBy(mutants, nameOf), ([name, some]) => ({
    name,
    link: linkTo({ [title]: name }),
    tally: new Tally(some),
  }));
  return [element("h2", {}, `Kills by ${title}`), scoreTable(title, rows)];
}

function drawTests() {
  const isSuspect = (/** @type {Data["tests"][0]} */ test) => Number(Boolean(test[3] || test[4]));
  const sorted = data.tests.toSorted((a, b) => isSuspect(b) - isSuspect(a) || b[1] - a[1]);
  const idle = sorted.filter((test) => test[3]).length;
  const unheard = sorted.filter(
    ([, kills, reached, killsNothing, leftOut]) => reached && !(kills || killsNothing || leftOut),
  ).length;
  const remarks = [
    idle && `${counted(idle, "test")} failed on no mutant.`,
    unheard &&
      `${counted(unheard, "test")} killed nothing, but another may have come first: --full-matrix tells.`,
    !sorted.length &&
      "The test command names no tests. With junit_reports, sabot reads their names from JUnit XML.",
  ];
  byId("idle").textContent = remarks.filter(Boolean).join(" ");
  const rows = new Rows(byId("test-list"), TEST_HEIGHT, testRow);
  const search = byId("test-search");
  const filter = () =>
    rows.show(sorted.filter(([name]) => name.toLowerCase().includes(search.value.toLowerCase())));
  search.addEventListener("input", filter);
  filter();
  byId("kills").append(
    ...killsBy("operator", ({ operator }) => operator),
    ...killsBy("file", ({ file }) => file.path),
  );
}
