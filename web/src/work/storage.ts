/** Saved work. Each has a key of its own, so that two tabs on different work never write over each other. */
import { fromText, toText, type Work } from "./work";

const PREFIX = "warodds.work.";
const TIME = "warodds.time.";
const LAST = "warodds.last";

export interface Saved {
  id: string;
  /** The time of its last change. */
  time: number;
  /** `null` if this version cannot read it. It is kept all the same. */
  work: Work | null;
}

export function newId(): string {
  return `${Date.now()}-${Math.random().toString(36).slice(2, 8)}`;
}

/** Says whether it could: storage may be full or forbidden. */
export function save(id: string, work: Work): boolean {
  try {
    localStorage.setItem(PREFIX + id, toText(work));
    localStorage.setItem(TIME + id, String(Date.now()));
    remember(id);
    return true;
  } catch {
    return false;
  }
}

/** A reload returns to this tab's own work, and a new tab to the latest. */
export function remember(id: string): void {
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(LAST, id);
  } catch {
    // The work can still be found in the list.
  }
}

export function forget(id: string): void {
  for (const prefix of [PREFIX, TIME]) localStorage.removeItem(prefix + id);
}

export function load(id: string): Work | null {
  try {
    return fromText(localStorage.getItem(PREFIX + id) ?? "");
  } catch {
    return null;
  }
}

export function idOfKey(key: string | null): string | undefined {
  return key?.startsWith(PREFIX) ? key.slice(PREFIX.length) : undefined;
}

const saved = (id: string): Saved => ({ id, time: parseInt(localStorage.getItem(TIME + id) ?? id), work: load(id) });

/** The last changed first. */
export function allSaved(): Saved[] {
  try {
    const ids = Object.keys(localStorage).flatMap((key) => idOfKey(key) ?? []);
    return ids.map(saved).sort((a, b) => b.time - a.time);
  } catch {
    return [];
  }
}

export function lastSaved(): Saved | undefined {
  try {
    const id = sessionStorage.getItem(LAST) ?? localStorage.getItem(LAST);
    return id === null ? undefined : saved(id);
  } catch {
    return undefined;
  }
}
