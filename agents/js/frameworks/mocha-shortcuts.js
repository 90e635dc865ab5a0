// mocha spends several times as long on a quick test as the test does. No test can see these savings.
const { setImmediate } = globalThis;
const { defineProperty } = Object;
const activeResources = process.getActiveResourcesInfo.bind(process);
const MOST_SKIPPED_TURNS = 50;

/** Two accessors of its own make each test and suite a slow object for V8. @param {(name: string) => any} internal */
function loadWithPlainIds(internal) {
  const utils = internal("utils");
  const key = utils.constants.MOCHA_ID_PROP_NAME;
  let usual = defineProperty;
  /** mocha's next step after assignNewMochaID(). @type {any} */
  const defineId = (/** @type {any} */ owner, /** @type {any} */ name, /** @type {any} */ how) => {
    Object.defineProperty = usual;
    return name === "id" && key in owner ? (owner.id = owner[key]) : usual(owner, name, how);
  };
  utils.assignNewMochaID = (/** @type {any} */ owner) => {
    owner[key] = utils.uniqueID();
    if (Object.defineProperty !== defineId) usual = Object.defineProperty;
    Object.defineProperty = defineId;
    return owner;
  };
  return internal("mocha");
}

/** mocha yields for each kind of hook in each suite. Only a turn with work to do counts. @param {any} Mocha */
function skipIdleTurns({ Runnable, Runner }) {
  let usual = 0;
  let skippable = 0;
  const { run } = Runnable.prototype;
  Runnable.prototype.run = function (/** @type {Function} */ done) {
    skippable = 0;
    return run.call(this, done);
  };
  Runner.immediately = (/** @type {() => void} */ next) => {
    if (skippable-- > 0) return next();
    setImmediate(() => {
      skippable = activeResources().length > usual ? 0 : MOST_SKIPPED_TURNS;
      next();
    });
  };
  return () => {
    skippable = 0;
    usual = activeResources().length;
  };
}

/** Without a pattern, each title would still be put together once for every suite around it. @param {any} Mocha */
function skipTitles({ Runnable, Runner, Suite }) {
  const { grepTotal } = Runner.prototype;
  Runner.prototype.grepTotal = function (/** @type {any} */ suite) {
    return this._grep === this._defaultGrep ? suite.total() : grepTotal.call(this, suite);
  };
  Runnable.prototype.fullTitle = Suite.prototype.fullTitle = function () {
    const outer = this.parent?.fullTitle();
    return this.root ? "" : this.parent?.root ? this.title : `${outer} ${this.title}`;
  };
}

/** Call `beginJob` before each loading of tests. @param {(name: string) => any} internal */
function loadMocha(internal) {
  const Mocha = loadWithPlainIds(internal);
  skipTitles(Mocha);
  return { Mocha, beginJob: skipIdleTurns(Mocha) };
}

module.exports = { loadMocha };
