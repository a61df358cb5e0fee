/** The odds of the work in hand, kept up to date, and how they differ from a pinned copy. */
import { computed, effect, signal, untracked } from "@preact/signals";

import { ask } from "../engine/pool";
import type { Files, Method, Question, Table } from "../engine/protocol";
import { faults, parsed } from "../fight/current";
import { files, opened, work } from "../work/current";
import { SCENARIO } from "../work/work";
import { Job } from "./Job";

const PAUSE_MS = 120;
const FIRST_RUNS = 400;
const MORE_RUNS = 10_000;
/** If the first estimate takes longer than this, the second would only delay the last. */
const QUICK_MS = 400;
const PINNED = "pinned/";

export const odds = new Job();
export const change = new Job();
export const pinned = signal<{ files: Files; document?: Table } | null>(null);

const seed = computed(() => work.value?.seed);
/** As text, so that it counts as changed only when it has. */
const best = computed(() =>
  JSON.stringify(work.value?.best.filter((side) => parsed.value?.sides.includes(side) ?? true) ?? []),
);
export const method = computed((): Method => ({ seed: seed.value, best: JSON.parse(best.value) as string[] }));

/** Each of `methods` in turn. One with no runs is the command's default, which is exact where that is quick. */
export function workOutOdds(methods: Method[], pause = 0): void {
  const [now, usual] = [files.peek() ?? {}, method.peek()];
  odds.start(async (signal, show) => {
    const started = performance.now();
    for (const next of methods) {
      if (next.runs === MORE_RUNS && performance.now() - started > QUICK_MS) continue;
      const question = { ask: "odds", path: SCENARIO, withFights: false } as const;
      show(
        await ask(
          "study",
          { files: now, question, method: { ...usual, ...next } },
          signal,
          (news) => news.news === "progress" && (odds.progress.value = news),
        ),
      );
    }
  }, pause);
}

effect(() => void (faults.value = odds.faults.value));

effect(() => {
  void opened.value;
  pinned.value = null;
  untracked(() => odds.clear());
});

effect(() => {
  void opened.value;
  // A side that plays best must be solved or trained before even one run.
  const methods = method.value.best?.length ? [{}] : [{ runs: FIRST_RUNS }, { runs: MORE_RUNS }, {}];
  if (files.value) untracked(() => workOutOdds(methods, odds.forms.value ? PAUSE_MS : 0));
});

effect(() => {
  const [old, now, usual] = [pinned.value?.files, files.value, method.value];
  if (!old || !now || old === now) return untracked(() => change.clear());
  const both = { ...now, ...Object.fromEntries(Object.entries(old).map(([path, text]) => [PINNED + path, text])) };
  const question: Question = { ask: "compare", paths: [PINNED + SCENARIO, SCENARIO] };
  untracked(() =>
    change.start(async (signal, show) => {
      for (const [path, value] of Object.entries({ [PINNED + SCENARIO]: "As pinned", [SCENARIO]: "Now" })) {
        both[path] = (await ask("edit", { text: both[path] ?? "", edits: [{ path: ["title"], value }] }, signal)).text;
      }
      for (const next of usual.best?.length ? [{}] : [{ runs: 5 * FIRST_RUNS }, {}]) {
        show(await ask("study", { files: both, question, method: { ...usual, ...next } }, signal));
      }
    }, PAUSE_MS),
  );
});
