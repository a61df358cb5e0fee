import type { ComponentChildren, JSX } from "preact";

import type { Field, Path, Toml, Whole } from "../engine/protocol";
import { faultAt, layout, outline, rename, update } from "../fight/current";
import { get, items, nameOf, spoken, textOf } from "../fight/toml";
import { FaultNote } from "../parts/Faults";
import { NumberInput } from "../parts/NumberInput";
import { Fields, plainField } from "./Fields";

/** So many of the rules' first stats are shown without asking. */
const FIRST_STATS = 5;
const EXTRAS = [
  { ...plainField("count", { kind: "int" }, "How many there are."), default: 1, most: 10_000 },
  plainField("cost", { kind: "number" }, "Its price, for a budget."),
];

interface Props {
  unit: Toml;
  path: Path;
  whole?: Whole;
  isOpen: boolean;
  onToggle: () => void;
  /** The button at the end of its row, and those below its fields. */
  ending: ComponentChildren;
  children: ComponentChildren;
}

/** The numbers that a unit is most likely to be changed by. */
export function knobsOf(unit: Toml): string[] {
  const [level, has] = [layout.value?.levels.stat, (key?: string) => key !== undefined && get(unit, key) !== undefined];
  if (level !== undefined && has(level)) return has("count") ? [level, "count"] : [level];
  return has("count") || has("like") || typeof get(unit, "health") === "object" || !has("health")
    ? ["count"]
    : ["health"];
}

export function Unit({ unit, path, whole, isOpen, onToggle, ending, children }: Props): JSX.Element {
  const [name, like, declared] = [nameOf(unit), textOf(get(unit, "like")), outline.value?.rules.unit ?? []];
  const fields = [...declared, ...EXTRAS.filter((extra) => !declared.some((field) => field.key === extra.key))];
  const [knobs, fault] = [knobsOf(unit), faultAt(path)];
  const renameTo = (to: string) =>
    void rename(path, { from: name, to }, to === like ? [{ path: [...path, "name"], value: null }] : []);
  const stepper = ({ key, least, most }: Field) => (
    <span class="stepper" key={key}>
      <span aria-hidden="true">{spoken(key)}</span>
      <NumberInput
        label={`${spoken(key)} of ${name}`}
        value={textOf(get(unit, key) ?? 1)}
        least={key === "count" ? 0 : Math.max(1, least ?? 1)}
        most={most}
        isNeeded
        onChange={(text) => update([...path, key], () => (/^\d+$/.test(text) ? Number(text) : text))}
      />
    </span>
  );
  const shown = layout.value?.figures ?? declared.filter((field) => field.isRequired).map((field) => field.key);
  const figures = shown.flatMap((key) => {
    const text = textOf(get(whole?.stats ?? unit, key));
    return text === "" || key === "name" || knobs.includes(key) ? [] : `${key.replaceAll("_", " ")} ${text}`;
  });
  const isCommon = (field: Field) => {
    if (field.isRequired || (field.key === "count" && !knobs.includes("count"))) return true;
    if (layout.value) return layout.value.common.includes(field.key);
    if (like === "") return declared.slice(0, FIRST_STATS).includes(field);
    return items(get(whole?.stats, field.key)).some((item) => typeof item === "object");
  };
  return (
    <li class="unit">
      <div class="bar">
        <button type="button" class="opener" aria-expanded={isOpen} onClick={onToggle}>
          <b>{name}</b> <small>{[like === name ? "" : like, ...figures.slice(0, 3)].filter(Boolean).join(" · ")}</small>
        </button>
        {fields.filter((field) => knobs.includes(field.key)).map(stepper)}
        {ending}
      </div>
      {!(isOpen && fault?.path[path.length]) && <FaultNote fault={fault} />}
      {isOpen && (
        <div class="inside">
          <Fields
            fields={fields}
            own={unit}
            inherited={{ ...whole?.stats, ...whole?.beneath }}
            amends={like !== ""}
            merges
            common={isCommon}
            faultOf={(key) => faultAt([...path, key])}
            onChange={(key, next) => update([...path, key], next)}
            onRename={(next) => renameTo(next ?? like)}
          />
          {whole && whole.leftOut.length > 0 && <p class="note">It fights without: {whole.leftOut.join("; ")}.</p>}
          <div class="bar wrap">{children}</div>
        </div>
      )}
    </li>
  );
}
