import type { ComponentChildren, JSX } from "preact";

import type { Field, Path, Toml, UnitForm, Whole } from "../engine/protocol";
import { faultAt, outline, rename, update } from "../fight/current";
import { formOf } from "../fight/forms";
import { get, items, nameOf, textOf } from "../fight/toml";
import { FaultNote } from "../parts/Faults";
import { NumberInput } from "../parts/NumberInput";
import { caption } from "../parts/wording";
import { Fields, plainField } from "./Fields";
import { Levels, levelsOf } from "./Levels";
import { offersOf } from "./offers";
import { figuresOf, Sheet } from "./Sheet";

/** So many of the rules' first stats are shown without asking, unless its form has groups. */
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
export function knobsOf(unit: Toml, { level, groups }: UnitForm): string[] {
  const has = (key: string) => get(unit, key) !== undefined;
  if (level !== null) return [level, "count"].filter(has);
  // A form with groups has the health among its first fields.
  return groups.length > 0 || has("count") || has("like") || typeof get(unit, "health") === "object" || !has("health")
    ? ["count"]
    : ["health"];
}

export function Unit({ unit, path, whole, isOpen, onToggle, ending, children }: Props): JSX.Element {
  const [name, like, declared] = [nameOf(unit), textOf(get(unit, "like")), outline.value?.rules.unit ?? []];
  const fields = [...declared, ...EXTRAS.filter((extra) => !declared.some((field) => field.key === extra.key))];
  const form = formOf(unit, whole);
  const [knobs, fault, levels] = [knobsOf(unit, form), faultAt(path), levelsOf(unit, form, whole)];
  const renameTo = (to: string) =>
    void rename(path, { from: name, to }, to === like ? [{ path: [...path, "name"], value: null }] : []);
  const stepper = ({ key, least, most }: Field) => (
    <span class="stepper" key={key}>
      <span aria-hidden="true">{caption(key)}</span>
      <NumberInput
        label={`${caption(key)} of ${name}`}
        value={textOf(get(unit, key) ?? 1)}
        least={key === "count" ? 0 : Math.max(1, least ?? 1)}
        most={most}
        isNeeded
        takesFormulas
        onChange={(text) => update([...path, key], () => (/^\d+$/.test(text) ? Number(text) : text))}
      />
    </span>
  );
  const model =
    knobs.includes(form.level ?? "") || levels.length === 0 ? like : levels.map((it) => it.join(" ")).join(", ");
  const figures = figuresOf(
    whole?.stats ?? unit,
    form.figures.filter((key) => !knobs.includes(key)),
  );
  const isCommon = (field: Field) => {
    if (field.isRequired || (field.key === "count" && !knobs.includes("count") && form.level === null)) return true;
    if (form.groups.length > 0) return false;
    if (like === "") return declared.slice(0, FIRST_STATS).includes(field);
    return items(get(whole?.stats, field.key)).some((item) => typeof item === "object");
  };
  return (
    <li class="unit">
      <div class="bar">
        <button type="button" class="opener" aria-expanded={isOpen} onClick={onToggle}>
          <b>{name}</b> <small>{[model === name ? "" : model, ...figures].filter(Boolean).join(" · ")}</small>
        </button>
        {fields.filter((field) => knobs.includes(field.key)).map(stepper)}
        {ending}
      </div>
      {!(isOpen && fault?.path[path.length]) && <FaultNote fault={fault} />}
      {isOpen && (
        <div class="inside">
          {whole && <Sheet stats={whole.stats} form={form} leftOut={whole.leftOut} />}
          {levels.length > 0 && (
            <>
              <Levels unit={unit} path={path} form={form} whole={whole} />
              <FaultNote fault={faultAt([...path, form.levels ?? ""]) ?? faultAt([...path, form.level ?? ""])} />
            </>
          )}
          <Fields
            fields={fields}
            own={unit}
            inherited={{ ...whole?.stats, ...whole?.beneath }}
            amends={like !== "" || levels.length > 0}
            merges
            common={isCommon}
            groups={form.groups}
            omitted={levels.length > 0 ? [form.level ?? "", form.levels ?? ""] : []}
            offers={(key) => offersOf(key, form, whole)}
            faultOf={(key) => faultAt([...path, key])}
            onChange={(key, next) => update([...path, key], next)}
            onRename={(next) => renameTo(next ?? like)}
          />
          <div class="bar wrap">{children}</div>
        </div>
      )}
    </li>
  );
}
