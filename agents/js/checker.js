// Asks the project's own TypeScript whether a mutant has type errors.
const { createRequire } = require("node:module");
const { dirname, join, resolve } = require("node:path");

/** @import { TypeCheck } from "./types" */
/** @import * as TypeScript from "typescript" */

/** @param {string} before @param {string} after @returns {[number, number]} within `after` */
function changedRange(before, after) {
  let start = 0;
  let kept = 0;
  while (start < after.length && before[start] === after[start]) start++;
  const most = Math.min(before.length, after.length) - start;
  while (kept < most && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  return [start, after.length - kept];
}

class Checker {
  /** @type {Map<string, TypeScript.SourceFile | undefined>} */
  #parsed = new Map();
  /** @type {Map<string, number>} errors without a mutant, by file */
  #usual = new Map();
  /** @type {TypeScript.Program | undefined} */
  #latest;
  #check;

  /** @param {TypeCheck} check */
  constructor(check) {
    this.#check = check;
    this.isLazy = check.is_lazy;
  }

  get #require() {
    return createRequire(join(this.#check.folder, "package.json"));
  }

  /** @returns {typeof TypeScript} */
  get #ts() {
    return this.#require("typescript");
  }

  obstacle() {
    try {
      const { version } = this.#require("typescript/package.json");
      return parseInt(version) < 7 ? undefined : `checks types with TypeScript ${version}`;
    } catch {
      return "checks types, and finds no TypeScript";
    }
  }

  /** @type {TypeScript.ParsedCommandLine | undefined} */
  #config;

  #readConfig() {
    const ts = this.#ts;
    const { folder, config } = this.#check;
    const named = config && resolve(folder, config);
    const path = named?.endsWith(".json")
      ? named
      : ts.findConfigFile(named || folder, ts.sys.fileExists);
    const text = path ? ts.readConfigFile(path, ts.sys.readFile).config : {};
    return ts.parseJsonConfigFileContent(text, ts.sys, path ? dirname(path) : folder, {
      noEmit: true,
    });
  }

  /** @param {Map<string, string>} texts */
  #compile(texts) {
    const ts = this.#ts;
    const { fileNames, options } = (this.#config ??= this.#readConfig());
    const host = ts.createCompilerHost(options);
    const { getSourceFile } = host;
    host.getSourceFile = (path, version) => {
      const text = texts.get(path);
      if (text !== undefined) return ts.createSourceFile(path, text, version);
      if (!this.#parsed.has(path)) this.#parsed.set(path, getSourceFile(path, version));
      return this.#parsed.get(path);
    };
    return (this.#latest = ts.createProgram(fileNames, options, host, this.#latest));
  }

  /** @param {TypeScript.Program} program @param {TypeScript.SourceFile} file */
  #countErrors(program, file) {
    const { length } = program.getSyntacticDiagnostics(file);
    return length + program.getSemanticDiagnostics(file).length;
  }

  /** @param {TypeScript.Program} program */
  #ownFiles(program) {
    return program.getSourceFiles().filter(({ fileName }) => !fileName.includes("/node_modules/"));
  }

  /** Whether the edit lies in a function with a stated type, where no other file can see it. @param {TypeScript.SourceFile} file */
  #isHidden(file) {
    const [start, end] = changedRange(this.#parsed.get(file.fileName)?.text ?? "", file.text);
    /** @param {any} node @returns {boolean} */
    const hides = (node) =>
      node.pos <= start &&
      end <= node.end &&
      (Boolean(node.type && node.body && node.body.pos <= start) ||
        Boolean(this.#ts.forEachChild(node, hides)));
    return hides(file);
  }

  /** @param {Map<string, string>} texts by path */
  rejects(texts) {
    this.#config ??= this.#readConfig();
    if (this.#check.unless_isolated && this.#config.options.isolatedModules) return false;
    if (!this.#latest) {
      const plain = this.#compile(new Map());
      for (const file of this.#ownFiles(plain))
        this.#usual.set(file.fileName, this.#countErrors(plain, file));
    }
    if (![...texts.keys()].some((path) => this.#usual.has(path))) return false;
    const program = this.#compile(texts);
    const files = this.#ownFiles(program);
    const edited = files.filter(({ fileName }) => texts.has(fileName));
    const others = edited.every((file) => this.#isHidden(file)) ? [] : files;
    return [...edited, ...others].some(
      (file) => this.#countErrors(program, file) > (this.#usual.get(file.fileName) ?? 0),
    );
  }
}

exports.Checker = Checker;
