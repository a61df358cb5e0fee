/** The work in hand, and its history. It is saved at its first change, under a new name in storage unless it came from there. */
import { batch, computed, signal } from "@preact/signals";

import { hasWork } from "./link";
import { notice } from "./notice";
import * as storage from "./storage";
import { SCENARIO, type Work } from "./work";

const MOST_UNDONE = 200;
/** Changes of one kind that come closer together than this are undone as one. */
const BURST_MS = 900;

export const work = signal<Work | null>(null);
export const files = computed(() => work.value?.files);
export const scenario = computed(() => files.value?.[SCENARIO]);
export const saving = signal<"new" | "saved" | "failed">("new");
export const past = signal<Work[]>([]);
export const future = signal<Work[]>([]);
/** Counts the works that have been opened, so that views can start afresh. */
export const opened = signal(0);

let id = storage.newId();
let last = { kind: "", time: 0 };

export function open(next: Work, savedId?: string): void {
  id = savedId ?? storage.newId();
  batch(() => {
    [work.value, past.value, future.value] = [next, [], []];
    saving.value = savedId === undefined ? "new" : "saved";
    if (savedId !== undefined) storage.remember(id);
    opened.value++;
  });
}

export function leaveLink(): void {
  if (hasWork(location.hash)) history.replaceState(null, "", location.pathname + location.search);
}

function adopt(next: Work): void {
  [work.value, notice.value] = [next, ""];
  saving.value = storage.save(id, next) ? "saved" : "failed";
  if (saving.value === "saved") leaveLink();
}

/** `kind` says what is being changed, such as one field. Without one, the change is undone on its own. */
export function change(changes: Partial<Work>, kind = ""): void {
  const old = work.peek();
  if (!old) return;
  const isBurst = kind !== "" && kind === last.kind && performance.now() - last.time < BURST_MS;
  last = { kind, time: performance.now() };
  batch(() => {
    if (!isBurst) past.value = [...past.value.slice(1 - MOST_UNDONE), old];
    future.value = [];
    adopt({ ...old, ...changes });
  });
}

export function setFile(path: string, text: string | null, kind = ""): void {
  const others = Object.entries(files.peek() ?? {}).filter(([other]) => other !== path);
  change({ files: text === null ? Object.fromEntries(others) : { ...files.peek(), [path]: text } }, kind);
}

function travel(from: typeof past, to: typeof past): void {
  const [now, next] = [work.peek(), from.peek().at(-1)];
  if (!now || !next) return;
  last = { kind: "", time: 0 };
  batch(() => {
    [from.value, to.value] = [from.value.slice(0, -1), [...to.value, now]];
    adopt(next);
  });
}

export const undo = (): void => travel(past, future);
export const redo = (): void => travel(future, past);

export function forget(savedId: string): void {
  storage.forget(savedId);
  if (savedId === id) saving.value = "new";
}

// Another tab has changed this same work. What this tab had is one undo away.
addEventListener("storage", ({ key }) => {
  const [now, theirs] = [work.peek(), storage.idOfKey(key) === id && storage.load(id)];
  if (now && theirs) batch(() => ([past.value, work.value] = [[...past.value, now], theirs]));
});
