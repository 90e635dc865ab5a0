// The header, the address and the keys.

const VIEWS = ["mutants", "map", "tests", ...(data.served ? ["history"] : [])];
const mutantsView = new MutantsView();

function drawHeader() {
  const tally = new Tally(mutants);
  const { estimate } = data.summary;
  const links = STATUSES.filter((status) => tally.of[status]).map((status) =>
    element(
      `a.${status}`,
      { href: linkTo({ status }) },
      `${tally.of[status].toLocaleString("en")} ${status}`,
    ),
  );
  const range =
    estimate &&
    `a sample of ${counted(estimate.population, "mutant")}, whose score is ${Math.floor(100 * estimate.low)}% to ${Math.ceil(100 * estimate.high)}%`;
  document.title = `sabot: ${tally.percentage}`;
  byId("score").textContent = tally.percentage;
  byId("totals").replaceChildren(
    tally.bar(),
    element("div", {}, ...links, element("span.faint", {}, range)),
  );
}

function route() {
  const wishes = new URLSearchParams(location.hash.slice(1));
  const view = VIEWS.find((name) => wishes.has(name)) ?? "mutants";
  for (const name of VIEWS) {
    byId(`${name}-view`).hidden = name !== view;
    document
      .querySelector(`nav [href="#${name}"]`)
      ?.setAttribute("aria-current", String(name === view));
  }
  if (view === "mutants") mutantsView.open(wishes);
  else if (view === "map") drawMap(wishes.get("map") ?? "");
  else if (view === "history") drawHistory();
  else if (!byId("kills").firstChild) drawTests();
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

function focusSearch() {
  if (byId("mutants-view").hidden && byId("tests-view").hidden) {
    history.pushState(null, "", "#mutants");
    route();
  }
  byId(byId("tests-view").hidden ? "search" : "test-search").select();
}

/** @param {KeyboardEvent} event @returns {(() => void) | undefined} */
function actionFor({ key, target }) {
  const isList = target === byId("list") || target === byId("search") || target === document.body;
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (step && isList && !byId("mutants-view").hidden) return () => mutantsView.move(step);
  if (target instanceof HTMLInputElement || target instanceof HTMLSelectElement)
    return key === "Escape" || (key === "Enter" && isList) ? () => target.blur() : undefined;
  if (VIEWS[Number(key) - 1]) return () => (location.hash = VIEWS[Number(key) - 1]);
  const letterStep = { j: 1, k: -1 }[key];
  if (letterStep && !byId("mutants-view").hidden) return () => mutantsView.move(letterStep);
  return { "/": focusSearch, t: switchTheme }[key];
}

addEventListener("keydown", (event) => {
  const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : actionFor(event);
  if (action) event.preventDefault();
  action?.();
});
addEventListener("hashchange", route);
byId("theme").addEventListener("click", switchTheme);
byId("history-link").hidden = !data.served;
drawHeader();
route();
if (isLive)
  goLive(() => {
    drawHeader();
    mutantsView.refresh();
  });
