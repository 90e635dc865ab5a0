// Lines of JSON on an inherited socket. It blocks, so nothing else runs while a process waits.
const { readSync, writeSync } = require("node:fs");

const { parse, stringify } = JSON;
const { reallyExit } = /** @type {any} */ (process);
const NEWLINE = 10;

class Channel {
  #descriptor;
  #unread = Buffer.alloc(0);
  #buffer = Buffer.alloc(1 << 16);

  /** @param {number} descriptor */
  constructor(descriptor) {
    this.#descriptor = descriptor;
  }

  /** @param {object[]} messages */
  send(...messages) {
    const line = Buffer.from(messages.map((message) => `${stringify(message)}\n`).join(""));
    for (let done = 0; done < line.length;) done += writeSync(this.#descriptor, line, done);
  }

  /** Ends the process if the other side has gone. @returns {any} */
  receive() {
    let end;
    while ((end = this.#unread.indexOf(NEWLINE)) < 0) {
      const count = readSync(this.#descriptor, this.#buffer);
      if (count === 0) reallyExit.call(process, 0);
      this.#unread = Buffer.concat([this.#unread, this.#buffer.subarray(0, count)]);
    }
    const line = this.#unread.toString("utf8", 0, end);
    this.#unread = this.#unread.subarray(end + 1);
    return parse(line);
  }
}

exports.Channel = Channel;
