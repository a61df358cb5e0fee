/** Sides and units that are saved to be used in any fight. Each is a small scenario, whose first side has them. */
import type { Files } from "../engine/protocol";
import { attempt, revision } from "./storage";
import { fromText, toText } from "./work";

const PREFIX = "warodds.shelf.";
const KINDS = ["side", "unit"] as const;

export interface Shelved {
  kind: (typeof KINDS)[number];
  name: string;
  /** What tells the fights that it is for. */
  game: string;
  summary: string;
  files: Files;
}

const keyOf = ({ kind, game, name }: Shelved): string => PREFIX + JSON.stringify([kind, game, name]);

/** It is the text of some work, with three more keys. */
function read(text: string): Shelved | undefined {
  return attempt(() => {
    const { kind, game, summary } = JSON.parse(text) as Record<string, unknown>;
    const { name, files } = fromText(text);
    return {
      kind: KINDS.find((it) => it === kind) ?? "side",
      game: String(game),
      summary: String(summary),
      name,
      files,
    };
  });
}

/** As they are stored, so that a backup keeps what only a newer version can read. */
export function shelfTexts(): string[] {
  void revision.value;
  const all = attempt(() => Object.entries<string>(localStorage)) ?? [];
  return all.filter(([key]) => key.startsWith(PREFIX)).map(([, text]) => text);
}

export const shelved = (): Shelved[] =>
  shelfTexts()
    .flatMap((text) => read(text) ?? [])
    .sort((a, b) => a.name.localeCompare(b.name));

/** It takes the place of one of its name. */
export function shelve(item: Shelved): void {
  const isSaved = attempt(() => {
    localStorage.setItem(keyOf(item), toText(item));
    return true;
  });
  if (!isSaved) throw new Error(`This browser cannot save ${item.name}: its storage is full or forbidden.`);
  revision.value++;
}

export function unshelve(item: Shelved): void {
  attempt(() => localStorage.removeItem(keyOf(item)));
  revision.value++;
}

/** Adds one from a backup, under another name if its own is taken. Says whether it was missing. */
export function restoreToShelf(text: string): boolean {
  const [item, here] = [read(text), shelved()];
  const isSame = (other: Shelved) => JSON.stringify(other.files) === JSON.stringify(item?.files);
  if (!item || here.some((other) => other.name.startsWith(item.name) && isSame(other))) return false;
  while (here.some((other) => keyOf(other) === keyOf(item))) item.name += " (restored)";
  shelve(item);
  return true;
}
