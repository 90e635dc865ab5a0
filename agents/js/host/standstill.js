// A mutant that drops a callback leaves its test waiting for the framework's timeout, for seconds.
// Where nothing can happen in that time, the timeout comes at once. So it does in surveys and
// controls, which would show a test that waits for something that cannot be seen from here.
const { readFileSync, readdirSync } = require("node:fs");

const { clearInterval, clearTimeout, setImmediate, setInterval } = globalThis;
const { eventLoopUtilization } = performance;
const { report } = /** @type {any} */ (process);
const activeRequests = /** @type {any} */ (process)._getActiveRequests.bind(process);

// Longer than the kernel holds data back on a connection within the machine.
const QUIET_MILLISECONDS = 250;
const BUSY_MILLISECONDS = 2;
const SLACK_MILLISECONDS = 5;
const LOOPS_OWN = ["check", "idle", "prepare", "loop", "timer"];

/** @returns {{ handles: any[], addons: number, workers: number }} */
function describeProcess() {
  const { excludeNetwork } = report;
  // Or it would look up the name of each peer.
  report.excludeNetwork = true;
  const { libuv, workers, sharedObjects } = report.getReport();
  report.excludeNetwork = excludeNetwork;
  return {
    handles: libuv,
    addons: sharedObjects.filter((/** @type {string} */ path) => path.endsWith(".node")).length,
    workers: workers.length,
  };
}

/** Node's pool compresses and hashes on threads of its own. Only Linux says whether they rest. */
function isAloneAndAsleep() {
  const isIdle = (/** @type {string} */ id) =>
    !readFileSync(`/proc/self/task/${id}/children`).length &&
    (Number(id) === process.pid || readFileSync(`/proc/self/task/${id}/stat`).includes(") S "));
  try {
    return readdirSync("/proc/self/task").every(isIdle);
  } catch {
    return false;
  }
}

/** Whether it listens, or has its other end in this process too. @param {any} socket @param {any[]} handles */
function isInternal({ type, localEndpoint: here, remoteEndpoint: there, writeQueueSize }, handles) {
  const isPeer = (/** @type {any} */ { localEndpoint, remoteEndpoint }) =>
    localEndpoint?.port === there.port && remoteEndpoint?.port === here.port;
  return type === "tcp" && !writeQueueSize && (there ? handles.some(isPeer) : true);
}

class Standstill {
  #atStart = describeProcess();
  /** @type {any} */
  #watch;
  #active = 0;
  #findTimeout;

  /** @param {() => any} findTimeout */
  constructor(findTimeout) {
    this.#findTimeout = findTimeout;
  }

  watch() {
    this.#active = eventLoopUtilization().active;
    this.#watch = setInterval(() => this.#onTick(), QUIET_MILLISECONDS).unref();
  }

  stop() {
    clearInterval(this.#watch);
    this.#watch = undefined;
  }

  #onTick() {
    const before = this.#active;
    this.#active = eventLoopUtilization().active;
    if (this.#active - before > BUSY_MILLISECONDS || !isAloneAndAsleep()) return;
    const watch = this.#watch;
    const now = watch.refresh()._idleStart;
    clearInterval(watch);
    // By then Node has taken in what was on its way, and has set its clock for the next timer.
    setImmediate(() => {
      if (watch !== this.#watch) return;
      const timeout = this.#findCertainTimeout(now);
      const expire = timeout?._onTimeout;
      this.watch();
      clearTimeout(timeout);
      expire?.();
    });
  }

  /** @param {number} now by the clock of Node's timers */
  #findCertainTimeout(now) {
    const timeout = this.#findTimeout();
    if (!timeout?._onTimeout || activeRequests().length) return undefined;
    const left = timeout._idleStart + timeout._idleTimeout - now;
    const { handles, addons, workers } = describeProcess();
    // The first is the clock for all of JavaScript's timers. The others are the garbage collector's.
    const clock = handles.find(({ type }) => type === "timer");
    if (clock.firesInMsFromNow < left - SLACK_MILLISECONDS) return undefined;
    const isHarmless = (/** @type {any} */ handle) =>
      !handle.is_active ||
      LOOPS_OWN.includes(handle.type) ||
      isInternal(handle, handles) ||
      this.#atStart.handles.some(({ address }) => address === handle.address);
    const isAlone = !workers && addons === this.#atStart.addons && isAloneAndAsleep();
    return isAlone && handles.every(isHarmless) ? timeout : undefined;
  }
}

exports.Standstill = Standstill;
