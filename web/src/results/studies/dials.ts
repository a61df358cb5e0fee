/** The numbers of a fight that a study can vary, for its menus. */
import { computed } from "@preact/signals";

import { knobsOf } from "../../build/Unit";
import type { Field, Toml } from "../../engine/protocol";
import { fieldsOf, outline, parsed, sides, wholeOf } from "../../fight/current";
import { formOf } from "../../fight/forms";
import { present, recordIn } from "../../fight/phrases";
import { get, isTable, items, nameOf, quoted } from "../../fight/toml";
import { caption, label } from "../../parts/wording";
import type { Pair } from "./state";

const MOST_UNITS = 40;
const STEPS = 10;
const OF_THE_RULES = "The rules";

export interface Dial {
  path: string;
  /** Whose it is, and what they call it. */
  owner: string;
  title: string;
  now: number;
  least: number | null;
  most: number | null;
  isFractional: boolean;
}

function dialsOf(owner: string, start: string, fields: Field[], stats?: Toml, within = ""): Dial[] {
  return fields.flatMap(({ key, type, least, most, default: usual }) => {
    const [now, { kind }] = [get(stats, key) ?? usual, present(type)];
    if (typeof now !== "number" || (kind !== "int" && kind !== "number")) return [];
    const title = within ? `${within}: ${label(key)}` : caption(key);
    return { path: start + key, owner, title, now, least, most, isFractional: kind === "number" };
  });
}

/** Its likeliest come first. Of a form with groups, a stat that is in none is left out while it is at its default. */
function ofUnit(unit: Toml, side: number, place: number, start: string): Dial[] {
  const [whole, owner] = [wholeOf(side, place), nameOf(unit)];
  const [form, all] = [formOf(unit, whole), outline.value?.rules.unit ?? []];
  const grouped = form.groups.flatMap(([, keys]) => keys);
  const isOfNote = ({ key, default: usual }: Field) =>
    form.groups.length === 0 || grouped.includes(key) || get(whole?.stats, key) !== usual;
  const now = Number(get(unit, "count") ?? 1);
  const count = { path: `${start}count`, owner, title: "How many", now, least: 1, most: null, isFractional: false };
  const ofRecords = all.flatMap(({ key, type }) =>
    items(get(whole?.stats, key)).flatMap((item, number) => {
      const given = fieldsOf(recordIn(type) ?? "")?.filter((field) => get(item, field.key) !== undefined) ?? [];
      const path = `${start}${key}${present(type).kind === "list" ? `[${number + 1}]` : ""}.`;
      return isTable(item) && present(type).kind !== "bag"
        ? dialsOf(owner, path, given, item, nameOf(item) || caption(key))
        : [];
    }),
  );
  const own = [count, ...dialsOf(owner, start, all.filter(isOfNote), whole?.stats), ...ofRecords];
  const isKnob = (dial: Dial) => dial.path === start + knobsOf(unit, form)[0];
  return [...own.filter(isKnob), ...own.filter((dial) => !isKnob(dial))];
}

export const dials = computed((): Dial[] => {
  const units = sides.value.flatMap(({ name, units }, side) =>
    units.map((unit, place) => ({ name, unit, side, place })),
  );
  const ofUnits = units.slice(0, MOST_UNITS).flatMap(({ name, unit, side, place }) => {
    const namesakes = units.filter((other) => nameOf(other.unit) === nameOf(unit));
    if (namesakes.find((other) => other.side === side)?.place !== place) return [];
    if (namesakes.every((other) => other.side === side)) return ofUnit(unit, side, place, `${quoted(nameOf(unit))}.`);
    const own = ofUnit(unit, side, place, `${quoted(name)}.${quoted(nameOf(unit))}.`);
    return own.map((dial) => ({ ...dial, owner: `${dial.owner} of ${name}` }));
  });
  const params = outline.value?.rules.params.filter(({ key }) => key !== outline.value?.library.variants?.[0]) ?? [];
  return [...ofUnits, ...dialsOf(OF_THE_RULES, "", params, get(parsed.value?.document, "params"))];
});

/** A range as a study takes it, in about ten steps or twenty. */
export function range(from: number, to: number, isFractional: boolean): string {
  const share = Math.abs(to - from) / STEPS;
  const step = isFractional ? Number(share.toPrecision(2)) : Math.ceil(share / 2);
  return `${from}..${to}${step > 0 && (isFractional || step > 1) ? `:${step}` : ""}`;
}

/** From about half of what it is to half as much again. */
export function around({ path, now, least, most, isFractional }: Dial): Pair {
  const reach = isFractional ? Math.abs(now) / 2 || 0.5 : Math.floor(Math.abs(now) / 2);
  const [from, to] = [
    Math.max(now - reach, least ?? -Infinity),
    Math.max(now + reach, isFractional ? 0 : Math.min(6, now + 5)),
  ];
  const tidy = (number: number) => Number(number.toPrecision(9));
  return [path, range(tidy(from), tidy(Math.min(to, most ?? Infinity)), isFractional)];
}

/** The likeliest number of the last unit, that is not among some `rows` yet. */
export function nextVaried(rows: Pair[] = []): Pair {
  const free = dials.value.filter(({ path }) => rows.every(([other]) => other !== path));
  const owner = free.findLast((dial) => dial.owner !== OF_THE_RULES)?.owner;
  const dial = free.find((it) => it.owner === owner) ?? free[0];
  return dial ? around(dial) : ["", ""];
}
