// What tests leave running, and the errors that none of them takes.
const { AsyncLocalStorage } = require("node:async_hooks");
const { Server, Socket } = require("node:net");
const { setImmediate: nextTurn, setTimeout: sleep } = require("node:timers/promises");

const now = performance.now.bind(performance);
const { clearTimeout } = globalThis;
const activeResources = process.getActiveResourcesInfo.bind(process);
const activeHandles = /** @type {any} */ (process)._getActiveHandles.bind(process);
// What a test has closed may take this long to go.
const CLOSING_MILLISECONDS = 50;

class LooseEnds {
  /** @type {any[]} */
  #timers = [];
  /** @type {Set<AsyncLocalStorage<unknown>>} */
  #storages = new Set();
  strays = 0;
  /** Servers that have let the system choose their port, and the ports that they have told. */
  #choosers = new WeakSet();
  #toldPorts = new Set();
  #onFixedPort = () => {};
  #usual = 0;
  #ownHandles = new Set(activeHandles());
  #countsTimers;

  /** @param {boolean} countsTimers false where the framework has timers of its own, and ends its process anyway */
  constructor(countsTimers) {
    this.#countsTimers = countsTimers;
    for (const name of /** @type {const} */ (["setTimeout", "setInterval"])) {
      /** @type {any} */ (globalThis)[name] = new Proxy(globalThis[name], {
        apply: (start, self, values) => {
          const timer = Reflect.apply(start, self, values);
          this.#timers.push(timer);
          return timer;
        },
      });
    }
    for (const name of /** @type {const} */ (["run", "enterWith"])) {
      const methods = /** @type {any} */ (AsyncLocalStorage.prototype);
      methods[name] = new Proxy(methods[name], {
        apply: (enter, self, values) => {
          this.#storages.add(self);
          return Reflect.apply(enter, self, values);
        },
      });
    }
    process.emit = new Proxy(process.emit, {
      apply: (emit, self, values) => {
        const isStray = values[0] === "uncaughtException" || values[0] === "unhandledRejection";
        if (isStray) this.strays++;
        return Reflect.apply(emit, self, values) || isStray;
      },
    });
    Server.prototype.listen = new Proxy(Server.prototype.listen, {
      apply: (listen, self, values) => {
        const port = Number(values[0]?.port ?? values[0]);
        if (!port) this.#choosers.add(self);
        else if (!this.#toldPorts.has(port)) this.#onFixedPort();
        return Reflect.apply(listen, self, values);
      },
    });
    Server.prototype.address = new Proxy(Server.prototype.address, {
      apply: (ask, self, values) => {
        const address = Reflect.apply(ask, self, values);
        if (this.#choosers.has(self)) this.#toldPorts.add(address?.port);
        return address;
      },
    });
  }

  #countHandles() {
    return activeResources().filter(
      (kind) => kind !== "Immediate" && (this.#countsTimers || kind !== "Timeout"),
    ).length;
  }

  /** @param {() => void} onFixedPort */
  begin(onFixedPort) {
    this.strays = 0;
    this.#toldPorts.clear();
    this.#onFixedPort = onFixedPort;
    this.#usual = this.#countHandles();
  }

  runningTimers() {
    return (this.#timers = this.#timers.filter((timer) => timer.hasRef && !timer._destroyed));
  }

  /** A process would wait for its timers and handles, and their code can still fail. @param {number} seconds */
  async wait(seconds) {
    const start = now();
    const isBusy = () => this.#countsTimers && this.#countHandles() > this.#usual;
    while (now() - start < 1000 * seconds && isBusy()) await sleep(1);
    return (now() - start) / 1000;
  }

  /** Returns how many handles stay open. */
  async #awaitClosing() {
    const count = () => Math.max(this.#countHandles() - this.#usual, 0);
    for (let waited = 0; count() && waited < CLOSING_MILLISECONDS; waited++) await sleep(1);
    return count();
  }

  #stopTimers() {
    const running = this.runningTimers().splice(0);
    const count = this.#countsTimers ? running.filter((timer) => timer.hasRef()).length : 0;
    running.forEach((timer) => clearTimeout(timer));
    return count;
  }

  #closeConnections() {
    const streams = [process.stdout, process.stderr];
    for (const handle of activeHandles()) {
      if (this.#ownHandles.has(handle) || streams.includes(handle)) continue;
      if (handle instanceof Server) handle.close();
      else if (handle instanceof Socket) handle.destroy();
    }
  }

  /** Or each promise of each later job would carry them all along. */
  #disableStorages() {
    for (const storage of this.#storages) if (storage.getStore() === undefined) storage.disable();
    this.#storages.clear();
  }

  /** What the tests have left behind. Their timers are stopped. @param {boolean} hasFailed */
  async count(hasFailed) {
    // A rejection is reported only once the current turn is over.
    await nextTurn();
    const leftovers = this.#stopTimers() + (hasFailed ? 0 : await this.#awaitClosing());
    return { strays: this.strays + (process.exitCode ? 1 : 0), leftovers };
  }

  /** False if something is left that only the end of the process would stop. */
  async close() {
    this.#disableStorages();
    if (this.#countHandles() <= this.#usual) return true;
    this.#closeConnections();
    const left = await this.#awaitClosing();
    this.#stopTimers();
    return left === 0;
  }
}

exports.LooseEnds = LooseEnds;
