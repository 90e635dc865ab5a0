// The score over the runs, under `sabot serve`.

/** @param {Score} score */
function shareOf({ detected, undetected }) {
  return detected / (detected + undetected || 1);
}

/** @param {Score} score */
function cellsOf(score) {
  const when = new Date(score.time * 1000).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const percentage = percentageOf(score.detected, score.detected + score.undetected);
  const extent = score.partial ? "some mutants" : "";
  return [when, percentage, String(score.detected), String(score.undetected), extent];
}

function drawHistory() {
  const scores = data.served?.scores ?? [];
  const row = (/** @type {string} */ tag, /** @type {string[]} */ texts) =>
    element("tr", {}, ...texts.map((text) => element(tag, {}, text)));
  const columns = scores.map((score) =>
    element(score.partial ? "div.partial" : "div", {
      style: `height: ${100 * shareOf(score)}%`,
      title: cellsOf(score).slice(0, 2).join(": "),
    }),
  );
  byId("history").replaceChildren(
    element("h2", {}, `The score over ${counted(scores.length, "run")}`),
    element(
      "div.columns",
      { role: "img", "aria-label": "The scores below, from 0 to 100%" },
      ...columns,
    ),
    element(
      "table",
      {},
      row("th", ["run", "score", "detected", "undetected", ""]),
      ...scores.toReversed().map((score) => row("td", cellsOf(score))),
    ),
  );
}
