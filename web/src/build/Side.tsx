import { Fragment, type JSX } from "preact";
import { useState } from "preact/hooks";

import type { Edit, Table, Toml } from "../engine/protocol";
import { edit, layout, outline, parsed, sides } from "../fight/current";
import { get, items, nameOf, spoken, textOf } from "../fight/toml";
import { NameInput, Remove, Select } from "../parts/inputs";
import { Picker } from "./Picker";
import { Unit } from "./Unit";

const MOST_SHOWN = 200;

export function Side({ name, units, number }: { name: string; units: Toml[]; number: number }): JSX.Element {
  const [adding, setAdding] = useState<number | null>(null);
  const groups = layout.value?.groups;
  const groupOf = (unit: Toml) => (groups && Number(get(unit, groups.stat))) || 1;
  const numbers = [...new Set(units.length > 0 ? units.map(groupOf) : [1])].sort((a, b) => a - b);
  const add = (added: Table[], group: number) => {
    const edits = added.map((unit, place): Edit => {
      const twin = units.findIndex(
        (other) => Object.keys(unit).length === 1 && nameOf(other) === unit.like && groupOf(other) === group,
      );
      if (twin >= 0) return { path: ["sides", name, twin, "count"], value: Number(get(units[twin], "count") ?? 1) + 1 };
      return {
        path: ["sides", name, units.length + place],
        value: groups && group > 1 ? { ...unit, [groups.stat]: group } : unit,
      };
    });
    void edit(edits);
  };
  return (
    <section class={`side s${number % 8}`} aria-label={`The side ${name}`}>
      <div class="bar">
        <NameInput
          label="Name of the side"
          value={name}
          onChange={(next) => void edit([{ path: ["sides", name], name: next }])}
        />
        {sides.value.length > 2 && (
          <Remove label={`the side ${name}`} onClick={() => void edit([{ path: ["sides", name], value: null }])} />
        )}
      </div>
      {numbers.map((group) => (
        <Fragment key={group}>
          {groups && numbers.length > 1 && <GroupTitle {...groups} group={group} />}
          <ul>
            {units
              .slice(0, MOST_SHOWN)
              .map(
                (unit, place) =>
                  groupOf(unit) === group && (
                    <Unit
                      key={`${place} of ${units.length}`}
                      unit={unit}
                      path={["sides", name, place]}
                      whole={outline.value?.fight?.sides[number]?.[place]}
                      isLast={units.length === 1}
                    />
                  ),
              )}
          </ul>
          <div class="bar">
            <button
              type="button"
              class="link"
              aria-label={`Add a unit to ${name}${numbers.length > 1 ? `, ${groups?.title} ${group}` : ""}`}
              onClick={() => setAdding(group)}
            >
              + Add a unit
            </button>
            {groups && number > 0 && group === numbers.at(-1) && (
              <button type="button" class="link" onClick={() => setAdding(group + 1)}>
                + Another {groups.title.toLowerCase()}
              </button>
            )}
          </div>
        </Fragment>
      ))}
      {units.length > MOST_SHOWN && <p class="note">{units.length - MOST_SHOWN} more are only in the text.</p>}
      {adding !== null && <Picker side={name} onAdd={(added) => add(added, adding)} onClose={() => setAdding(null)} />}
    </section>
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
