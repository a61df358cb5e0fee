/** The work in hand, and its history. It is saved at its first change, under a new name in storage unless it came from there. */
import { batch, computed, effect, signal, untracked } from "@preact/signals";

import { hasWork } from "./link";
import { notice } from "./notice";
import * as storage from "./storage";
import { studying } from "./views";
import { SCENARIO, toText, type Work } from "./work";

const MOST_UNDONE = 200;
/** Changes of one kind that come closer together than this are undone as one. */
const BURST_MS = 900;

export interface NewName {
  from: string;
  to: string;
}

/** Some work, and the new name that the step away from it gave to something. */
interface Step {
  work: Work;
  newName?: NewName;
}

export const work = signal<Work | null>(null);
export const files = computed(() => work.value?.files);
export const scenario = computed(() => files.value?.[SCENARIO]);
export const saving = signal<"new" | storage.Saved["state"]>("new");
export const past = signal<Step[]>([]);
export const future = signal<Step[]>([]);
/** Counts the works that have been opened, so that views can start afresh. */
export const opened = signal(0);
/** The latest, for the forms that are no part of the work and hold names. */
export const renamed = signal<NewName | null>(null);

let id = storage.newId();
/** What storage had under that id when this tab last looked. */
let stored: string | undefined;
let last = { kind: "", time: 0 };

function show(next: Work, saved?: storage.Saved): void {
  id = saved?.id ?? storage.newId();
  [stored, last] = [storage.storedText(id), { kind: "", time: 0 }];
  batch(() => {
    [work.value, past.value, future.value, saving.value] = [next, [], [], saved?.state ?? "new"];
    studying.value = null;
    opened.value++;
  });
}

/** Work that can be had again, such as an example or that of a link. It is saved only once it is changed. */
export const open = (next: Work): void => show(next);

/** Work that is the user's own from the start. */
export function openAndSave(next: Work): void {
  batch(() => {
    show(next);
    adopt(next);
  });
}

export function openSaved(savedId: string): void {
  const saved = storage.load(savedId);
  if (!saved?.work) return;
  show(saved.work, saved);
  storage.remember(savedId);
}

export function leaveLink(): void {
  if (hasWork(location.hash)) history.replaceState(null, "", location.pathname + location.search);
}

/** Both this tab and another have changed the work, and neither may lose its own. */
function goOnInACopy(): void {
  storage.release(id);
  [id, stored] = [storage.newId(), undefined];
  notice.value = "Another tab has changed this work too, so this one goes on in a copy.";
}

function isChangedElsewhere(): boolean {
  const text = storage.storedText(id);
  return text !== undefined && text !== stored;
}

function keep(next: Work): void {
  const text = toText(next);
  saving.value = storage.save(id, text) ? "saved" : "failed";
  if (saving.value === "failed") return;
  stored = text;
  storage.remember(id);
  leaveLink();
}

function adopt(next: Work, newName?: NewName): void {
  [work.value, notice.value] = [next, ""];
  if (newName) renamed.value = { ...newName };
  if (isChangedElsewhere()) goOnInACopy();
  keep(next);
}

/** `kind` says what is being changed, such as one field. Without one, the change is undone on its own. */
export function change(changes: Partial<Work>, kind = "", newName?: NewName): void {
  const old = work.peek();
  if (!old) return;
  const isBurst = kind !== "" && kind === last.kind && performance.now() - last.time < BURST_MS;
  last = { kind, time: performance.now() };
  batch(() => {
    if (!isBurst) past.value = [...past.value.slice(1 - MOST_UNDONE), { work: old, newName }];
    future.value = [];
    adopt({ ...old, ...changes }, newName);
  });
}

export function setFile(path: string, text: string, kind = ""): void {
  change({ files: { ...files.peek(), [path]: text } }, kind);
}

function travel(from: typeof past, to: typeof past): void {
  const [now, next] = [work.peek(), from.peek().at(-1)];
  if (!now || !next) return;
  const newName = next.newName && { from: next.newName.to, to: next.newName.from };
  last = { kind: "", time: 0 };
  batch(() => {
    [from.value, to.value] = [from.value.slice(0, -1), [...to.value, { work: now, newName }]];
    adopt(next.work, newName);
  });
}

export const undo = (): void => travel(past, future);
export const redo = (): void => travel(future, past);

/** Takes on what another tab has made of this same work. What this tab had is one undo away, and there is nothing to redo. */
function follow(): void {
  const now = work.value;
  if (!now || saving.value === "new") return;
  if (isChangedElsewhere()) {
    const theirs = saving.value === "failed" ? null : storage.load(id)?.work;
    if (theirs) {
      [stored, last] = [storage.storedText(id), { kind: "", time: 0 }];
      [past.value, future.value, work.value] = [[...past.value.slice(1 - MOST_UNDONE), { work: now }], [], theirs];
    } else {
      goOnInACopy();
      keep(now);
    }
  }
  saving.value = storage.stateOf(id);
}

effect(() => {
  void storage.revision.value;
  untracked(follow);
});
