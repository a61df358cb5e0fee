/** A title for a fight, from its sides. */
import type { Table, Toml, UnitForm } from "../engine/protocol";
import { label, listed, plural } from "../parts/wording";
import { get, isTable, items, nameOf, textOf } from "./toml";

const MOST_NAMED = 3;

const countOf = (unit: Toml): number => Number(get(unit, "count") ?? 1);

/** As in `2 × Ogre, Wolf and 3 more`, or `4 level-5 characters`. */
export function sideInWords(units: Toml[], forms: UnitForm[]): string {
  const form = forms.find(({ level }) => level && units.every((unit) => get(unit, level) !== undefined));
  if (form?.level && units.length > 2) {
    const levels = [...new Set(units.map((unit) => textOf(get(unit, form.level ?? ""))))];
    const count = units.reduce<number>((sum, unit) => sum + countOf(unit), 0);
    return `${count} ${levels.length === 1 ? `${label(form.level)}-${levels[0]} ` : ""}${plural(form.noun)}`;
  }
  const names = units.map((unit) => (countOf(unit) === 1 ? "" : `${textOf(get(unit, "count"))} × `) + nameOf(unit));
  if (names.length <= MOST_NAMED + 1) return listed(names);
  return listed([...names.slice(0, MOST_NAMED), `${names.length - MOST_NAMED} more`]);
}

export function titleOf(document: Table, forms: UnitForm[]): string {
  const sides = get(document, "sides");
  const filled = Object.values(isTable(sides) ? sides : {}).filter((units) => items(units).length > 0);
  return filled
    .map((units) => sideInWords(items(units), forms))
    .join(" against ")
    .slice(0, 200);
}
