/** The scenario in hand, as its forms need it. The engine reads and changes its text. */
import { computed, effect, signal } from "@preact/signals";

import { ask, retries } from "../engine/pool";
import { faultsOf, inWords } from "../engine/protocol";
import type {
  Catalogue,
  Edit,
  Fault,
  Field,
  Files,
  Outline,
  Parsed,
  Path,
  Table,
  Toml,
  Whole,
} from "../engine/protocol";
import { labels } from "../parts/wording";
import { change, files, opened, scenario, work, type NewName } from "../work/current";
import { complain } from "../work/notice";
import { areSame, SCENARIO } from "../work/work";
import type { Update } from "./amendment";
import { titleOf } from "./title";
import { folded, get, isTable, items, textOf, valueAt } from "./toml";

const PAUSE_MS = 150;
export const TOO_LATE = "The fight had just changed, so that was not done.";

export const catalogue = signal<Catalogue | null>(null);
export const parsed = signal<Parsed | null>(null);
/** It lags a moment behind the text, and outlasts rules that are half typed. */
export const outline = signal<Outline | null>(null);
/** Why there can be no forms, if there cannot. */
export const unreadable = signal<Fault[]>([]);
/** What keeps the fight from being fought. */
export const faults = signal<Fault[]>([]);
export const rulesName = computed(() => textOf(get(parsed.value?.document, "rules")));

export const unitForms = computed(() => outline.value?.rules.presentation.forms ?? []);

effect(() => void (labels.value = outline.value?.rules.presentation.labels ?? {}));

export const sides = computed(() => {
  const table = get(parsed.value?.document, "sides");
  return (parsed.value?.sides ?? []).map((name) => ({ name, units: items(get(table, name)) }));
});

/** A new fight starts with none, and has no odds until each has some. */
export const emptySides = computed(() => sides.value.filter(({ units }) => units.length === 0));

/** The sides that play best, as the scenario lists them. Any measure to play for is the first one's. */
export const best = computed(() => {
  const named = new Set(items(get(parsed.value?.document, "best")).map((name) => folded(textOf(name))));
  return [...named].flatMap((name) => (parsed.value?.sides ?? []).filter((side) => folded(side) === name));
});

export const hasBestPlay = computed(() => best.value.length > 0);

/** The rules and the sides that the outline's fight was read from. It outlasts a fault, so that a typo empties no form. */
let sound: { rules: string; sides: { units: Toml[] }[] } | undefined;

export function wholeOf(side: number, place: number): Whole | undefined {
  const [now, then] = [sides.value, sound?.sides].map((all) => get(all?.[side]?.units[place], "like"));
  const whole = outline.value?.fight?.sides[side]?.[place];
  return now === then ? whole : undefined;
}

/** The record whose stats depend on which of the rules' traits it is. */
export const TRAIT = "trait";

/** The stats of a record, which for a trait go by its name. An unknown trait has none. */
export function fieldsOf(record: string, name = ""): Field[] | undefined {
  const known = outline.value;
  if (record !== TRAIT || !known || Object.keys(known.rules.traits).length === 0) return known?.rules.records[record];
  return known.rules.traits[textOf(get(known.library.traits, name))];
}

/** Those of a named record that differ from the defaults. */
export function statsOf(record: string, name: string): Table | undefined {
  const stats = get(outline.value?.library.stats[record], name);
  return isTable(stats) ? stats : undefined;
}

/** The first fault in the scenario at or below `path`. */
export function faultAt(path: Path): Fault | undefined {
  const isSame = (step: string | number, other?: string | number) => folded(String(step)) === folded(String(other));
  return faults.value.find((it) => it.file === SCENARIO && path.every((step, depth) => isSame(step, it.path[depth])));
}

/** What a goal can be about. */
export const figures = computed(() => [
  ...(parsed.value?.sides ?? []),
  ...(outline.value?.fight?.measures ?? []).map(([name]) => name),
  "draw",
  "rounds",
]);

effect(() => {
  void opened.value;
  [parsed.value, outline.value, unreadable.value, sound] = [null, null, [], undefined];
});

/**
 * Counts the times that a list's items may have changed places: by an edit that moves them, or by a text from elsewhere. An edit
 * goes by the places that the user saw, so it is made only if this has not changed since.
 */
let arrangement = 0;

export async function parse(signal?: AbortSignal): Promise<Parsed> {
  for (;;) {
    const [text, known] = [scenario.peek() ?? "", parsed.peek()];
    if (known?.text === text) return known;
    const read = await ask("edit", { text, edits: [] }, signal);
    if (scenario.peek() === text && parsed.peek()?.text !== text) [parsed.value, arrangement] = [read, arrangement + 1];
  }
}

effect(() => {
  const [now, stop] = [files.value, new AbortController()];
  if (now === undefined) return;
  void [opened.value, retries.value];
  const read = async () => {
    await parse(stop.signal);
    if (outline.peek()) await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    const [rules, old] = [rulesName.peek(), outline.peek()];
    const next = await ask("outline", { files: now, path: SCENARIO, rules }, stop.signal);
    // A unit in a wall leaves the engine no board, and the painter is the way to mend that.
    if (next.fight && sound?.rules === rules) next.fight.board ??= old?.fight?.board ?? null;
    if (next.fight) sound = { rules, sides: sides.peek() };
    outline.value = !next.fight && old?.fight && sound?.rules === rules ? { ...old, rules: next.rules } : next;
    unreadable.value = [];
  };
  read().catch((error) => stop.signal.aborted || (unreadable.value = faultsOf(error)));
  return () => stop.abort();
});

/** Waits until the work in hand, if there is any, has an outline or is found to be unreadable. */
export function outlined(): Promise<void> {
  const isKnown = computed(() => !files.value || outline.value !== null || unreadable.value.length > 0);
  return new Promise((resolve) => {
    effect(function () {
      if (!isKnown.value) return;
      this.dispose();
      resolve();
    });
  });
}

/** What else belongs to the same change, and is undone with it. */
interface Besides {
  /** Whether it may be one of a quick series, such as the keys of a number. */
  isBurst?: boolean;
  name?: string;
  others?: (old: Files) => Files;
  newName?: NewName;
}

// The name of a side or a measure is its place.
const isByPlace = ({ path }: Edit): boolean =>
  path[0] === "sides" || path[0] === "measures" || path.some((step) => typeof step === "number");
const isMove = (edit: Edit): boolean =>
  !("value" in edit) || (edit.value === null && typeof edit.path.at(-1) === "number");

let queue = Promise.resolve();

/** A scenario that was `old`, with a title for its new sides, unless the user has given it one. */
export async function retitled(old: Table, changed: Parsed): Promise<{ changed: Parsed; title?: string }> {
  const [was, title] = [old, changed.document].map((document) => titleOf(document, unitForms.peek()));
  const [now, written] = [work.peek(), get(changed.document, "title")];
  if (!now?.follows || !title || title === was || (written ?? now.name) !== now.name) return { changed };
  return { changed: await ask("edit", { text: changed.text, edits: [{ path: ["title"], value: title }] }), title };
}

/** Each waits for those before it. A function gets the scenario as they leave it. */
export function edit(
  edits: Edit[] | ((document: Table) => Edit[] | Promise<Edit[]>),
  { isBurst, name, others, newName }: Besides = {},
): Promise<void> {
  const [seen, which] = [arrangement, opened.peek()];
  const apply = async () => {
    const { text, document } = await parse();
    const all = Array.isArray(edits) ? edits : await edits(document);
    const { changed, title } = await retitled(document, await ask("edit", { text, edits: all }));
    if (which !== opened.peek() || scenario.peek() !== text || (seen !== arrangement && all.some(isByPlace)))
      throw new Error(TOO_LATE);
    if (all.some(isMove)) arrangement++;
    parsed.value = changed;
    const old = files.peek() ?? {};
    const next = { ...(others?.(old) ?? old), [SCENARIO]: changed.text };
    if (name === undefined && areSame(old, next)) return;
    const naming = name ? { name, follows: false } : title && { name: title };
    change({ files: next, ...naming }, isBurst ? JSON.stringify(all[0]?.path) : "", newName);
  };
  return (queue = queue.then(apply).catch(complain));
}

/** Why the scenario could not be read after some edits, if it can be now. */
export async function newFault(edits: Edit[]): Promise<string | undefined> {
  const now = files.peek() ?? {};
  const faultIn = (text = "") =>
    ask("needs", { files: { ...now, [SCENARIO]: text }, path: SCENARIO }).then(
      () => undefined,
      (error) => inWords(faultsOf(error)),
    );
  if (await faultIn(now[SCENARIO])) return undefined;
  return faultIn((await ask("edit", { text: now[SCENARIO] ?? "", edits })).text);
}

export function update(path: Path, next: Update): void {
  void edit((document) => [{ path, value: next(valueAt(document, path)) }], { isBurst: true });
}

/** Renames the side, the unit, the measure or the named record at `path`, and all that names it. `more` is done after that. */
export function rename(path: Path, newName: NewName, more: Edit[] = []): Promise<void> {
  const asked = () => ask("rename", { files: files.peek(), path: SCENARIO, renaming: { path, ...newName } });
  return edit(async () => [...(await asked()), ...more], { newName });
}

/** The work's name is its scenario's title too. */
export function renameWork(name: string): void {
  if (unreadable.peek().length > 0) change({ name, follows: false });
  else void edit([{ path: ["title"], value: name }], { name });
}
