/** @type {{ onFailure: (name: string, cause: unknown) => void, onEnd: (cause: unknown) => void } | undefined} */
let listener;

/** Why the next top-level test fails, if it does. @param {(name: string, cause: unknown) => void} onFailure */
function listen(onFailure) {
  return new Promise((onEnd) => (listener = { onFailure, onEnd }));
}

/** @param {AsyncIterable<any>} events */
async function* report(events) {
  for await (const { type, data } of events) {
    if (type !== "test:pass" && type !== "test:fail") continue;
    if (data.nesting === 0) listener?.onEnd(type === "test:fail" && data.details);
    else if (type === "test:fail" && !data.todo) listener?.onFailure(data.name, data.details);
  }
  yield "";
}

module.exports = Object.assign(report, { listen });
