// What Node is started with, where it runs tests.

// Each job makes much garbage, and the other cores have workers of their own.
const HEAP_FLAGS = ["--min-semi-space-size=16", "--single-threaded-gc"];
const MODULE_FLAGS = ["--experimental-vm-modules", "--experimental-import-meta-resolve"];

module.exports = { HEAP_FLAGS, MODULE_FLAGS };
