/** The scenario in hand, as its forms need it. The engine reads and changes its text. */
import { computed, effect, signal } from "@preact/signals";

import { ask } from "../engine/pool";
import { faultsOf, type Catalogue, type Edit, type Fault, type Outline, type Parsed } from "../engine/protocol";
import { files, notice, opened, scenario, setFile } from "../work/current";
import { SCENARIO } from "../work/work";
import layouts from "./layout.json";
import { get, items, nameOf, quoted, textOf } from "./toml";

const PAUSE_MS = 150;

export const catalogue = signal<Catalogue | null>(null);
export const parsed = signal<Parsed | null>(null);
/** It lags a moment behind the text, and outlasts rules that are half typed. */
export const outline = signal<Outline | null>(null);
/** Why there can be no forms, if there cannot. */
export const unreadable = signal<Fault[]>([]);
export const rulesName = computed(() => textOf(get(parsed.value?.document, "rules")));

/** Rules with certain stats can have their units laid out in a way that suits them. */
export const layout = computed(() =>
  layouts.find(({ needs }) => needs.every((key) => outline.value?.rules.unit.some((field) => field.key === key))),
);

export const sides = computed(() => {
  const table = get(parsed.value?.document, "sides");
  return (parsed.value?.sides ?? []).map((name) => ({ name, units: items(get(table, name)) }));
});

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
  [parsed.value, outline.value, unreadable.value] = [null, null, []];
});

effect(() => {
  const [text, now, stop] = [scenario.value, files.value, new AbortController()];
  if (text === undefined || now === undefined) return;
  void opened.value;
  const read = async () => {
    if (parsed.peek()?.text !== text) parsed.value = await ask("edit", { text, edits: [] }, stop.signal);
    outline.value = await ask("outline", { files: now, path: SCENARIO, rules: rulesName.peek() }, stop.signal);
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
export function edit(edits: Edit[], isBurst = false): Promise<void> {
  const apply = async () => {
    const text = scenario.peek() ?? "";
    const changed = await ask("edit", { text, edits });
    if (scenario.peek() !== text) return;
    parsed.value = changed;
    if (changed.text !== text) setFile(SCENARIO, changed.text, isBurst ? JSON.stringify(edits[0]?.path) : "");
  };
  return (queue = queue.then(apply).catch(complain));
}

/** Writes settings such as `Wolf.count=5` into the scenario. */
export async function applySettings(settings: string[]): Promise<void> {
  try {
    await edit(await ask("settings", { files: files.peek() ?? {}, path: SCENARIO, settings }));
    notice.value = `Applied ${settings.join(", ")}.`;
  } catch (error) {
    complain(error);
  }
}

export function complain(error: unknown): void {
  const [fault] = faultsOf(error);
  const place = fault?.place && !fault.file?.startsWith("--") ? `${fault.file}, line ${fault.place[0]}: ` : "";
  notice.value = place + [fault?.message, fault?.hints[0]].filter(Boolean).join(". ");
}
