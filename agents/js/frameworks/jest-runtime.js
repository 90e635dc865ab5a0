// What jest's `runtime` option names: its own Runtime, with the switches and the job's listener.
const probe = require("../host/probe");
const { shareFiles } = require("./jest-caches");

/** @param {any} Runtime @param {{ handle(event: unknown, state: unknown, global: unknown): void }} circus */
function prepareRuntime(Runtime, circus) {
  module.exports.default = function (/** @type {any[]} */ ...values) {
    const [config, environment, , transformer, files] = values;
    const { handleTestEvent } = environment;
    environment.handleTestEvent = (/** @type {unknown} */ event, /** @type {unknown} */ state) => {
      circus.handle(event, state, environment.global);
      return handleTestEvent?.call(environment, event, state);
    };
    probe.install(environment.global);
    shareFiles(config, transformer, files);
    // Nobody reads a stack trace, and mapping them takes a third of the time.
    return Object.assign(new Runtime(...values), { getSourceMaps: () => new Map() });
  };
}

module.exports = { __esModule: true, default: /** @type {unknown} */ (undefined), prepareRuntime };
