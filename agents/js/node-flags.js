// What Node is started with, where it runs tests.

// Each job makes much garbage, and the other cores have workers of their own.
const HEAP_FLAGS = ["--min-semi-space-size=16", "--single-threaded-gc"];
const MODULE_FLAGS = ["--experimental-vm-modules", "--experimental-import-meta-resolve"];
// Each job loads its code anew, which undoes most of the optimizer's work. It gets the hottest only.
const OPTIMIZER_FLAG =
  parseInt(process.versions.node) > 20
    ? "--invocation-count-for-turbofan=30000"
    : "--interrupt-budget=675840";

module.exports = { HEAP_FLAGS, MODULE_FLAGS, OPTIMIZER_FLAG };
