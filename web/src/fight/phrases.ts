/** A value of any shape in words. A record goes by the rules' `phrase` for it, or else lists its stats. */
import type { Shape, Table, Toml } from "../engine/protocol";
import { label } from "../parts/wording";
import { fieldsOf, outline } from "./current";
import { get, isTable, items, nameOf, textOf } from "./toml";

const UNSAID = ["name", "like", "left_out"];
const STATS_IN_A_GIST = 3;

export const present = (shape: Shape): Shape => (shape.kind === "optional" ? shape.item : shape);

/** The record that a shape is, or is a list or a bag of. */
export function recordIn(shape?: Shape): string | undefined {
  const inner = shape && present(shape);
  if (inner?.kind === "list" || inner?.kind === "bag") return recordIn(inner.item);
  return inner?.kind === "record" ? inner.name : undefined;
}

export function inWords(value: Toml, given?: Shape): string {
  const shape = given && present(given);
  const inner = shape && "item" in shape ? shape.item : undefined;
  if (shape?.kind === "cell") return items(value).map(textOf).join(", ");
  if (Array.isArray(value))
    return value.map((item) => named(item, shape?.kind === "table" ? undefined : inner)).join(", ");
  if (!isTable(value)) {
    const text = value === true ? "yes" : value === false ? "no" : textOf(value);
    return shape?.kind === "enum" ? text.replaceAll("_", " ") : text;
  }
  if (shape?.kind === "record") return described(shape.name, value);
  const entries = Object.entries(value).filter(([, entry]) => entry !== 0 && entry !== false);
  return entries.map(([key, entry]) => `${key.replaceAll("_", " ")} ${inWords(entry, inner)}`).join(", ");
}

/** A record that has a name goes by that where it is one of a list. */
const named = (item: Toml, shape?: Shape): string => (isTable(item) && nameOf(item)) || inWords(item, shape);

/** `stats` are those that are not at their defaults. Without a phrase, it says at `most` so many. */
export function described(record: string, stats: Table, most = Infinity): string {
  const fields = fieldsOf(record, textOf(get(stats, "like"))) ?? [];
  const field = (key: string) => fields.find((it) => it.key === key);
  const clauses = outline.value?.rules.presentation.phrases[record];
  if (!clauses) {
    const stat = ([key, value]: [string, Toml]) =>
      value === true ? label(key) : `${label(key)} ${inWords(value, field(key)?.type)}`;
    const said = Object.entries(stats).filter(([key]) => !UNSAID.includes(key));
    return said.slice(0, most).map(stat).join(", ");
  }
  const filled = (piece: string, place: number): string => {
    if (place % 2 === 0) return piece;
    // Of an enum, the default is mostly a word for none.
    const usual = field(piece)?.type.kind === "enum" ? "" : field(piece)?.default;
    return inWords(get(stats, piece) ?? usual ?? "", field(piece)?.type);
  };
  const said = clauses.filter(([, first = ""]) => get(stats, first) !== undefined);
  return said.map((pieces) => pieces.map(filled).join("").replace("+-", "−").trim()).join(", ");
}

/** A few words that tell a record from others. */
export const gist = (record: string, stats?: Table): string => described(record, stats ?? {}, STATS_IN_A_GIST);
