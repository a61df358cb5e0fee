/** The odds of the work in hand, kept up to date, and how they differ from a pinned copy. */
import { effect, signal, untracked } from "@preact/signals";

import { ask, retries, type Bench } from "../engine/pool";
import type { Files, Forms, Method, News, Question } from "../engine/protocol";
import { faults, hasBestPlay, parse } from "../fight/current";
import { get, items, textOf } from "../fight/toml";
import { caption } from "../parts/wording";
import { files, opened } from "../work/current";
import { areSame, SCENARIO } from "../work/work";
import { Job } from "./Job";

const PAUSE_MS = 120;
const FIRST_RUNS = 400;
const MORE_RUNS = 10_000;
/** If the first estimate takes longer than this, the second would only delay the last. */
const QUICK_MS = 400;
const PINNED = "pinned/";
/** The keys of a scenario whose changes the engine does not put into words. */
const OTHER_KEYS = ["rules", "library", "seed", "moves", "summons"];

/** Whoever made the last first estimate still has that fight compiled, and no long job gets it ended. */
const estimators: Bench = [];

export const odds = new Job();
export const comparison = new Job();
export const pinned = signal<Files | null>(null);
/** What differs from the pinned copy, and in which files. */
export const differences = signal<{ of: Files; words: string[] } | null>(null);

/** Best play takes seconds to solve or to search well, so a comparison starts with a few fights with a shallow search. */
const HASTY_PLAY: Method = { runs: 30, think: 20 };

/** The engine makes its own estimates of the best play. */
const byDegrees = (): Method[] => (hasBestPlay.peek() ? [{}] : [{ runs: FIRST_RUNS }, { runs: MORE_RUNS }, {}]);

/** Each of `methods` in turn. One with no runs is the command's default, which is exact where that is quick. */
export function workOutOdds(methods: () => Method[], pause = 0): void {
  const now = files.peek();
  odds.start(
    { files: now },
    async (signal, show) => {
      // The methods depend on what the text says. If it has a fault, the question reports that with its place.
      await parse(signal).catch(() => undefined);
      const started = performance.now();
      const hear = (news: News) => {
        if (news.news === "progress") odds.progress.value = news;
        if (news.news === "estimate") show(news.forms);
      };
      for (const method of methods()) {
        if (method.runs === MORE_RUNS && performance.now() - started > QUICK_MS) continue;
        const isFirst = method.runs === FIRST_RUNS;
        const question: Question = isFirst
          ? { ask: "estimate", path: SCENARIO }
          : { ask: "odds", path: SCENARIO, withFights: false };
        show(await ask("study", { files: now, question, method }, signal, hear, isFirst ? estimators : undefined));
      }
    },
    pause,
  );
}

effect(() => void (faults.value = odds.faults.value));

effect(() => {
  void opened.value;
  pinned.value = null;
  untracked(() => odds.clear());
});

effect(() => {
  void [opened.value, retries.value];
  if (files.value) untracked(() => workOutOdds(byDegrees, PAUSE_MS));
});

async function compare(old: Files, now: Files, signal: AbortSignal, show: (forms: Forms) => void): Promise<void> {
  const both = { ...now, ...Object.fromEntries(Object.entries(old).map(([path, text]) => [PINNED + path, text])) };
  const titled = async (path: string, value: string) => {
    const { text, document } = await ask(
      "edit",
      { text: both[path] ?? "", edits: [{ path: ["title"], value }] },
      signal,
    );
    both[path] = text;
    return document;
  };
  const documents = [await titled(PINNED + SCENARIO, "As pinned"), await titled(SCENARIO, "Now")];
  const words = await ask("differences", { files: both, old: PINNED + SCENARIO, new: SCENARIO }, signal);
  for (const key of OTHER_KEYS) {
    const [was, is] = documents.map((document) => get(document, key));
    if (JSON.stringify(was) !== JSON.stringify(is))
      words.push(textOf(was) && textOf(is) ? `${caption(key)}: ${textOf(was)} to ${textOf(is)}` : `${key} changed`);
  }
  const others = Object.keys(old).filter((path) => path !== SCENARIO && path in now && old[path] !== now[path]);
  differences.value = { of: now, words: [...words, ...others.map((path) => `${path} changed`)] };
  const question: Question = { ask: "compare", paths: [PINNED + SCENARIO, SCENARIO] };
  const eitherPlaysBest = documents.some((document) => items(get(document, "best")).length > 0);
  for (const method of [eitherPlaysBest ? HASTY_PLAY : { runs: 5 * FIRST_RUNS }, {}])
    show(await ask("study", { files: both, question, method }, signal));
}

effect(() => {
  const [old, now] = [pinned.value, files.value];
  void retries.value;
  untracked(() => {
    if (old && now && !areSame(old, now))
      return comparison.start({ files: now }, (signal, show) => compare(old, now, signal, show), PAUSE_MS);
    differences.value = null;
    comparison.clear();
  });
});
