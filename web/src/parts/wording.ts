/** Puts the engine's keys and messages into words for somebody who has never seen a scenario's text or the command. */
import { signal } from "@preact/signals";

/** What the rules in hand call their stats and records, and `unit`. */
export const labels = signal<Record<string, string>>({});

/** A flag or a call of the command, or a piece of TOML. */
const JARGON = /`?--[a-z]|`warodds |`\[\w+\]`|`[^`\s][^`]*( = |[{}])[^`]*`(?!\w)|\b\w+ = [["{\d]/;
const CLAUSE_ENDS = [": ", "; ", ", as in ", ", or ", ", with ", ". "];

/** A key of two letters is most likely their initials. */
export function label(key: string): string {
  if (Object.hasOwn(labels.value, key)) return labels.value[key] ?? key;
  return key.length <= 2 ? key.toUpperCase() : key.replaceAll("_", " ");
}

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
export const caption = (key: string): string => capital(label(key));
export const withArticle = (noun: string): string => `${/^[aeio]/i.test(noun) ? "an" : "a"} ${noun}`;
export const plural = (noun: string): string => (/[^aeiou]y$/.test(noun) ? `${noun.slice(0, -1)}ies` : `${noun}s`);

/** As in `a, b and c`. */
export const listed = (names: string[]): string => new Intl.ListFormat("en-GB").format(names);

/** What the engine has in backticks is a name. */
export const inQuotes = (text: string): string =>
  text.replace(/`([^`]*)`/g, (_, name: string) => `“${Object.hasOwn(labels.value, name) ? label(name) : name}”`);

/** A message up to its first clause that needs the command or the text. It is empty if that is its first. */
export function withoutJargon(text: string): string {
  const start = text.search(JARGON);
  if (start < 0) return capital(inQuotes(text));
  const end = Math.max(0, ...CLAUSE_ENDS.map((mark) => text.lastIndexOf(mark, start - 1)));
  return capital(inQuotes(text.slice(0, end)));
}

/** The same, for a message that must be said somehow. */
export const plainly = (text: string): string => withoutJargon(text) || capital(inQuotes(text));
