/** Which of the rules' forms a unit has, and the stage that it comes in. */
import { computed } from "@preact/signals";

import type { Field, Table, Toml, UnitForm, Whole } from "../engine/protocol";
import { label } from "../parts/wording";
import { outline, sides, unitForms, wholeOf } from "./current";
import { get } from "./toml";

/** Where the rules declare no form, so many stats stand beside a unit's name. */
const FIGURES_WITHOUT_A_FORM = 3;

export const stages = computed(() => outline.value?.rules.presentation.stages ?? undefined);
export const stageOf = (unit?: Toml): number => (stages.value && Number(get(unit, stages.value.stat))) || 1;

export function inStage(unit: Table, stage: number): Table {
  return stages.value && stage > 1 ? { ...unit, [stages.value.stat]: stage } : unit;
}

export const unitField = (key: string): Field | undefined => outline.value?.rules.unit.find((it) => it.key === key);

/** The form of any unit that has no level. Rules that declare none get one with their required stats for its figures. */
export const plainForm = computed((): UnitForm => {
  const required = outline.value?.rules.unit.filter((field) => field.isRequired && field.key !== "name") ?? [];
  return (
    unitForms.value.find(({ level }) => level === null) ?? {
      noun: label("unit"),
      level: null,
      levels: null,
      figures: required.slice(0, FIGURES_WITHOUT_A_FORM).map(({ key }) => key),
      filters: [],
      shown: [],
      groups: [],
      narrowings: {},
      menus: {},
      imports: null,
      blank: null,
    }
  );
});

export const levelledForm = computed(() => unitForms.value.find(({ level }) => level !== null));

export function formOf(unit: Toml, whole?: Whole): UnitForm {
  const has = (key: string | null) => key !== null && (get(unit, key) ?? get(whole?.stats, key) ?? "none") !== "none";
  return unitForms.value.find(({ level, levels }) => has(level) || (has(levels) && !whole)) ?? plainForm.value;
}

/** That of a side's first unit. While there is none, the first side is for the rules' first form. */
export function formOfSide(side: number): UnitForm {
  const first = sides.value[side]?.units[0];
  if (first !== undefined) return formOf(first, wholeOf(side, 0));
  return (side === 0 ? unitForms.value[0] : undefined) ?? plainForm.value;
}

/** A rating may be a fraction such as 1/4. */
export const sizeOf = (text: string): number =>
  text
    .split("/")
    .map(Number)
    .reduce((top, bottom) => top / bottom);

/** What the libraries' units have in a column, in order. */
export function valuesIn(column: string): string[] {
  const values = new Set(outline.value?.library.units.flatMap(({ columns }) => columns[column] ?? []));
  return [...values].sort((a, b) => sizeOf(a) - sizeOf(b) || a.localeCompare(b));
}
