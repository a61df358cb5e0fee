/** Looks into a scenario as the engine does: keys in any case, and a single value for a list of one. */
import type { Path, Table, Toml } from "../engine/protocol";

export const folded = (key: string): string => key.trim().toLowerCase().replace(/[ -]/g, "_");

export function isTable(value: Toml | null | undefined): value is Table {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function get(table: Toml | null | undefined, key: string): Toml | undefined {
  if (!isTable(table)) return undefined;
  return Object.hasOwn(table, key)
    ? table[key]
    : Object.entries(table).find(([other]) => folded(other) === folded(key))?.[1];
}

/** A copy with one key changed, or gone if `value` is `null`. */
export function withKey(table: Table, key: string, value: Toml | null): Table {
  const spelt = Object.keys(table).find((other) => folded(other) === folded(key)) ?? key;
  if (value !== null) return { ...table, [spelt]: value };
  return Object.fromEntries(Object.entries(table).filter(([other]) => other !== spelt));
}

export function items(value: Toml | null | undefined): Toml[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}

export const valueAt = (document: Toml, path: Path): Toml | undefined =>
  path.reduce<Toml | undefined>((it, step) => (typeof step === "number" ? items(it)[step] : get(it, step)), document);

export function textOf(value: Toml | null | undefined): string {
  return typeof value === "object" || value === undefined ? "" : String(value);
}

export const nameOf = (unit: Toml): string => textOf(get(unit, "name") ?? get(unit, "like") ?? unit);

/** A name as a path of a setting has it. */
export function quoted(name: string): string {
  if (/^[\p{L}\p{N}_]+$/u.test(name)) return name;
  return name.includes('"') ? `'${name}'` : `"${name}"`;
}

/** A path, a goal or a formula with a new name wherever it has the old one. */
export function withName(text: string, { from, to }: { from: string; to: string }): string {
  return text.replace(/"[^"]*"|'[^']*'|[\p{L}\p{N}_]+/gu, (name) =>
    [from, `"${from}"`, `'${from}'`].includes(name) ? quoted(to) : name,
  );
}

export function unused(stem: string, taken: string[]): string {
  let number = taken.length + 1;
  while (taken.includes(`${stem} ${number}`)) number++;
  return `${stem} ${number}`;
}
