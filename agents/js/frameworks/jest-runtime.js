// What jest's `runtime` option names: its own Runtime, with the switches and the job's listener.
const { readFileSync } = require("node:fs");
const { join } = require("node:path");

const { setup } = require("../host/launch");
const probe = require("../host/probe");
const { shareFiles } = require("./jest-caches");
const { byEnvironment } = require("./jest-environment");

const readsStacks = (/** @type {string} */ path) => readFileSync(path).includes(".stack");
const sourcesReadStacks = setup.files.some((file) => readsStacks(join(setup.originals, file)));

/** @param {any} Runtime @param {{ handle(event: unknown, state: unknown, global: unknown): void }} circus */
function prepareRuntime(Runtime, circus) {
  exports.default = function (/** @type {any[]} */ ...values) {
    const [config, environment, , transformer, files, , testPath] = values;
    const { handleTestEvent } = environment;
    // Mapping stack traces takes a third of the time. A test that needs it all the same fails in
    // the survey, and is left to the reference.
    const mapsStacks = sourcesReadStacks || readsStacks(testPath);
    environment.handleTestEvent = (/** @type {any} */ event, /** @type {unknown} */ state) => {
      if (event.name === "setup" && !mapsStacks)
        environment.global.Error.prepareStackTrace = undefined;
      circus.handle(event, state, environment.global);
      return handleTestEvent?.call(environment, event, state);
    };
    probe.install(environment.global);
    shareFiles(config, transformer, files);
    const runtime = new Runtime(...values);
    const makeRuntime = () => new Runtime(...values);
    byEnvironment.get(environment)?.lendLibraries(runtime, makeRuntime, config.testRunner);
    if (!mapsStacks) runtime.getSourceMaps = () => new Map();
    return runtime;
  };
}

exports.__esModule = true;
exports.prepareRuntime = prepareRuntime;
