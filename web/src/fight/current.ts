/** The scenario in hand, as its forms need it. The engine reads and changes its text. */
import { computed, effect, signal } from "@preact/signals";

import { ask } from "../engine/pool";
import { faultsOf } from "../engine/protocol";
import type { Catalogue, Edit, Fault, Outline, Parsed, Path, Table, Toml, Whole } from "../engine/protocol";
import { change, files, opened, scenario } from "../work/current";
import { notice } from "../work/notice";
import { SCENARIO, type Work } from "../work/work";
import layouts from "./layout.json";
import { folded, get, isTable, items, nameOf, quoted, textOf } from "./toml";

const PAUSE_MS = 150;

export const catalogue = signal<Catalogue | null>(null);
export const parsed = signal<Parsed | null>(null);
/** It lags a moment behind the text, and outlasts rules that are half typed. */
export const outline = signal<Outline | null>(null);
/** Why there can be no forms, if there cannot. */
export const unreadable = signal<Fault[]>([]);
/** What keeps the fight from being fought. */
export const faults = signal<Fault[]>([]);
export const rulesName = computed(() => textOf(get(parsed.value?.document, "rules")));

/** Rules with certain stats can have their units laid out in a way that suits them. */
export const layout = computed(() =>
  layouts.find(({ needs }) => needs.every((key) => outline.value?.rules.unit.some((field) => field.key === key))),
);

export const groupOf = (unit?: Toml): number => (layout.value && Number(get(unit, layout.value.groups.stat))) || 1;

export function inGroup(unit: Table, group: number): Table {
  return layout.value && group > 1 ? { ...unit, [layout.value.groups.stat]: group } : unit;
}

export const sides = computed(() => {
  const table = get(parsed.value?.document, "sides");
  return (parsed.value?.sides ?? []).map((name) => ({ name, units: items(get(table, name)) }));
});

/** The rules and the sides that the outline's fight was read from. It outlasts a fault, so that a typo empties no form. */
let sound: { rules: string; sides: { units: Toml[] }[] } | undefined;

export function wholeOf(side: number, place: number): Whole | undefined {
  const [now, then] = [sides.value, sound?.sides].map((all) => get(all?.[side]?.units[place], "like"));
  const whole = outline.value?.fight?.sides[side]?.[place];
  return now === then ? whole : undefined;
}

/** Those of a named record that differ from the defaults. */
export function statsOf(record: string, name: string): Table | undefined {
  const stats = get(outline.value?.library.stats[record], name);
  return isTable(stats) ? stats : undefined;
}

/** The first fault in the scenario at or below `path`. */
export function faultAt(path: Path): Fault | undefined {
  const isSame = (step: string | number, other?: string | number) => folded(String(step)) === folded(String(other));
  return faults.value.find((it) => it.file === SCENARIO && path.every((step, depth) => isSame(step, it.path?.[depth])));
}

/** What a goal can be about. */
export const figures = computed(() => [
  ...(parsed.value?.sides ?? []),
  ...(outline.value?.fight?.measures ?? []),
  "draw",
  "rounds",
]);

/** Each name of each side, with the start of a path to it. */
export const unitPaths = computed(() =>
  sides.value.flatMap((side) =>
    [...new Set(side.units.map(nameOf))].map((name) => {
      const isShared = sides.value.some((other) => other !== side && other.units.some((unit) => nameOf(unit) === name));
      return isShared ? `${quoted(side.name)}.${quoted(name)}` : quoted(name);
    }),
  ),
);

effect(() => {
  void opened.value;
  [parsed.value, outline.value, unreadable.value, sound] = [null, null, [], undefined];
});

effect(() => {
  const [text, now, stop] = [scenario.value, files.value, new AbortController()];
  if (text === undefined || now === undefined) return;
  void opened.value;
  const read = async () => {
    if (parsed.peek()?.text !== text) parsed.value = await ask("edit", { text, edits: [] }, stop.signal);
    const [rules, old] = [rulesName.peek(), outline.peek()];
    const next = await ask("outline", { files: now, path: SCENARIO, rules }, stop.signal);
    if (next.fight) sound = { rules, sides: sides.peek() };
    outline.value = !next.fight && old?.fight && sound?.rules === rules ? { ...old, rules: next.rules } : next;
    unreadable.value = [];
  };
  const fail = (error: unknown) => stop.signal.aborted || (unreadable.value = faultsOf(error));
  const timer = setTimeout(() => void read().catch(fail), outline.peek() ? PAUSE_MS : 0);
  return () => {
    clearTimeout(timer);
    stop.abort();
  };
});

let queue = Promise.resolve();

/** Each waits for those before it, since it starts from the text that they leave. */
export function edit(edits: Edit[], isBurst = false, also: Partial<Work> = {}): Promise<void> {
  const apply = async () => {
    const text = scenario.peek() ?? "";
    const changed = await ask("edit", { text, edits });
    if (scenario.peek() !== text) return;
    parsed.value = changed;
    const kind = isBurst ? JSON.stringify(edits[0]?.path) : "";
    if (changed.text !== text) change({ files: { ...files.peek(), [SCENARIO]: changed.text }, ...also }, kind);
  };
  return (queue = queue.then(apply).catch(complain));
}

/** The work's name is its scenario's title too. */
export function rename(name: string): void {
  if (unreadable.peek().length > 0 || get(parsed.peek()?.document, "title") === name) change({ name });
  else void edit([{ path: ["title"], value: name }], false, { name });
}

/** Writes settings such as `Wolf.count=5` into the scenario. */
export async function applySettings(settings: string[]): Promise<void> {
  await edit(await ask("settings", { files: files.peek() ?? {}, path: SCENARIO, settings }));
}

export function complain(error: unknown): void {
  const [fault] = faultsOf(error);
  const place = fault?.place && !fault.file?.startsWith("--") ? `${fault.file}, line ${fault.place[0]}: ` : "";
  notice.value = place + [fault?.message, fault?.hints[0]].filter(Boolean).join(". ");
}
