/** The forms of bags and of sets, which hold no other forms. */
import type { JSX } from "preact";

import type { Table, Toml } from "../engine/protocol";
import { amendedCopies, isAmendment, within, withMember, withMore, type Update } from "../fight/amendment";
import { outline, statsOf } from "../fight/current";
import { gist } from "../fight/phrases";
import { folded, get, isTable, items, textOf, withKey } from "../fight/toml";
import { Check, Menu, Remove } from "../parts/inputs";
import { NumberInput } from "../parts/NumberInput";
import { entryOf, isAmending, type ValueProps } from "./value";

export function Bag(props: ValueProps): JSX.Element {
  const { shape, label, own, inherited, onChange } = props;
  const [amends, beneath] = [isAmending(props), isTable(inherited) ? inherited : {}];
  const whole = (value?: Toml): Table => (isTable(value) ? value : value === undefined ? beneath : {});
  const all = Object.entries(amends ? amendedCopies(own, beneath) : whole(own));
  const copies = Object.fromEntries(all.filter(([, count]) => !amends || count !== 0));
  const set = (name: string, count: number | null) =>
    onChange(
      amends
        ? withMore(name, (count ?? 0) - Number(get(beneath, name) ?? 0))
        : (now) => withKey(whole(now), name, count),
    );
  const names =
    shape.kind === "enum"
      ? shape.options
      : shape.kind === "record"
        ? (outline.value?.library.names[shape.name] ?? [])
        : [];
  return (
    <div class="list">
      {Object.entries(copies).map(([name, count]) => (
        <div class="item" key={name}>
          <span class="grow">
            {name} <small>{shape.kind === "record" && gist(shape.name, statsOf(shape.name, name))}</small>
          </span>
          <NumberInput
            label={`Copies of ${name}`}
            least={0}
            value={textOf(count)}
            isNeeded
            onChange={(text) => /^\d+$/.test(text) && set(name, Number(text))}
          />
          <Remove label={name} onClick={() => set(name, null)} />
        </div>
      ))}
      <Menu
        label={`Add to ${label}`}
        prompt="Add…"
        options={names.filter((name) => get(copies, name) === undefined)}
        onChoose={(name) => set(name, 1)}
      />
    </div>
  );
}

/** A table of bools may also be the list of the keys that are true. */
export function Members(props: ValueProps & { keys: string[] }): JSX.Element {
  const { keys, own, inherited, onChange } = props;
  const lists = (list: Toml | null | undefined, key: string) => items(list).some((it) => folded(textOf(it)) === key);
  const has = (table: Toml | null | undefined, key: string, beneath: boolean): boolean => {
    if (isAmendment(table ?? undefined, keys))
      return lists(get(table, "add"), key) || (beneath && !lists(get(table, "remove"), key));
    if (typeof table === "string" || Array.isArray(table)) return lists(table, key);
    return (entryOf(table, key) ?? beneath) === true;
  };
  const chosen = (table?: Toml) => keys.filter((key) => has(table, key, has(inherited, key, false)));
  const toggle = (key: string, isOn: boolean): Update => {
    if (isAmending(props, keys)) return withMember(key, isOn, has(inherited, key, false));
    if (isTable(own)) return within(key, () => isOn);
    return (now) => keys.filter((other) => (other === key ? isOn : chosen(now).includes(other)));
  };
  return (
    <div class="chips">
      {keys.map((key) => (
        <Check key={key} isOn={chosen(own).includes(key)} onChange={(isOn) => onChange(toggle(key, isOn))}>
          {key.replaceAll("_", " ")}
        </Check>
      ))}
    </div>
  );
}
