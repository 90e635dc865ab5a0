// vitest's main process. It starts one worker, which takes the jobs, and transforms files for it.
const childProcess = require("node:child_process");
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const { dirname, join } = require("node:path");
const { pathToFileURL } = require("node:url");

const launch = require("../host/launch");
const probe = require("../host/probe");
const { Obstacle, instrumented, unitOf, within } = require("../host/project");
const { HEAP_FLAGS, MODULE_FLAGS } = require("../node-flags");

/** @import { Channel } from "../channel" */
/** @import { Greeting } from "../types" */

const { TMPDIR } = process.env;
const ENVIRONMENT_COMMENT = /@(?:vitest|jest)-environment(?:-options)?\s.*/g;

/** No test runs in this process, so whatever reads a source wants to compile it. */
function serveSwitches() {
  const { readFileSync } = fs;
  const { readFile } = fs.promises;
  /** @param {unknown} path @param {unknown} options */
  const substitute = (path, options) => {
    const text = instrumented(String(path));
    return text === undefined || options ? text : Buffer.from(text);
  };
  Object.assign(fs, {
    readFileSync: (/** @type {any} */ path, /** @type {any} */ options) =>
      substitute(path, options) ?? readFileSync(path, options),
  });
  Object.assign(fs.promises, {
    readFile: async (/** @type {any} */ path, /** @type {any} */ options) =>
      substitute(path, options) ?? readFile(path, options),
  });
}

/** @param {any} config of a project */
function findObstacle({
  runner,
  browser,
  experimental,
  environmentMatchGlobs,
  poolMatchGlobs,
  pool,
  globalSetup,
}) {
  // A host never ends as vitest does, and so would not undo it.
  if (globalSetup?.length) return "has a global set-up";
  if (runner || !/^(vm)?(forks|threads)$/i.test(pool)) return "has a runner or a pool of its own";
  if (browser?.enabled) return "runs in a browser";
  if (experimental?.viteModuleRunner === false) return "runs without Vite's module runner";
  if (environmentMatchGlobs?.length || poolMatchGlobs?.length)
    return "chooses environments by glob";
  return undefined;
}

/** @param {any} specification @param {boolean} hasProjects */
function describe({ moduleId, project }, hasProjects) {
  const comments = fs.readFileSync(moduleId, "utf8").match(ENVIRONMENT_COMMENT) ?? [];
  const id = unitOf(moduleId) + (hasProjects ? ` (${project.name})` : "");
  return { id, kind: [project.name, ...comments].join(" "), path: moduleId };
}

/** The worker gets the line to the conductor. @param {() => void} beforeFork @param {object} settings */
function takeOverWorker(beforeFork, settings) {
  const { fork } = childProcess;
  let hasForked = false;
  /** @type {any} */ (childProcess).fork = (
    /** @type {string} */ path,
    /** @type {string[]} */ words,
    /** @type {any} */ options,
  ) => {
    if (options?.stdio !== "pipe") return fork(path, words, options);
    // vitest has lost its worker, and the conductor is waiting for that one's answer.
    if (hasForked) process.exit();
    hasForked = true;
    beforeFork();
    return fork(path, words, {
      ...options,
      stdio: ["pipe", "pipe", "pipe", "ipc", 3],
      execArgv: [
        ...options.execArgv,
        ...HEAP_FLAGS,
        ...MODULE_FLAGS,
        "--require",
        join(__dirname, "vitest-worker.js"),
      ],
      env: {
        ...options.env,
        TMPDIR,
        SABOT_LAUNCH: launch.path,
        SABOT_VITEST: JSON.stringify(settings),
      },
    });
  };
  syncBuiltinESMExports();
}

/** @param {Channel} channel @param {string[]} words */
async function start(channel, words) {
  const inVitest = within("vitest", 3, 5);
  const folder = dirname(inVitest.path);
  serveSwitches();
  syncBuiltinESMExports();
  // The tests' temporary folder is emptied after each trial, and Vite keeps its work there.
  process.env.TMPDIR = dirname(launch.path);
  process.env.NODE_ENV ??= "test";
  Object.assign(process.env, { TEST: "true", VITEST: "true" });
  const { createVitest, parseCLI } = await import(pathToFileURL(join(folder, "dist/node.js")).href);
  const { filter, options } = parseCLI(["vitest", ...words]);
  const own = { ...options, run: true, watch: false, reporters: [{}], bail: 0 };
  const vitest = await createVitest("test", own);
  const obstacle = [
    ...vitest.projects,
    { config: { pool: "forks", globalSetup: vitest.config.globalSetup } },
  ]
    .map((/** @type {any} */ each) => findObstacle(each.config))
    .find(Boolean);
  if (obstacle) throw new Obstacle(obstacle);

  /** @type {any[]} */
  const found = await vitest.globTestSpecifications(filter);
  const specifications = found.filter(({ pool }) => pool !== "typescript");
  const units = specifications.map((each) => describe(each, vitest.projects.length > 1));
  const sorted = units.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  if (!units.length) throw new Obstacle("finds no tests");
  const first = units.findIndex(({ id }) => id === (launch.unit ?? sorted[0].id));
  const typeChecks = vitest.projects
    .map((/** @type {any} */ { config }) => config)
    .filter(
      (/** @type {any} */ { typecheck }) => typecheck.enabled && !typecheck.ignoreSourceErrors,
    )
    .filter(() => found.length > specifications.length)
    .map((/** @type {any} */ { root, typecheck }) => ({
      folder: root,
      config: typecheck.tsconfig,
    }));

  const { project, moduleId } = specifications[first];
  Object.assign(project.config, { runner: join(__dirname, "vitest-runner.mjs"), pool: "forks" });
  project.vite.config.server.fs.allow.push(__dirname);
  const paths = units
    .filter(({ kind }) => kind === units[first].kind)
    .map(({ id, path }) => [id, path]);
  const list = join(dirname(launch.path), "units.json");
  fs.writeFileSync(list, JSON.stringify(paths));
  takeOverWorker(
    () => {
      /** @type {Greeting} */
      const greeting = {
        units: sorted,
        isolates: true,
        typeChecks,
        early: probe.lap(0, true).sites,
      };
      channel.send(greeting);
    },
    { list, folder, major: inVitest.major },
  );
  await vitest.runTestSpecifications([project.createSpecification(moduleId, undefined, "forks")]);
  console.error(...vitest.state.getUnhandledErrors());
  process.exit();
}

module.exports = { start };
