/** What differs between two scenarios, in words. */
import type { Toml } from "../engine/protocol";
import { get, isTable, nameOf, textOf } from "./toml";

/** Items of a list go by their names, so that one that is added does not seem to change the rest. */
function partsOf(value: Toml | undefined): Map<string, Toml> | undefined {
  if (isTable(value)) return new Map(Object.entries(value));
  if (!Array.isArray(value)) return undefined;
  const parts = new Map<string, Toml>();
  for (const [place, item] of value.entries()) {
    const name = nameOf(item);
    parts.set(name === "" || parts.has(name) ? `${name} ${place + 1}`.trim() : name, item);
  }
  return parts;
}

export function differences(old: Toml | undefined, now: Toml | undefined, words: string[] = []): string[] {
  if (JSON.stringify(old) === JSON.stringify(now)) return [];
  const [had, has, label] = [partsOf(old), partsOf(now), words.slice(-2).join(" ").replaceAll("_", " ")];
  if ((had && has) || (words.length === 1 && (had ?? has))) {
    const keys = [...new Set([...(had?.keys() ?? []), ...(has?.keys() ?? [])])];
    const found = keys.flatMap((key) => differences(had?.get(key), has?.get(key), [...words, key]));
    return found.length > 0 || !Array.isArray(now) ? found : [`${words.at(-1)} in another order`];
  }
  // A record that is like its own name is a change to a library's.
  if (old === undefined && get(now, "name") === words.at(-1) && get(now, "like") === words.at(-1))
    return differences({ name: nameOf(now ?? ""), like: nameOf(now ?? "") }, now, words);
  const isItem = (value?: Toml) => typeof value === "object" || value === words.at(-1);
  if (old === undefined && isItem(now)) return [`${words.at(-1)} added`];
  if (now === undefined && isItem(old)) return [`${words.at(-1)} removed`];
  return [`${label} ${old === undefined ? "" : `${textOf(old)} `}→ ${now === undefined ? "as usual" : textOf(now)}`];
}
