/** All saved work in one file: `{ "warodds_backup": 1, "work": [{ "time": …, "deleted": …, "text": … }], "shelf": […] }`. */
import { restoreToShelf, shelfTexts } from "./shelf";
import { allSaved, markDeleted, newId, save } from "./storage";
import { download } from "./transfer";

const MARK = "warodds_backup";
export const LARGEST_BACKUP = 64 << 20;

interface Kept {
  time: number;
  deleted: boolean;
  /** As it is stored, so that what only a newer version can read is kept too. */
  text: string;
}

export function downloadBackup(): void {
  const work = allSaved().map(({ time, state, text }): Kept => ({ time, deleted: state === "deleted", text }));
  download(
    `warodds backup ${new Date().toISOString().slice(0, 10)}.json`,
    JSON.stringify({ [MARK]: 1, work, shelf: shelfTexts() }),
  );
}

export const isBackup = (start: string): boolean => new RegExp(`^\\s*\\{\\s*"${MARK}"`).test(start);

/** Adds what is not here already, and changes nothing that is. Gives how many that was, and of how many. */
export function restore(backup: string): [number, number] {
  let work: Partial<Kept>[], shelf: string[];
  try {
    const given = JSON.parse(backup) as { work: Kept[]; shelf?: unknown[] };
    [work, shelf] = [given.work.map((kept) => ({ ...kept })), (given.shelf ?? []).map(String)];
  } catch {
    throw new Error("This backup is damaged.");
  }
  const [here, count] = [new Map(allSaved().map((saved) => [saved.text, saved])), work.length + shelf.length];
  let added = shelf.filter(restoreToShelf).length;
  for (const { time, deleted, text } of work) {
    const twin = here.get(text ?? "");
    if (typeof text !== "string" || (twin && (twin.state !== "deleted" || deleted))) continue;
    const id = twin?.id ?? newId();
    save(id, text, Number(time) || Date.now());
    if (deleted) markDeleted(id, true);
    added++;
  }
  return [added, count];
}
