/** The whole scenario as forms: each `Side` with its `Unit`s, and `Fields` for whatever the rules declare. */
import type { JSX } from "preact";

import {
  catalogue,
  edit,
  faultAt,
  outline,
  parsed,
  rename,
  rulesName,
  sides,
  unreadable,
  update,
} from "../fight/current";
import { get, isTable, textOf, unused } from "../fight/toml";
import { FaultNote, Faults } from "../parts/Faults";
import { Fold } from "../parts/Fold";
import { LinkButton, NameInput, Remove, Select, TextInput } from "../parts/inputs";
import { caption, inQuotes, label } from "../parts/wording";
import { files } from "../work/current";
import { Fields } from "./Fields";
import { MapCard } from "./map/MapCard";
import { listOf, Records } from "./Records";
import { Side } from "./Side";
import { newUnit } from "./starting";

const MOST_SIDES_SHOWN = 30;
const FIRST_PARAMS = 6;

export function Fight(): JSX.Element {
  const [rules, document] = [outline.value?.rules, parsed.value?.document];
  if (unreadable.value.length > 0) {
    return (
      <>
        <Faults faults={unreadable.value} />
        <p class="note">The forms come back once that is mended, under Text or Rules and libraries.</p>
      </>
    );
  }
  if (!rules || !document)
    return (
      <p class="note" role="status">
        Reading the fight…
      </p>
    );
  const board = outline.value?.fight?.board;
  const own = Object.keys(files.value ?? {}).filter((path) => path.endsWith(".rules"));
  const isNamed = (record: string) =>
    Boolean(outline.value?.library.names[record]?.length) ||
    rules.unit.some(({ type }) => type.kind === "bag" && type.item.kind === "record" && type.item.name === record);
  const named = Object.keys(rules.records).filter(isNamed);
  const hasFault = (record: string) => faultAt([listOf(record)]) !== undefined;
  const addSide = () =>
    void edit([
      {
        path: [
          "sides",
          unused(
            "side",
            sides.value.map(({ name }) => name),
          ),
        ],
        value: [newUnit()],
      },
    ]);
  return (
    <>
      <Edition />
      {board && (
        <div class="card">
          <Fold title="Map" isOpen={board.drawing !== "" || board.named.length === 0}>
            {() => <MapCard setting={board} />}
          </Fold>
        </div>
      )}
      {sides.value.slice(0, MOST_SIDES_SHOWN).map((side, number) => (
        <Side key={number} {...side} number={number} />
      ))}
      {sides.value.length > MOST_SIDES_SHOWN && <p class="note">Further sides are only in the text.</p>}
      {(rules.roles.length === 0 || sides.value.length < rules.roles.length) && (
        <p>
          <LinkButton onClick={addSide}>+ Add a side</LinkButton>
        </p>
      )}
      <div class="card">
        <Fold title="Rules and their options" isOpen={faultAt(["params"]) !== undefined}>
          {() => (
            <>
              <Select
                label="Rules"
                value={rulesName.value}
                options={[...own, ...(catalogue.value?.rules ?? []).map(({ name }) => name)].map((name) => [
                  name,
                  name,
                ])}
                onChange={(value) => void edit([{ path: ["rules"], value }])}
              />
              <p class="note">{inQuotes(rules.doc)}</p>
              <Fields
                fields={rules.params}
                own={get(document, "params")}
                common={(field) => field.isRequired || rules.params.indexOf(field) < FIRST_PARAMS}
                faultOf={(key) => faultAt(["params", key])}
                onChange={(key, next) => update(["params", key], next)}
              />
            </>
          )}
        </Fold>
      </div>
      {named.length > 0 && (
        <div class="card">
          <Fold title="Your own changes to the game’s lists" isOpen={named.some(hasFault)}>
            {() =>
              named.map((record) => (
                <Fold
                  key={record}
                  title={`Each ${label(record).toLowerCase()}, by name`}
                  isOpen={named.length === 1 || hasFault(record)}
                >
                  {() => <Records record={record} />}
                </Fold>
              ))
            }
          </Fold>
        </div>
      )}
      <div class="card">
        <Fold title="What to measure" isOpen={faultAt(["measures"]) !== undefined}>
          {() => <Measures />}
        </Fold>
      </div>
    </>
  );
}

/** It says which edition the names of units mean, so it comes before them. */
function Edition(): JSX.Element | null {
  const [param, options = []] = outline.value?.library.variants ?? [];
  const field = outline.value?.rules.params.find(({ key }) => key === param);
  if (param === undefined || !field) return null;
  const chosen = textOf(get(get(parsed.value?.document, "params"), param) ?? field.default);
  return (
    <div class="bar tools">
      <span class="stepper">
        <span aria-hidden="true">{caption(param)}</span>
        <Select
          label={caption(param)}
          value={chosen}
          options={options}
          onChange={(value) => update(["params", param], () => (field.type.kind === "int" ? Number(value) : value))}
        />
      </span>
    </div>
  );
}

function Measures(): JSX.Element {
  const table = get(parsed.value?.document, "measures");
  const measures = Object.entries(isTable(table) ? table : {});
  const usual = table === undefined ? (outline.value?.fight?.measures ?? []) : [];
  // A scenario's measures take the place of the rules', so the first one brings those along.
  const add = () => {
    const taken = [...usual, ...measures].map(([name]) => name);
    const added = [...usual, [unused("Measure", taken), "rounds <= 3"] as const];
    void edit(added.map(([name, value]) => ({ path: ["measures", name], value })));
  };
  return (
    <div class="list">
      {usual.length > 0 && <p class="note">The rules measure: {usual.map(([name]) => name).join(", ")}.</p>}
      {measures.map(([name, formula]) => (
        <div class="item" key={name}>
          <NameInput
            label="Name of the measure"
            taken={measures.map(([other]) => other)}
            value={name}
            onChange={(to) => void rename(["measures", name], { from: name, to })}
          />
          <TextInput
            label={`Formula of ${name}`}
            value={textOf(formula)}
            onChange={(value) => update(["measures", name], () => value)}
          />
          <Remove
            label={name}
            onClick={() => void edit([{ path: measures.length > 1 ? ["measures", name] : ["measures"], value: null }])}
          />
        </div>
      ))}
      <FaultNote fault={faultAt(["measures"])} />
      <div class="bar">
        <LinkButton onClick={add}>+ Add a measure</LinkButton>
      </div>
    </div>
  );
}
