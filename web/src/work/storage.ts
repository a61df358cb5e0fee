/**
 * Saved work. Each has a key of its own, so that two tabs on different work never write over each other.
 *
 * Nothing here is a copy: whoever wants some work reads it afresh. Work that storage refuses stays in this tab's memory.
 */
import { signal } from "@preact/signals";

import { fromText, type Work } from "./work";

const PREFIX = "warodds.work.";
const TIME = "warodds.time.";
/** Work that is deleted only gets this mark, so that it can be restored. */
const DELETED = "warodds.deleted.";
const LAST = "warodds.last";

export interface Saved {
  id: string;
  /** The time of its last change. */
  time: number;
  text: string;
  /** `null` if this version cannot read it. It is kept all the same. */
  work: Work | null;
  state: "saved" | "deleted" | "failed";
}

/** Counts the changes to storage, by any tab. */
export const revision = signal(0);
const refused = new Map<string, { text: string; time: number }>();
let hasAskedToPersist = false;

addEventListener("storage", () => revision.value++);
// A page that the browser had put to sleep has missed those events.
addEventListener("pageshow", () => revision.value++);
document.addEventListener("visibilitychange", () => revision.value++);

/** Storage may be full or forbidden. */
export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

const read = (key: string): string | undefined => attempt(() => localStorage.getItem(key)) ?? undefined;

export const newId = (): string => `${Date.now()}-${Math.random().toString(36).slice(2, 8)}`;
export const storedText = (id: string): string | undefined => read(PREFIX + id);
export const hasRefused = (): boolean => refused.size > 0;

/** Says whether storage took it. */
export function save(id: string, text: string, time = Date.now()): boolean {
  const isSaved = attempt(() => {
    localStorage.setItem(PREFIX + id, text);
    localStorage.removeItem(DELETED + id);
    return true;
  });
  if (isSaved) refused.delete(id);
  else refused.set(id, { text, time });
  if (isSaved) attempt(() => localStorage.setItem(TIME + id, String(time)));
  if (isSaved && !hasAskedToPersist) void attempt(() => navigator.storage.persist().catch(() => false));
  hasAskedToPersist ||= isSaved === true;
  revision.value++;
  return isSaved ?? false;
}

/** Forgets what was refused under an id, since it goes on under another. */
export function release(id: string): void {
  refused.delete(id);
}

/** A reload returns to this tab's own work, and a new tab to the latest. */
export function remember(id: string): void {
  attempt(() => [sessionStorage, localStorage].forEach((storage) => storage.setItem(LAST, id)));
}

/** Where there is no room even for the mark, it says so by `false`. */
export function markDeleted(id: string, isDeleted: boolean): boolean {
  const isDone = attempt(() => {
    if (isDeleted) localStorage.setItem(DELETED + id, "");
    else localStorage.removeItem(DELETED + id);
    return true;
  });
  revision.value++;
  return isDone ?? false;
}

export function erase(id: string): void {
  refused.delete(id);
  attempt(() => [PREFIX, TIME, DELETED].forEach((prefix) => localStorage.removeItem(prefix + id)));
  revision.value++;
}

export function stateOf(id: string): Saved["state"] {
  if (refused.has(id)) return "failed";
  return read(DELETED + id) === undefined && storedText(id) !== undefined ? "saved" : "deleted";
}

export function load(id: string): Saved | undefined {
  const text = refused.get(id)?.text ?? storedText(id);
  if (text === undefined) return undefined;
  const time = refused.get(id)?.time ?? parseInt(read(TIME + id) ?? id);
  return { id, time, text, work: attempt(() => fromText(text)) ?? null, state: stateOf(id) };
}

/** The last changed first. */
export function allSaved(): Saved[] {
  const keys = (attempt(() => Object.keys(localStorage)) ?? []).filter((key) => key.startsWith(PREFIX));
  const ids = new Set([...keys.map((key) => key.slice(PREFIX.length)), ...refused.keys()]);
  return [...ids].flatMap((id) => load(id) ?? []).sort((a, b) => b.time - a.time);
}

export function lastSaved(): Saved | undefined {
  const saved = load(attempt(() => sessionStorage.getItem(LAST)) ?? read(LAST) ?? "");
  return saved?.state === "saved" ? saved : undefined;
}
