// node:test. Each job is one test of the real runner, with a file's tests for its subtests.
const { spawnSync } = require("node:child_process");
const { createHash } = require("node:crypto");
const { existsSync, readFileSync } = require("node:fs");
const { join, resolve } = require("node:path");
const nodeTest = require("node:test");
const { pathToFileURL } = require("node:url");
const { parseArgs } = require("node:util");

const { setup } = require("../host/launch");
const { Modules } = require("../host/modules");
const { Obstacle, unitOf } = require("../host/project");
const { serve } = require("../host/serve");
const { Registry } = require("./node-registry");
const { listen } = require("./node-reporter");

/** @import { Channel } from "../channel" */
/** @import { Job } from "../host/job" */

const TEXT = /** @type {const} */ ({ type: "string", multiple: true });
const FLAG = /** @type {const} */ ({ type: "boolean" });
const OPTIONS = {
  ...{ test: FLAG, "test-force-exit": FLAG, "test-concurrency": TEXT },
  ...{ "test-reporter": TEXT, "test-reporter-destination": TEXT },
  ...{ "no-warnings": FLAG, "enable-source-maps": FLAG, "experimental-strip-types": FLAG },
  ...{ import: TEXT, require: { ...TEXT, short: "r" } },
};
/** The file of the running job. */
let current = { id: "", path: "" };

/** @param {string[]} words */
function readOptions(words) {
  const { values } = parseArgs({ args: words, options: OPTIONS, strict: false });
  const unknown = Object.keys(values).find((name) => !(name in OPTIONS));
  if (unknown) throw new Obstacle(`has the option --${unknown}`);
  const named = [values.require ?? [], values.import ?? []].flat().map(String);
  return {
    preloads: named.filter((name) => name.startsWith(".")),
    packages: named.filter((name) => !name.startsWith(".")),
    endsItsProcess: Boolean(values["test-force-exit"]),
  };
}

/** Node finds the files, and each of its children only says which it has. @param {string[]} words */
function findFiles(words) {
  const hash = createHash("sha256").update([process.cwd(), ...words].join("\0"));
  const list = join(setup.scratch, hash.digest("hex"));
  const flags = ["--require", join(__dirname, "node-lister.js"), ...words];
  if (!existsSync(list))
    spawnSync(process.execPath, flags, { env: { ...process.env, SABOT_LIST: list } });
  return readFileSync(list, { encoding: "utf8", flag: "a+" }).split("\0").filter(Boolean).sort();
}

/** @param {Modules} modules @param {string[]} preloads @param {Job} job */
async function run(modules, preloads, job) {
  const [{ id }] = job.order.units;
  const path = join(setup.root, id);
  current = { id, path };
  /** @type {Registry | undefined} */
  let registry;
  process.argv.splice(1, Infinity, path);
  const ending = listen((name, cause) => registry?.noteFailure(name, cause));
  nodeTest.test(id, async () => {
    registry = new Registry(job, id);
    modules.replaced.set("node:test", registry.facade);
    const here = pathToFileURL(resolve("package.json")).href;
    for (const name of preloads) await modules.import(modules.resolve(name, here));
    await modules.load(path);
    await registry.settle();
    job.end();
  });
  const failure = await ending;
  if (failure && !job.hasFailed) job.fail(undefined, failure);
  nodeTest.mock.reset();
  job.spendsHost = !modules.forget();
}

/** Snapshots are found by these two, which would tell of the job's own test and of the host.
 * @param {object} context of any test */
function hideJob(context) {
  const kind = Object.getPrototypeOf(context);
  const fullName = Object.getOwnPropertyDescriptor(kind, "fullName")?.get;
  if (!fullName) return;
  Object.defineProperties(kind, {
    filePath: { get: () => current.path },
    fullName: {
      get() {
        return fullName.call(this).replace(`${current.id} > `, "");
      },
    },
  });
}

/** @param {Channel} channel @param {string[]} words */
async function start(channel, words) {
  const { preloads, packages, endsItsProcess } = readOptions(words);
  const units = findFiles(words).map((path) => ({ id: unitOf(path) }));
  const modules = await Modules.start(/^$/);
  await modules.useLoaders(packages, []);
  // The runner sets itself up with its first test, and that must not be undone after a job.
  const hasStarted = listen(() => {});
  nodeTest.test(hideJob);
  await hasStarted;
  modules.commonJs.keepLoaded();
  channel.send({ units, isolates: true });
  await serve(channel, { run: (job) => run(modules, preloads, job), endsItsProcess });
}

module.exports = { start };
