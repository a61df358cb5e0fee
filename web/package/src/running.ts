/** Asks a question, and gives its result. */
import { ask } from "./engine/pool.js";
import type { Files, Forms, Method, News, Question } from "./engine/protocol.js";
import { Study } from "./engine/study.js";
import { assignments, value, type Assignments } from "./writing.js";

export interface Progress {
  /** What is being counted, such as fights. */
  unit: string;
  done: number;
  total: number | null;
}

/** What every question takes. */
export interface Options {
  /** Changes for this call alone: `{ "Pirate.count": 12, "heroes.*.health": "+10%" }`. */
  set?: Assignments;
  /** Solves the fight. With no method, odds are exact where that is quick. */
  exact?: boolean;
  /** Samples this many fights. */
  runs?: number;
  /** Samples until each chance is known to within this, such as 0.001. */
  within?: number;
  /** By default the scenario's, or else 1. */
  seed?: number;
  /** Cuts a fight off after this many passes of the rules' loops. */
  maxSteps?: number;
  /** The sides that make their decisions as well as they can. */
  best?: string | readonly string[];
  /** The measure that the first of those plays for, or against. */
  maximise?: string;
  minimise?: string;
  /** Searches for the best play, with this many playouts for each decision. */
  think?: number;
  /** Cancels the question, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** The command's JSON. Its other forms are no part of that data, so `JSON.stringify` leaves them out. */
export type Result<Data> = Data & {
  format: number;
  /** A page with charts, which needs no other file. */
  readonly html: string;
  /** Tidy CSV, for a result that is a table. */
  readonly csv: string | null;
};

const COUNTS = ["runs", "seed", "maxSteps", "think"] as const;
const KEYS = [...COUNTS, "set", "exact", "within", "best", "maximise", "minimise", "signal", "onProgress"];

export function whole(name: string, given: number): number {
  if (!Number.isSafeInteger(given) || given < 0) throw new TypeError(`${name} must be a whole number, not ${given}`);
  return given;
}

/** A misspelt option would give the answer to another question, so it is refused. */
export function methodOf(options: Options, settings: readonly string[]): Method {
  const unknown = Object.keys(options).find((key) => !KEYS.includes(key));
  if (unknown !== undefined) throw new TypeError(`this question has no option "${unknown}"`);
  const { set, exact = false, runs, within, seed, maxSteps, best = [], maximise, minimise, think } = options;
  COUNTS.forEach((key) => whole(key, options[key] ?? 0));
  if (within !== undefined && !Number.isFinite(within)) throw new TypeError("within must be a number, such as 0.001");
  if ([exact, runs !== undefined, within !== undefined].filter(Boolean).length > 1)
    throw new TypeError("give only one of exact, runs and within");
  const all = [...settings, ...assignments(set, value)];
  return { settings: all, exact, runs, within, seed, maxSteps, best: [best].flat(), maximise, minimise, think };
}

export function resultOf<Data>({ json, html, csv }: Forms): Result<Data> {
  return Object.defineProperties(JSON.parse(json) as Result<Data>, { html: { value: html }, csv: { value: csv } });
}

/** A study is shared among several workers. Any other question takes one, and reports each fight's progress. */
export async function work(files: Files, question: Question, method: Method, options: Options): Promise<Forms> {
  const { signal = new AbortController().signal, onProgress = () => undefined } = options;
  const report = ({ unit, done, total }: Progress) => onProgress({ unit, done, total });
  const asked = { files, question, method };
  if (!["odds", "replay", "roll"].includes(question.ask)) return new Study(asked, report).run(signal);
  return ask("study", asked, signal, (news: News) => news.news === "progress" && report(news));
}
