/** JavaScript's values, written as the command's flags would have them. */

/** Whatever a scenario can hold. `null` and `undefined` leave a key out. */
export type Value = string | number | boolean | null | undefined | readonly Value[] | { readonly [key: string]: Value };

/** Each path or name with its value. A text is taken as it would be typed after the flag. */
export type Assignments = Readonly<Record<string, Value>> | string | readonly string[];

const isList = (given: unknown): given is readonly Value[] => Array.isArray(given);

/** Rules compute exactly, so 0.1 + 0.2 must come out as 0.3. */
function number(given: number): string {
  if (!Number.isFinite(given)) throw new TypeError(`${given} is not a number that a scenario can hold`);
  return String(Number.isInteger(given) ? given : Number(given.toPrecision(15)));
}

function toml(given: Value): string {
  if (typeof given === "number") return number(given);
  if (isList(given)) return `[${given.map(toml).join(", ")}]`;
  if (typeof given !== "object" || given === null) return JSON.stringify(given ?? "none");
  const pairs = Object.entries(given).filter(([, item]) => item !== undefined && item !== null);
  return `{ ${pairs.map(([key, item]) => `${JSON.stringify(key)} = ${toml(item)}`).join(", ")} }`;
}

/** A scenario as JSON, with a line for each value so that an error can point at one. */
export const json = (scenario: object): string =>
  JSON.stringify(scenario, (_, item: unknown) => (typeof item === "number" ? Number(number(item)) : item), 2);

/** One value of `--set`. */
export const value = (given: Value): string => (typeof given === "string" ? given : toml(given));

/** The values of `--vary`. In a list, "3..6" is one roll, and not four values. */
export function values(given: Value): string {
  const item = (it: Value) => (typeof it === "string" && /^[^(]*\.\.[^(]*$/.test(it) ? `roll(${it})` : value(it));
  return isList(given) ? given.map(item).join(",") : value(given);
}

/** One value of `--goal`. A pair is a range, either end of which may be `null`. */
export const goal = (given: Value): string =>
  isList(given) ? given.map((end) => value(end ?? "")).join("..") : value(given);

export function assignments(given: Assignments | undefined, write: (given: Value) => string): string[] {
  if (typeof given === "string" || isList(given)) return [given].flat();
  return Object.entries(given ?? {}).flatMap(([path, item]) => (item === undefined ? [] : `${path}=${write(item)}`));
}
