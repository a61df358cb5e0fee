/** Finds a unit to add: in the libraries, from a stat block, or made anew. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Table } from "../engine/protocol";
import { layout, outline, sides } from "../fight/current";
import { folded, get, spoken } from "../fight/toml";
import { Dialog } from "../parts/Dialog";
import { Fold } from "../parts/Fold";
import { Captioned, Select, TextInput } from "../parts/inputs";
import { NumberInput } from "../parts/NumberInput";
import { newUnit } from "./starting";
import { StatBlock } from "./StatBlock";

const MOST_SHOWN = 60;
const COLUMNS_WITHOUT_A_LAYOUT = 3;

type Row = Record<string, string>;
type Add = (units: Table[]) => void;

/** A rating may be a fraction such as 1/4. */
const size = (rating: string): number =>
  rating
    .split("/")
    .map(Number)
    .reduce((top, bottom) => top / bottom);
const followsLevel = (row: Row): boolean => row.health?.startsWith("=") ?? false;

export function valuesIn(column: string): string[] {
  const values = new Set(outline.value?.library.units.flatMap((row) => row[column] ?? []));
  return [...values].sort((a, b) => size(a) - size(b) || a.localeCompare(b));
}

interface Props {
  title: string;
  /** Whether it stays open after a class, since a party has several. */
  takesSeveral: boolean;
  onAdd: Add;
  onClose: () => void;
}

export function Picker({ title, takesSeveral, onAdd, onClose }: Props): JSX.Element {
  const add: Add = (units) => {
    onAdd(units);
    onClose();
  };
  const rows = (outline.value?.library.units ?? []).toSorted((a, b) => (a.name ?? "").localeCompare(b.name ?? ""));
  return (
    <Dialog title={title} onClose={onClose}>
      {rows.length > 0 && <Library rows={rows.filter((row) => !layout.value || !followsLevel(row))} add={add} />}
      {layout.value && (
        <Levelled {...layout.value.levels} rows={rows.filter(followsLevel)} add={takesSeveral ? onAdd : add} />
      )}
      {layout.value?.takesStatBlocks && <Fold title="Paste a stat block">{() => <StatBlock add={add} />}</Fold>}
      <p>
        <button type="button" onClick={() => add([newUnit()])}>
          Make a unit of your own
        </button>
      </p>
    </Dialog>
  );
}

function Levelled({ stat, title, rows, add }: { stat: string; title: string; rows: Row[]; add: Add }): JSX.Element {
  const usual = sides.value
    .flatMap((side) => side.units)
    .map((unit) => get(unit, stat))
    .find((level) => typeof level === "number");
  const [level, setLevel] = useState(String(usual ?? 1));
  const [added, setAdded] = useState<string[]>([]);
  const choose = (like: string) => {
    setAdded([...added, `${like} ${Number(level) || 1}`]);
    add([{ like, [stat]: Number(level) || 1 }]);
  };
  const most = outline.value?.rules.unit.find((field) => field.key === stat)?.most;
  return (
    <>
      <div class="bar">
        <h3>{title}</h3>
        <span class="stepper">
          <span aria-hidden="true">{spoken(stat)}</span>
          <NumberInput label={spoken(stat)} value={level} least={1} most={most} onChange={setLevel} />
        </span>
      </div>
      <div class="chips">
        {rows.map(({ name = "" }) => (
          <button key={name} type="button" onClick={() => choose(name)}>
            {name}
          </button>
        ))}
      </div>
      <p class="note" role="status">
        {added.length > 0 && `Added: ${added.join(", ")}.`}
      </p>
    </>
  );
}

function Library({ rows, add }: { rows: Row[]; add: Add }): JSX.Element {
  const [[search, setSearch], [wanted, setWanted]] = [useState(""), useState<Row>({})];
  const filters = layout.value ? [layout.value.category, layout.value.rating] : [];
  const plain = Object.keys(rows[0] ?? {}).filter((key) => !["name", "like", "notes"].includes(key));
  const columns = layout.value
    ? [...filters.map(({ column }) => column), ...layout.value.figures]
    : plain.slice(0, COLUMNS_WITHOUT_A_LAYOUT);
  const passes = (row: Row) => Object.entries(wanted).every(([column, value]) => value === "" || row[column] === value);
  const found = rows.filter((row) => folded(row.name ?? "").includes(folded(search)) && passes(row));
  const likeliest = found.find((row) => folded(row.name ?? "") === folded(search)) ?? found[0];
  return (
    <>
      <div class="bar wrap">
        <Captioned caption="Name">
          <TextInput
            label="Search by name"
            value={search}
            onChange={setSearch}
            onEnter={() => search !== "" && likeliest?.name && add([{ like: likeliest.name }])}
          />
        </Captioned>
        {filters.map(({ column, title }) => (
          <Captioned key={column} caption={title}>
            <Select
              label={title}
              value={wanted[column] ?? ""}
              options={[["", "any"], ...valuesIn(column)]}
              onChange={(value) => setWanted({ ...wanted, [column]: value })}
            />
          </Captioned>
        ))}
      </div>
      <ul class="choices" aria-label="Units of the libraries">
        {found.slice(0, MOST_SHOWN).map((row) => (
          <li key={row.name}>
            <button type="button" onClick={() => add([{ like: row.name ?? "" }])}>
              <b>{row.name}</b>{" "}
              <small>
                {columns
                  .flatMap((key) => (row[key] ? (key === filters[0]?.column ? row[key] : `${key} ${row[key]}`) : []))
                  .join(" · ")}
              </small>
            </button>
          </li>
        ))}
      </ul>
      <p class="note" role="status">
        {found.length > MOST_SHOWN ? `The first ${MOST_SHOWN} of ${found.length}.` : `${found.length} found.`}
      </p>
    </>
  );
}
