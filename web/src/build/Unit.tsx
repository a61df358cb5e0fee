import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Field, Path, Table, Toml } from "../engine/protocol";
import { edit, layout, outline } from "../fight/current";
import { get, nameOf, spoken, textOf } from "../fight/toml";
import { NumberInput, Remove } from "../parts/inputs";
import { Fields } from "./Fields";

/** So many of the rules' first stats are shown without asking. */
const FIRST_STATS = 5;
const COST: Field = {
  key: "cost",
  doc: "Its price, for a budget.",
  type: { kind: "number" },
  isRequired: false,
  default: null,
  least: 0,
  most: null,
};

interface Props {
  unit: Toml;
  path: Path;
  /** As it will fight. */
  whole?: { stats: Table; leftOut: string[] };
  isLast: boolean;
}

export function Unit({ unit, path, whole, isLast }: Props): JSX.Element {
  const [name, declared] = [nameOf(unit), outline.value?.rules.unit ?? []];
  const [isOpen, setOpen] = useState(name === "New");
  const set = (key: string, value: Toml | null) => void edit([{ path: [...path, key], value }], true);
  const stepper = (key: string, least: number, most?: number | null) => (
    <span class="stepper">
      <span aria-hidden="true">{spoken(key)}</span>
      <NumberInput
        label={`${spoken(key)} of ${name}`}
        value={textOf(get(unit, key))}
        placeholder="1"
        least={least}
        most={most}
        onChange={(text) => set(key, text === "" ? null : /^\d+$/.test(text) ? Number(text) : text)}
      />
    </span>
  );
  const level = declared.find((field) => field.key === layout.value?.levels.stat && get(unit, field.key) !== undefined);
  const fields = declared.some((field) => field.key === COST.key) ? declared : [...declared, COST];
  const shown =
    layout.value?.figures ??
    declared.filter((field) => field.isRequired && field.key !== "name").map((field) => field.key);
  const figures = shown.flatMap((key) => {
    const text = textOf(get(whole?.stats ?? unit, key));
    return text === "" ? [] : `${key.replaceAll("_", " ")} ${text}`;
  });
  const like = textOf(get(unit, "like"));
  return (
    <li class="unit">
      <div class="bar">
        <button type="button" class="opener" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <b>{name}</b> <small>{[like === name ? "" : like, ...figures.slice(0, 3)].filter(Boolean).join(" · ")}</small>
        </button>
        {level && stepper(level.key, Math.max(1, level.least ?? 1), level.most)}
        {(!level || get(unit, "count") !== undefined) && stepper("count", 0, 10_000)}
        <Remove label={name} disabled={isLast} onClick={() => void edit([{ path, value: null }])} />
      </div>
      {isOpen && (
        <div class="inside">
          <Fields
            fields={fields}
            own={unit}
            inherited={whole?.stats}
            common={(field) =>
              field.isRequired || (declared.indexOf(field) < FIRST_STATS && field !== COST && like === "")
            }
            onChange={set}
          />
          {whole && whole.leftOut.length > 0 && <p class="note">It fights without: {whole.leftOut.join("; ")}.</p>}
        </div>
      )}
    </li>
  );
}
