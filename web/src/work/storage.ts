/** Saved work. Each has a key of its own, so that two tabs on different work never write over each other. */
import { fromText, toText, type Work } from "./work";

const PREFIX = "warodds.work.";
const LAST = "warodds.last";

export interface Saved {
  id: string;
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
    remember(id);
    return true;
  } catch {
    return false;
  }
}

/** A reload returns to this tab's own work, and a new tab to the latest. */
export function remember(id: string): void {
  for (const storage of [sessionStorage, localStorage]) storage.setItem(LAST, id);
}

export function forget(id: string): void {
  localStorage.removeItem(PREFIX + id);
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

/** Newest first. */
export function allSaved(): Saved[] {
  try {
    const ids = Object.keys(localStorage).flatMap((key) => idOfKey(key) ?? []);
    return ids
      .sort()
      .reverse()
      .map((id) => ({ id, work: load(id) }));
  } catch {
    return [];
  }
}

export function lastSaved(): Saved | undefined {
  try {
    const id = sessionStorage.getItem(LAST) ?? localStorage.getItem(LAST);
    return id === null ? undefined : { id, work: load(id) };
  } catch {
    return undefined;
  }
}
