// Under `sabot serve`: starting and following runs, and acting on a mutant.

const POLL_MILLISECONDS = 400;
const isLive = data.served?.edition !== undefined;

/** @param {string} action @param {object} body */
async function command(action, body = {}) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(action, { method: "POST", headers, body: JSON.stringify(body) });
  byId("refusal").textContent = await response.text();
}

/** @param {string} text @param {() => void} action */
function button(text, action) {
  const made = element("button", { type: "button" }, text);
  made.addEventListener("click", action);
  return made;
}

/** @param {Mutant} mutant */
function actionsFor({ id, status, reason, opinion }) {
  if (reason.startsWith("accepted as equivalent"))
    return element(
      "div.actions",
      {},
      button("Count it again", () => command("accept", { id })),
    );
  const why = /** @type {HTMLInputElement} */ (
    element("input", {
      required: "",
      placeholder: "Why no test can notice it",
      "aria-label": "Reason",
    })
  );
  if (opinion?.equivalent) why.value = `${opinion.reasoning} (said by ${opinion.model})`;
  const form = element(
    "form.actions",
    {},
    button("Test again", () => command("run", { id })),
    ...(UNDETECTED.includes(status) ? [why, element("button", {}, "Mark as equivalent")] : []),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    why.blur();
    command("accept", { id, reason: why.value });
  });
  return form;
}

/** @param {State} state */
function drawState({ running, done, total, message }) {
  const progress = /** @type {HTMLProgressElement} */ (
    document.querySelector("#controls progress")
  );
  byId("start").hidden = running;
  byId("stop").hidden = progress.hidden = !running;
  if (total) Object.assign(progress, { max: total, value: done });
  else progress.removeAttribute("value");
  byId("message").textContent = running && total ? `${done} of ${total}` : message;
}

/** Until the page is out of date. @param {() => void} redraw */
async function follow(redraw) {
  const known = new Map(mutants.map((mutant) => [mutant.id, mutant]));
  for (let seen = 0; ; await new Promise((done) => setTimeout(done, POLL_MILLISECONDS))) {
    /** @type {State} */
    const state = await (await fetch(`state?${seen}`)).json();
    drawState(state);
    if (document.activeElement?.matches(".actions input")) continue;
    if (state.edition !== data.served?.edition) {
      // A move within the page calls off a reload that is under way.
      addEventListener("hashchange", () => location.reload());
      return location.reload();
    }
    for (const [id, status, reason, killer] of state.verdicts) {
      const rank = UNDETECTED.includes(status) ? mutants.length : 0;
      const killers = killer ? [killer] : [];
      Object.assign(known.get(id) ?? {}, { status, reason: reason ?? "", killers, rank });
    }
    seen += state.verdicts.length;
    if (state.verdicts.length) redraw();
  }
}

/** @param {() => void} redraw */
function goLive(redraw) {
  byId("controls").hidden = false;
  byId("start").addEventListener("click", () => command("run"));
  byId("stop").addEventListener("click", () => command("stop"));
  follow(redraw).catch(() => (byId("refusal").textContent = "The server has ended."));
}
