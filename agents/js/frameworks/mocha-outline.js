// Numbers the tests of one file, and spares a trial of a few of them the suites of all others.

/** @typedef {{ first: number, end: number, inner: Outline[] }} Outline of a suite's numbers */
/** @typedef {{ tests: any[], suites: any[] }} Members */

const DECLARERS = ["describe", "context", "suite"];

/** @param {Members} suite @returns {Outline} */
function outlineOf({ tests, suites }, first = 0) {
  let end = first + tests.length;
  const inner = suites.map((suite) => {
    const outline = outlineOf(suite, end);
    end = outline.end;
    return outline;
  });
  return { first, end, inner };
}

/** @param {Members} suite @param {Outline | undefined} outline @param {(test: object, number: number) => void} visit */
function eachTest({ tests, suites }, outline, visit) {
  if (!outline) return;
  tests.forEach((test, index) => visit(test, outline.first + index));
  suites.forEach((suite, index) => eachTest(suite, outline.inner[index], visit));
}

/**
 * Call it once the file's globals are in place. A suite with none of the numbers then stays empty.
 * @param {any} root @param {Outline} outline @param {number[]} numbers
 */
function declareOnly(root, outline, numbers) {
  const before = root.suites.length;
  /** @type {Map<object, Outline | undefined>} */
  const outlines = new Map([[root, outline]]);
  /** @type {ProxyHandler<Function>["apply"]} */
  const fill = (body, suite, values) => {
    const { parent } = suite;
    const own = outlines.get(parent)?.inner[parent.suites.length - 1 - (parent.root ? before : 0)];
    outlines.set(suite, own);
    const isWanted = !own || numbers.some((number) => own.first <= number && number < own.end);
    return isWanted ? Reflect.apply(body, suite, values) : undefined;
  };
  /** @type {ProxyHandler<Function>["apply"]} */
  const declare = (create, self, [title, body]) =>
    create.call(self, title, typeof body === "function" ? new Proxy(body, { apply: fill }) : body);
  const globals = /** @type {any} */ (globalThis);
  for (const name of DECLARERS.filter((each) => typeof globals[each] === "function"))
    globals[name] = new Proxy(globals[name], { apply: declare });
}

module.exports = { declareOnly, eachTest, outlineOf };
