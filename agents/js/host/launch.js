// What this host was started with. The tests see none of it.
const { readFileSync } = require("node:fs");

const OWN_FLAG = /^--experimental-(vm-modules|import-meta-resolve)$|\/frameworks\/|^--require$/;

/** @type {import("../types").Launch & { path: string }} */
const launch = {
  ...JSON.parse(readFileSync(String(process.env.SABOT_LAUNCH), "utf8")),
  path: process.env.SABOT_LAUNCH,
};
delete process.env.SABOT_LAUNCH;
// A test's own forks would get these.
process.execArgv =
  launch.framework === "jest"
    ? process.execArgv
    : process.execArgv.filter((flag) => !OWN_FLAG.test(flag));

module.exports = launch;
