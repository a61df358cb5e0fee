/** The named items of one record, such as cards or weapons. A change to a library's makes one of the scenario's own like it. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { END } from "../engine/protocol";
import type { Update } from "../fight/amendment";
import { edit, faultAt, fieldsOf, newFault, outline, parsed, rename, statsOf, TOO_LATE, TRAIT } from "../fight/current";
import { folded, get, isTable, items, nameOf, unused } from "../fight/toml";
import { FaultNote } from "../parts/Faults";
import { LinkButton, NameInput, Select } from "../parts/inputs";
import { label } from "../parts/wording";
import { complain } from "../work/notice";
import { Fields, isTelling } from "./Fields";
import { firstRecord } from "./starting";

export const listOf = (record: string): string => outline.value?.fight?.lists[record] ?? record;

export function Records({ record }: { record: string }): JSX.Element {
  const [key, [chosen, choose]] = [listOf(record), useState("")];
  const own = items(get(parsed.value?.document, key));
  const others = (outline.value?.library.names[record] ?? []).toSorted((a, b) => a.localeCompare(b));
  const names = [...new Set([...own.map(nameOf), ...others])];
  const name = names.includes(chosen) ? chosen : names[0];
  const place = own.findIndex((item) => folded(nameOf(item)) === folded(name ?? ""));
  const [path, fields] = [[key, place], fieldsOf(record, name) ?? []];
  const set = (stat: string, update: Update) =>
    void edit(
      (document) => {
        const now = items(get(document, key));
        const found = now.findIndex((item) => folded(nameOf(item)) === folded(name ?? ""));
        if (found < 0 && place >= 0) throw new Error(TOO_LATE);
        const copy = found < 0 && name !== undefined ? [{ path: [key, END], value: { name, like: name } }] : [];
        return [...copy, { path: [key, found < 0 ? now.length : found, stat], value: update(get(now[found], stat)) }];
      },
      { isBurst: true },
    );
  const create = () => {
    const fresh = unused(record, names);
    // Only the rules can make a new trait, so this one starts as the one in view.
    const start = record === TRAIT ? { like: name ?? "" } : firstRecord(fields);
    void edit([{ path: [key, END], value: { ...start, name: fresh } }]);
    choose(fresh);
  };
  const renameTo = (to: string) => {
    if (names.some((other) => other !== name && folded(other) === folded(to)))
      return complain(`There is already one called ${to}.`);
    void rename(path, { from: name ?? "", to }).then(() => choose(to));
  };
  const stats = statsOf(record, name ?? "");
  const model = get(outline.value?.library.models[record], name ?? "");
  const remove = () =>
    void edit(async () => {
      const edits = [{ path: own.length > 1 ? path : [key], value: null }];
      if (await newFault(edits)) throw new Error(`Something in this fight has ${name}. Take it out of there first.`);
      return edits;
    });
  return (
    <>
      <p class="note">A change here holds wherever it is named in this fight.</p>
      <div class="bar wrap">
        {name !== undefined && (
          <Select label={`Which ${record}`} value={name} options={names.map((it) => [it, it])} onChange={choose} />
        )}
        {name !== undefined && place >= 0 && (
          <NameInput label={`Name of this ${record}`} value={name} taken={names} onChange={renameTo} />
        )}
        {place >= 0 && (
          <LinkButton onClick={remove}>{get(own[place], "like") === name ? "Undo my changes" : "Delete"}</LinkButton>
        )}
        <LinkButton onClick={create}>+ New {label(record).toLowerCase()}</LinkButton>
      </div>
      <FaultNote fault={faultAt([key])} />
      {name !== undefined && (
        <Fields
          key={name}
          fields={fields.filter((field) => field.key !== "name")}
          own={own[place]}
          inherited={isTable(model) ? model : stats}
          amends={place < 0 || get(own[place], "like") !== undefined}
          common={isTelling(fields, stats)}
          onChange={set}
        />
      )}
    </>
  );
}
