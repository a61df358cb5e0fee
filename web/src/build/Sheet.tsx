/** A unit's stats to read, as a stat block has them. */
import type { JSX } from "preact";

import type { Field, Table, Toml, UnitForm } from "../engine/protocol";
import { outline } from "../fight/current";
import { unitField } from "../fight/forms";
import { described, inWords, recordIn } from "../fight/phrases";
import { get, isTable, items, nameOf } from "../fight/toml";
import { capital, caption, label, plainly } from "../parts/wording";

/** The stat's value in words, unless it is at its default. */
function said(stats: Toml | undefined, key: string): string {
  const [value, field] = [get(stats, key), unitField(key)];
  const isUsual = JSON.stringify(value) === JSON.stringify(field?.default);
  return value === undefined || isUsual ? "" : inWords(value, field?.type);
}

/** As in `hit points 44`, for each of the form's figures that the unit has. */
export const figuresOf = (stats: Toml | undefined, keys: string[]): string[] =>
  keys.flatMap((key) => (said(stats, key) === "" ? [] : `${label(key)}\u00a0${said(stats, key)}`));

function shownBy({ shown, groups, figures }: UnitForm): Field[] {
  const all = [...groups.flatMap(([, keys]) => keys), ...(outline.value?.rules.unit ?? []).map(({ key }) => key)];
  const keys = [...new Set(shown.length > 0 ? shown : all)].filter((key) => key !== "name" && !figures.includes(key));
  return keys.flatMap((key) => unitField(key) ?? []);
}

export function Sheet({ stats, form, leftOut }: { stats: Table; form: UnitForm; leftOut: string[] }): JSX.Element {
  const fields = shownBy(form).filter(({ key }) => said(stats, key) !== "");
  const isWrittenOut = ({ key, type }: Field) =>
    Array.isArray(get(stats, key)) &&
    recordIn(type) !== undefined &&
    !outline.value?.rules.parts.includes(recordIn(type) ?? "") &&
    items(get(stats, key)).some((item) => isTable(item) && described(recordIn(type) ?? "", item) !== "");
  const flags = fields.filter(({ key }) => get(stats, key) === true);
  const plain = fields.filter((field) => !isWrittenOut(field) && !flags.includes(field));
  return (
    <div class="sheet">
      <p class="figures">{figuresOf(stats, form.figures).map(capital).join(" · ")}</p>
      <p>
        {plain.map(({ key }) => (
          <span key={key}>
            <b>{caption(key)}</b> {said(stats, key)}{" "}
          </span>
        ))}
        {flags.map(({ key }) => (
          <span key={key}>
            <b>{caption(key)}</b>{" "}
          </span>
        ))}
      </p>
      <dl>
        {fields.filter(isWrittenOut).map(({ key, type }) => (
          <div key={key}>
            <dt>{caption(key)}</dt>
            {items(get(stats, key)).map((item, place) => (
              <dd key={place}>
                <b>{nameOf(item)}</b> {isTable(item) && described(recordIn(type) ?? "", item)}
              </dd>
            ))}
          </div>
        ))}
        {leftOut.length > 0 && (
          <div class="lacking">
            <dt>It fights without</dt>
            {leftOut.map((part) => (
              <dd key={part}>{plainly(part)}</dd>
            ))}
          </div>
        )}
      </dl>
    </div>
  );
}
