// A plugin for the plain test command, which passes over the tests whose titles match a pattern.
const pattern = new RegExp(String(process.env.SABOT_WANTED));

/** @param {any} suite */
function prune(suite) {
  suite.tests = suite.tests.filter((/** @type {any} */ test) => pattern.test(test.fullTitle()));
  suite.suites.forEach(prune);
}

exports.mochaHooks = {
  /** @this {any} */
  beforeAll() {
    prune(this.test.parent);
  },
};
