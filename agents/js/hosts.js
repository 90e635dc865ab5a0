// The processes in which a framework stays loaded, as the conductor sees them.
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { mkdtempSync, rmSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { createInterface } = require("node:readline");

const { HEAP_FLAGS, MODULE_FLAGS } = require("./node-flags");

/** @import { Command, Greeting, Order, Report, Setup } from "./types" */

const MOST_HOSTS = 3;
/** @type {Record<string, string>} for Node; $0 is the host's script */
const FLAGS = {
  mocha: MODULE_FLAGS.join(" "),
  node: `${MODULE_FLAGS.join(" ")} --test-reporter="\${0%/*}/../frameworks/node-reporter.js"`,
};

class Host {
  isUsed = false;
  #hasEnded = false;
  /** @type {unknown[]} */
  #unread = [];
  /** @type {((message: unknown) => void) | undefined} */
  #receiver;

  /** @param {Setup} setup @param {Command} command @param {number} mutant @param {string} [unit] */
  constructor(setup, command, mutant, unit) {
    this.folder = mkdtempSync(join(setup.scratch, "host-"));
    const launch = join(this.folder, "launch.json");
    writeFileSync(launch, JSON.stringify({ setup, framework: command.framework, mutant, unit }));
    const flags = FLAGS[command.framework] ?? "";
    const script = `${command.node} ${HEAP_FLAGS.join(" ")} ${flags} "$0" ${command.arguments}`;
    this.child = spawn("/bin/sh", ["-c", script, join(__dirname, "host/main.js")], {
      cwd: command.folder,
      env: { ...process.env, SABOT_LAUNCH: launch },
      stdio: ["ignore", "inherit", "inherit", "pipe"],
      detached: true,
    });
    this.socket = /** @type {import("node:net").Socket} */ (this.child.stdio[3]);
    this.socket.on("error", () => this.socket.destroy());
    createInterface({ input: this.socket }).on("line", (line) => this.#deliver(JSON.parse(line)));
    this.ended = once(this.child, "exit").then(() => {
      this.#killGroup();
      this.#hasEnded = true;
      this.#deliver(undefined);
    });
  }

  /** @param {unknown} message */
  #deliver(message) {
    if (this.#receiver) this.#receiver(message);
    else this.#unread.push(message);
    this.#receiver = undefined;
  }

  #killGroup() {
    try {
      process.kill(-Number(this.child.pid), "SIGKILL");
    } catch {
      // Nothing of it was left.
    }
  }

  /** Undefined if the host has ended. @returns {any} */
  receive() {
    if (this.#unread.length || this.#hasEnded) return this.#unread.shift();
    return new Promise((resolve) => (this.#receiver = resolve));
  }

  async end() {
    this.#killGroup();
    await this.ended;
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

class Hosts {
  /** @type {Map<string, Host>} by command and kind or by group, the one used longest ago first */
  #running = new Map();

  /** @param {Setup} setup */
  constructor(setup) {
    this.setup = setup;
  }

  /** @param {number} command @returns {Promise<Greeting | undefined>} */
  async greet(command) {
    const host = new Host(this.setup, this.setup.commands[command], 0);
    const greeting = await host.receive();
    await this.#keep(`${command} ${greeting?.units[0]?.kind}`, host);
    return greeting;
  }

  /** @param {string} key @param {Host} host */
  async #keep(key, host) {
    this.#running.delete(key);
    this.#running.set(key, host);
    if (this.#running.size > MOST_HOSTS) await this.#dismiss([...this.#running.keys()][0]);
  }

  /** @param {string} key */
  async #dismiss(key) {
    await this.#running.get(key)?.end();
    this.#running.delete(key);
  }

  /**
   * @param {{ name: string, command: number, kind?: string }} group
   * @param {Order} order
   * @param {boolean} isApart in a host that has the mutant from its start, and runs nothing else
   * @param {(pid?: number) => void} onStart
   * @returns {Promise<(Report & { wasUsed: boolean }) | undefined>} undefined if the host has died
   */
  async run({ name, command, kind }, order, isApart, onStart) {
    const key = this.#running.has(name) ? name : `${command} ${kind}`;
    if (isApart) await this.#dismiss(key);
    const known = this.#running.get(key);
    const early = isApart ? order.mutant : 0;
    const host =
      known ?? new Host(this.setup, this.setup.commands[command], early, order.units[0].id);
    await this.#keep(key, host);
    onStart(host.child.pid);
    host.socket.write(`${JSON.stringify(order)}\n`);
    const report = (known || (await host.receive())) && (await host.receive());
    if (report?.log) process.stderr.write(report.log);
    const wasUsed = host.isUsed;
    host.isUsed = true;
    if (!report?.result || report.isSpent || isApart) await this.#dismiss(key);
    else if (report.isMarked && this.#running.delete(key)) this.#running.set(name, host);
    return report?.result && { ...report, wasUsed };
  }
}

exports.Hosts = Hosts;
