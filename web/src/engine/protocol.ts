/** What the engine is asked and answers. `crates/web` is the other end. */

export type Toml = string | number | boolean | Toml[] | Table;
export interface Table {
  [key: string]: Toml;
}
export type Path = (string | number)[];
export type Edit = { path: Path } & ({ value: Toml | null } | { name: string } | { swap: [number, number] });
export type Files = Record<string, string>;

export interface Parsed {
  text: string;
  document: Table;
  sides: string[];
}

export type Shape =
  | { kind: "int" | "number" | "bool" | "dice" | "text" }
  | { kind: "enum"; options: string[] }
  | { kind: "record"; name: string }
  | { kind: "list" | "bag" | "optional"; item: Shape }
  | { kind: "table"; keys: string[]; item: Shape };

export interface Field {
  key: string;
  doc: string;
  type: Shape;
  isRequired: boolean;
  default: Toml | null;
  least: number | null;
  most: number | null;
}

export interface Word {
  label: string;
  type: string;
  detail: string;
  info: string;
}

export interface Outline {
  rules: {
    doc: string;
    roles: string[];
    params: Field[];
    unit: Field[];
    records: Record<string, Field[]>;
    hasDecisions: boolean;
    words: Word[];
  };
  /** `names` and `stats` are by record, and `stats` then by name. */
  library: { units: Record<string, string>[]; names: Record<string, string[]>; stats: Record<string, Table> };
  /** A scenario with a fault has none. `lists` has the key under which it describes each record. */
  fight: { sides: Whole[][]; measures: string[]; lists: Record<string, string> } | null;
}

/** A unit as it will fight. */
export interface Whole {
  stats: Table;
  leftOut: string[];
}

export interface Listed {
  name: string;
  summary: string;
}

export interface Catalogue {
  examples: (Listed & { text: string; rules: string })[];
  rules: Listed[];
  libraries: Listed[];
}

/** A scenario among some files. */
export interface Found {
  path: string;
  title: string | null;
  text: string;
}

export type Question =
  | { ask: "odds"; path: string; withFights: boolean }
  | { ask: "typical"; path: string }
  | { ask: "replay"; path: string; run: number; wanted?: string }
  | { ask: "compare"; paths: string[] }
  | { ask: "sweep"; path: string; varied: string[] }
  | { ask: "tune"; path: string; varied: string[]; goals: string[]; budgets: string[]; top: number }
  | { ask: "advise"; path: string; name: string; step?: string }
  | {
      ask: "matrix";
      path: string;
      scenario: string;
      rules: string;
      budget?: string;
      columns: string[];
      units?: string;
      against?: string;
    }
  | { ask: "roll"; dice: string[] };

export interface Method {
  seed?: number;
  exact?: boolean;
  runs?: number;
  within?: number;
  best?: string[];
  relay?: { slots: number; answers: Record<number, string>[]; isStopped: boolean };
}

/** A result in the command's own forms. */
export interface Forms {
  json: string;
  html: string;
  csv: string | null;
}

/** Each kind of request, with what it takes and what it gives. */
export interface Requests {
  catalogue: [object, Catalogue];
  builtInRules: [{ name: string }, string];
  scenarios: [{ files: Files; isFolder: boolean }, Found[]];
  needs: [{ files: Files; path: string }, string[]];
  warResult: [{ files: Files; path: string; run: number; seed: number }, string];
  edit: [{ text: string; edits: Edit[] }, Parsed];
  outline: [{ files: Files; path: string; rules: string }, Outline];
  check: [{ files: Files; path: string; rules?: string }, string[]];
  monsters: [{ files: Files; path: string }, Parsed];
  settings: [{ files: Files; path: string; settings: string[] }, Edit[]];
  study: [{ files: Files; question: Question; method: Method }, Forms];
}

export interface Fault {
  message: string;
  hints: string[];
  file?: string | null;
  /** The line and the column from 1, and the length. */
  place?: [number, number, number] | null;
  /** In a TOML file, the way to the value, and what each step is called. */
  path?: Path;
  within?: string[];
}

export interface Progress {
  unit: string;
  done: number;
  total: number | null;
}

export type Order = { request: string } | { job: string; task: string };

export type News =
  | ({ news: "progress" } & Progress)
  | { news: "batch"; batch: number; job: string; tasks: string[] }
  | { news: "task"; batch: number; task: number; answer: string };

export type Reply = News | { news: "done"; text: string; bytes: number } | { news: "died"; why: string };

/** What the engine says is wrong, or why it could not say. */
export class Refusal extends Error {
  constructor(readonly faults: Fault[]) {
    super(faults[0]?.message);
  }
}

export function faultsOf(error: unknown): Fault[] {
  if (error instanceof Refusal) return error.faults;
  return [{ message: error instanceof Error ? error.message : String(error), hints: [] }];
}
