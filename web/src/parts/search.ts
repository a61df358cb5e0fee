/** Finds names as people type them: in part, in the plural, or with a slip. */
import Fuse from "fuse.js/basic";

/** The share of a name's letters that may be wrong. */
const SLIPS = 0.35;
const PLURALS: [RegExp, string][] = [
  [/s$/, ""],
  [/es$/, ""],
  [/ies$/, "y"],
  [/ves$/, "f"],
  [/men$/, "man"],
  [/i$/, "us"],
];

const words = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** A word, and whatever it could be the plural of. */
const singulars = (word: string): string[] => [
  word,
  ...PLURALS.flatMap(([ending, stem]) => (word.length > 3 && ending.test(word) ? word.replace(ending, stem) : [])),
];

/** The likeliest come first. Near spellings count only where no name has the words, and no detail is just those. */
export function search<Item extends { name: string; detail: string }>(all: Item[], text: string): Item[] {
  const wanted = words(text).map(singulars);
  if (wanted.length === 0) return all;
  const rank = ({ name }: Item): number => {
    const own = words(name);
    const hasEach = (fits: (word: string, form: string) => boolean) =>
      wanted.every((forms) => forms.some((form) => own.some((word) => fits(word, form))));
    if (hasEach((word, form) => word === form)) return own.length === wanted.length ? 0 : 1;
    return hasEach((word, form) => word.startsWith(form)) ? 2 : hasEach((word, form) => word.includes(form)) ? 3 : NaN;
  };
  const found = all.filter((item) => rank(item) >= 0).sort((a, b) => rank(a) - rank(b));
  const isWanted = (detail: string) =>
    words(detail).length === wanted.length && words(detail).every((word, place) => wanted[place]?.includes(word));
  const described = all.filter((item) => !found.includes(item) && item.detail.split(" · ").some(isWanted));
  if (found.length + described.length > 0) return [...found, ...described];
  const near = new Fuse(all, { keys: ["name"], threshold: SLIPS, ignoreLocation: true });
  return near.search(text.trim().replace(/s$/i, "")).map(({ item }) => item);
}
