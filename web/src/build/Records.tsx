/** The named items of one record, such as cards or weapons. A change to a library's makes one of the scenario's own like it. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Field, Toml } from "../engine/protocol";
import { edit, faultAt, outline, parsed, statsOf } from "../fight/current";
import { folded, get, items, nameOf, unused } from "../fight/toml";
import { FaultNote } from "../parts/Faults";
import { LinkButton, NameInput, Select } from "../parts/inputs";
import { Fields, isTelling } from "./Fields";
import { firstRecord } from "./starting";

export const listOf = (record: string): string => outline.value?.fight?.lists[record] ?? record;

export function Records({ record, fields }: { record: string; fields: Field[] }): JSX.Element {
  const [key, [chosen, choose]] = [listOf(record), useState("")];
  const own = items(get(parsed.value?.document, key));
  const others = (outline.value?.library.names[record] ?? []).toSorted((a, b) => a.localeCompare(b));
  const names = [...new Set([...own.map(nameOf), ...others])];
  const name = names.includes(chosen) ? chosen : names[0];
  const place = own.findIndex((item) => folded(nameOf(item)) === folded(name ?? ""));
  const path = [key, place < 0 ? own.length : place];
  const set = (stat: string, value: Toml | null) => {
    const copy = place < 0 && name !== undefined ? [{ path, value: { name, like: name } }] : [];
    void edit([...copy, { path: [...path, stat], value }], true);
  };
  const create = () => {
    const fresh = unused(record, names);
    void edit([{ path: [key, own.length], value: { ...firstRecord(fields), name: fresh } }]);
    choose(fresh);
  };
  const rename = (next: string) => {
    set("name", next);
    choose(next);
  };
  const stats = statsOf(record, name ?? "");
  const remove = () => void edit([{ path: own.length > 1 ? path : [key], value: null }]);
  return (
    <>
      <p class="note">A change here holds wherever it is named in this fight.</p>
      <div class="bar wrap">
        {name !== undefined && (
          <Select label={`Which ${record}`} value={name} options={names.map((it) => [it, it])} onChange={choose} />
        )}
        {name !== undefined && place >= 0 && (
          <NameInput label={`Name of this ${record}`} value={name} onChange={rename} />
        )}
        {place >= 0 && (
          <LinkButton onClick={remove}>{get(own[place], "like") === name ? "Undo my changes" : "Delete"}</LinkButton>
        )}
        <LinkButton onClick={create}>+ New {record}</LinkButton>
      </div>
      <FaultNote fault={faultAt([key])} />
      {name !== undefined && (
        <Fields
          key={name}
          fields={fields.filter((field) => field.key !== "name")}
          own={own[place]}
          inherited={stats}
          common={isTelling(fields, stats)}
          onChange={set}
        />
      )}
    </>
  );
}
