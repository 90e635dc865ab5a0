/** The messages between the engine, the conductor and its hosts. docs/agents.md explains them. */

/** One call of a test framework in the project's test command. */
export interface Command {
  framework: string;
  folder: string;
  /** Shell text: variables to set, then Node with the command's own options. */
  node: string;
  /** Shell text. */
  arguments: string;
}

export interface Setup {
  root: string;
  folder: string;
  scratch: string;
  project: string;
  originals: string;
  instrumented: string;
  files: string[];
  first_body: number;
  commands: Command[];
  type_checks: TypeCheck[];
}

export interface TypeCheck {
  folder: string;
  config?: string;
  /** It sees only the files that the tests load. */
  is_lazy?: boolean;
  /** `isolatedModules` in the configuration turns it off. */
  unless_isolated?: boolean;
}

/** What a host is started with. */
export interface Launch {
  setup: Setup;
  framework: string;
  mutant: number;
  /** The unit that it will run first. */
  unit?: string;
}

/** A test file, as one of the framework's projects runs it. */
export interface Unit {
  id: string;
  /** Units of one kind can share a host. */
  kind?: string;
}

export interface Greeting {
  obstacle?: string;
  units: Unit[];
  /** Each unit has a process of its own when the framework runs it. */
  isolates: boolean;
  typeChecks?: TypeCheck[];
  /** Sites that have run before any unit. */
  early?: number[];
}

/** Tests are numbered within their unit, in their own order. */
export interface Choice {
  id: string;
  only?: number[];
  without: number[];
  budgets: Record<number, number>;
}

export interface Order {
  units: Choice[];
  mutant: number;
  budget: number;
  /** How many seconds to wait for what passing tests have left running. */
  patience: number;
  /** After a failure. */
  goesOn?: boolean;
  isSurvey?: boolean;
  isReversed?: boolean;
}

export interface Work {
  sites: number[];
  steps: number;
  seconds: number;
  /** It has listened on a fixed port. */
  shares?: boolean;
}

export interface TestReport extends Work {
  unit: string;
  number: number;
  name: string;
  failed: boolean;
}

export interface Report {
  result: "passed" | "failed" | "cut";
  /** The test that has failed, or was running. */
  culprit?: { unit: string; number: number; name: string };
  /** All that have failed, if the job was to go on. */
  failures: TestReport[];
  /** The sites of the functions that have run. */
  ran: number[];
  /** Why tests have failed without a mutant, for the engine's debug log. */
  log: string;
  seconds: number;
  /** Errors that no test has taken, and timers and handles that outlive the tests. */
  strays: number;
  leftovers: number;
  waited: number;
  /** The host can run nothing else. */
  isSpent: boolean;
  /** The host is fit only for this group from now on. */
  isMarked: boolean;
  survey?: {
    tests: TestReport[];
    shared: Work;
    hasFailedOutsideTests: boolean;
    /** Units whose hooks serve the tests of others. */
    helpers: string[];
    loaded: number[];
    bypassed?: string;
  };
}

/** What a survey has found out, which the engine hands to every worker. */
export interface Findings {
  /** Groups, and sites, that need a new host each time. */
  apart: string[];
  once: number[];
  helpers: string[];
  loaded: number[];
  usual: Record<string, { strays: number; leftovers: number; patience: number }>;
}
