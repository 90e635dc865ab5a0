/** The run, as src/report/html.c writes it. Offsets count units of UTF-16. */
interface Data {
  summary: { estimate?: { population: number; low: number; high: number } };
  /** src/report/highlight.h describes the tokens. */
  files: { path: string; text: string; tokens: number[] }[];
  /** From `status` to `killers`, the numbers are places in `words`. */
  mutants: [
    id: string,
    edits: [file: number, start: number, end: number, replacement: string][],
    status: number,
    reason: number,
    operator: number,
    category: number,
    definition: number,
    killers: number[],
    reach: number,
    rank: number,
    opinion?: Opinion,
  ][];
  /** From a server. One that can start runs gives the `edition` of the page. */
  served?: { scores: Score[]; edition?: number };
  words: string[];
  /** How many tests, and then the first of them. */
  reaches: number[][];
  tests: [name: string, kills: number, reached: number, killsNothing: boolean, leftOut?: string][];
}

interface Score {
  time: number;
  detected: number;
  undetected: number;
  partial: boolean;
}

interface Opinion {
  model: string;
  equivalent: boolean;
  reasoning: string;
}

/** Of a run, as src/server/live.c tells it. */
interface State {
  edition: number;
  running: boolean;
  done: number;
  total: number;
  message: string | null;
  verdicts: [id: string, status: string, reason: string | null, killer: string | null][];
}

interface Edit {
  file: SourceFile;
  start: number;
  end: number;
  replacement: string;
}

interface Mutant extends Edit {
  id: string;
  others: Edit[];
  status: string;
  reason: string;
  operator: string;
  category: string;
  definition: string;
  killers: string[];
  reach?: number[];
  opinion?: Opinion;
  /** Among the undetected, from 1; else 0. */
  rank: number;
  /** What a search looks through. */
  haystack?: string;
}

type Child = Node | string | false | undefined;
