// What this host was started with. The tests see none of it.
const { readFileSync } = require("node:fs");
const { setFlagsFromString } = require("node:v8");

const { HEAP_FLAGS, MODULE_FLAGS, OPTIMIZER_FLAG } = require("../node-flags");

/** @type {import("../types").Launch & { path: string }} */
const launch = {
  ...JSON.parse(readFileSync(String(process.env.SABOT_LAUNCH), "utf8")),
  path: process.env.SABOT_LAUNCH,
};
delete process.env.SABOT_LAUNCH;
setFlagsFromString(OPTIMIZER_FLAG);
// A test's own forks would get these.
const own = [...HEAP_FLAGS, ...(launch.framework === "jest" ? [] : [...MODULE_FLAGS, "--require"])];
process.execArgv = process.execArgv.filter(
  (flag) => !own.includes(flag) && !flag.includes("/agents/js/"),
);

module.exports = launch;
