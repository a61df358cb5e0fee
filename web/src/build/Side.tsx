import { Fragment, type JSX } from "preact";
import { useState } from "preact/hooks";

import { END, type Edit, type Table, type Toml } from "../engine/protocol";
import {
  best,
  edit,
  faultAt,
  groupOf,
  inGroup,
  layout,
  outline,
  parsed,
  rename,
  sides,
  update,
  wholeOf,
} from "../fight/current";
import { get, isTable, items, nameOf, spoken, textOf, valueAt, withKey } from "../fight/toml";
import { FaultNote } from "../parts/Faults";
import { Fold } from "../parts/Fold";
import { LinkButton, NameInput, once, Remove, Select } from "../parts/inputs";
import { Fields } from "./Fields";
import { Picker } from "./Picker";
import { Unit } from "./Unit";

const MOST_SHOWN = 200;
const SIDE_STATS = "side_stats";

/** What the picker is open for: a group to add to, or the place of a unit to replace. */
type Picking = { group: number } | { place: number };

const areEqual = (one: Table, other: Table): boolean =>
  Object.keys(one).length === Object.keys(other).length &&
  Object.keys(one).every((key) => one[key] === get(other, key));

export function Side({ name, units, number }: { name: string; units: Toml[]; number: number }): JSX.Element {
  const [[picking, pick], [openPlace, open]] = [useState<Picking | null>(null), useState<number | null>(null)];
  const [groups, list] = [layout.value?.groups, ["sides", name]];
  const numbers = [...new Set(units.length > 0 ? units.map(groupOf) : [1])].sort((a, b) => a - b);
  const take = (added: Table[], into: Picking) => {
    const group = "group" in into ? into.group : groupOf(units[into.place]);
    const adding = (now: Toml[], unit: Table, step: number): Edit => {
      const value = inGroup(unit, group);
      if ("place" in into && step === 0) return { path: [...list, into.place], value };
      // One more of a unit is a higher count, but only if they would be the same in every way.
      const isTwin = (other: Toml) => isTable(other) && areEqual(withKey(other, "count", null), value);
      const twin = Object.keys(unit).length === 1 ? now.findIndex(isTwin) : -1;
      if (twin < 0) return { path: [...list, END], value };
      return { path: [...list, twin, "count"], value: Number(get(now[twin], "count") ?? 1) + 1 };
    };
    void edit((document) => added.map((unit, step) => adding(items(valueAt(document, list)), unit, step)));
    if (added[0]?.name === "New") open("place" in into ? into.place : units.length);
  };
  const removeSide = () => {
    const others = best.value.filter((side) => side !== name);
    void edit([
      { path: list, value: null },
      { path: [SIDE_STATS, name], value: null },
      { path: ["best"], value: others.length > 0 ? others : null },
    ]);
  };
  const row = (unit: Toml, place: number) => {
    const fellows = [...units.keys()].filter((other) => groupOf(units[other]) === groupOf(unit));
    const mover = (word: string, step: number) => {
      const other = fellows[fellows.indexOf(place) + step];
      const move = (to: number) => void edit([{ path: list, swap: [place, to] }]).then(() => open(to));
      return other !== undefined && <LinkButton onClick={() => move(other)}>{word}</LinkButton>;
    };
    const remove = () => {
      open(null);
      void edit([{ path: [...list, place], value: null }]);
    };
    // A side cannot be empty.
    const ending =
      units.length > 1 ? (
        <Remove label={nameOf(unit)} onClick={remove} />
      ) : (
        <button
          type="button"
          class="icon"
          aria-label={`Replace ${nameOf(unit)}`}
          title="Replace"
          onClick={once(() => pick({ place }))}
        >
          ⇄
        </button>
      );
    return (
      <Unit
        key={place}
        unit={unit}
        path={[...list, place]}
        whole={wholeOf(number, place)}
        isOpen={place === openPlace}
        onToggle={() => open(place === openPlace ? null : place)}
        ending={ending}
      >
        {mover("Move up", -1)}
        {mover("Move down", 1)}
        <LinkButton onClick={() => void edit([{ path: [...list, END], value: unit }])}>Duplicate</LinkButton>
        <LinkButton onClick={() => pick({ place })}>Replace…</LinkButton>
      </Unit>
    );
  };
  const fault = faultAt(list);
  return (
    <section class={`side s${number % 8}`} aria-label={`The side ${name}`}>
      <div class="bar">
        <NameInput
          label="Name of the side"
          value={name}
          taken={sides.value.map((side) => side.name)}
          onChange={(to) => void rename(list, { from: name, to })}
        />
        {sides.value.length > 2 && <Remove label={`the side ${name}`} onClick={removeSide} />}
      </div>
      {fault?.path.length === list.length && <FaultNote fault={fault} />}
      {numbers.map((group) => (
        <Fragment key={group}>
          {groups && numbers.length > 1 && <GroupTitle {...groups} group={group} />}
          <ul>{units.slice(0, MOST_SHOWN).map((unit, place) => groupOf(unit) === group && row(unit, place))}</ul>
          <div class="bar">
            <LinkButton
              label={`Add a unit to ${name}${numbers.length > 1 ? `, ${groups?.title} ${group}` : ""}`}
              onClick={() => pick({ group })}
            >
              + Add a unit
            </LinkButton>
            {groups && number > 0 && group === numbers.at(-1) && (
              <LinkButton onClick={() => pick({ group: group + 1 })}>+ Another {groups.title.toLowerCase()}</LinkButton>
            )}
          </div>
        </Fragment>
      ))}
      {units.length > MOST_SHOWN && <p class="note">{units.length - MOST_SHOWN} more are only in the text.</p>}
      <SideStats name={name} />
      {picking && (
        <Picker
          title={"group" in picking ? `Add to ${name}` : `In place of ${nameOf(units[picking.place] ?? "")}`}
          takesSeveral={"group" in picking}
          onAdd={(added) => take(added, picking)}
          onClose={() => pick(null)}
        />
      )}
    </section>
  );
}

function SideStats({ name }: { name: string }): JSX.Element | null {
  const [fields, path] = [outline.value?.rules.side ?? [], [SIDE_STATS, name]];
  if (fields.length === 0) return null;
  const own = get(get(parsed.value?.document, SIDE_STATS), name);
  return (
    <Fold title={`Stats of ${name}`} isOpen={own !== undefined || faultAt(path) !== undefined}>
      {() => (
        <Fields
          fields={fields}
          own={own}
          common={() => true}
          faultOf={(key) => faultAt([...path, key])}
          onChange={(key, next) => update([...path, key], next)}
        />
      )}
    </Fold>
  );
}

/** The list `between` says what comes before each group but the first. Past its end, `otherwise` does. */
function GroupTitle({
  title,
  between,
  otherwise,
  group,
}: {
  title: string;
  between: string;
  otherwise: string;
  group: number;
}): JSX.Element {
  const [params, field] = [
    get(parsed.value?.document, "params"),
    outline.value?.rules.params.find(({ key }) => key === otherwise),
  ];
  const [listed, usual] = [items(get(params, between)), get(params, otherwise) ?? field?.default ?? ""];
  const choose = (choice: string) => {
    const all = Array.from({ length: Math.max(listed.length, group - 1) }, (_, place) => listed[place] ?? usual);
    void edit([{ path: ["params", between], value: all.with(group - 2, choice) }]);
  };
  return (
    <div class="bar group">
      <h2>
        {title} {group}
      </h2>
      {group > 1 && group <= MOST_SHOWN && field?.type.kind === "enum" && (
        <span class="stepper">
          <span aria-hidden="true">{spoken(otherwise)} before it</span>
          <Select
            label={`${spoken(otherwise)} before ${title} ${group}`}
            value={textOf(listed[group - 2] ?? usual)}
            options={field.type.options}
            onChange={choose}
          />
        </span>
      )}
    </div>
  );
}
