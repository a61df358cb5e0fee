/** The classes of a unit, each with its level. One class is written as `like` and the level, and several as the bag. */
import type { JSX } from "preact";

import type { Edit, Path, Toml, UnitForm, Whole } from "../engine/protocol";
import { edit, outline, statsOf } from "../fight/current";
import { unitField } from "../fight/forms";
import { recordIn } from "../fight/phrases";
import { get, isTable, items, nameOf, textOf, valueAt } from "../fight/toml";
import { Menu, Remove, Select } from "../parts/inputs";
import { NumberInput } from "../parts/NumberInput";
import { caption, label, withArticle } from "../parts/wording";

type Level = [name: string, level: number];

const isClass = (name: string): boolean =>
  outline.value?.library.units.some((it) => it.isBuilt && it.name === name) ?? false;

/** The value that the record called `name`, in the unit's `stat`, has for `key`. */
export const keyOf = (stat: string, name: string, key: string): Toml | undefined =>
  get(statsOf(recordIn(unitField(stat)?.type) ?? "", name), key);

/** The engine's answer lags a moment behind the text, so what the unit says itself comes first. */
export function levelsOf(unit: Toml | undefined, { level, levels }: UnitForm, whole?: Whole): Level[] {
  const [own, inherited, like] = [get(unit, levels ?? ""), get(whole?.stats, levels ?? ""), textOf(get(unit, "like"))];
  const isKnown = outline.value?.library.names[recordIn(unitField(levels ?? "")?.type) ?? ""]?.includes(like);
  if (own === undefined && isKnown) return [[like, Number(get(unit, level ?? "") ?? 1)]];
  const bag = isTable(own) && Object.values(own).every((it) => typeof it === "number") ? own : inherited;
  return Object.entries(isTable(bag) ? bag : {}).map(([name, copies]) => [name, Number(copies)]);
}

function edits(path: Path, unit: Toml | undefined, form: UnitForm, next: Level[]): Edit[] {
  const [level, levels, like] = [form.level ?? "", form.levels ?? "", textOf(get(unit, "like"))];
  const [[first = "", copies = 1] = []] = next;
  const changes: Record<string, Toml | null> =
    next.length === 1 && isClass(like) && isClass(first)
      ? { like: first, [level]: copies, [levels]: null }
      : {
          ...(isClass(like) && { name: nameOf(unit ?? ""), like: null }),
          [level]: null,
          [levels]: Object.fromEntries(next),
        };
  // What went with a class that is gone, such as its subclass, goes too.
  for (const [stat, [other, key]] of Object.entries(form.narrowings)) {
    const isGone = (item: Toml) =>
      keyOf(stat, nameOf(item), key) !== undefined &&
      next.every(([name]) => keyOf(other, name, key) !== keyOf(stat, nameOf(item), key));
    const kept = items(get(unit, stat)).filter((item) => !isGone(item));
    if (other === levels && kept.length < items(get(unit, stat)).length) changes[stat] = kept.length > 0 ? kept : null;
  }
  return Object.entries(changes).map(([key, value]) => ({ path: [...path, key], value }));
}

export function Levels({
  unit,
  path,
  form,
  whole,
}: {
  unit: Toml;
  path: Path;
  form: UnitForm;
  whole?: Whole;
}): JSX.Element {
  const [all, title, most] = [
    levelsOf(unit, form, whole),
    caption(form.levels ?? ""),
    unitField(form.level ?? "")?.most,
  ];
  const names = outline.value?.library.names[recordIn(unitField(form.levels ?? "")?.type) ?? ""] ?? [];
  const others = names.filter((name) => all.every(([own]) => own !== name));
  const spare = (most ?? Infinity) - all.reduce((sum, [, level]) => sum + level, 0);
  const change = (update: (old: Level[]) => Level[]) =>
    void edit(
      (document) => edits(path, valueAt(document, path), form, update(levelsOf(valueAt(document, path), form, whole))),
      { isBurst: true },
    );
  return (
    <div class="field wide list" role="group" aria-label={title}>
      <span class="caption" aria-hidden="true">
        {title}
      </span>
      {all.map(([name, level], place) => (
        <div class="item" key={place}>
          <Select
            label={`${title} ${place + 1}`}
            value={name}
            options={[name, ...others].sort()}
            onChange={(next) => change((old) => old.with(place, [next, old[place]?.[1] ?? 1]))}
          />
          <NumberInput
            label={`${caption(form.level ?? "")} in ${name}`}
            value={String(level)}
            least={1}
            most={Number.isFinite(spare) ? level + spare : null}
            isNeeded
            onChange={(text) => change((old) => old.with(place, [old[place]?.[0] ?? name, Number(text)]))}
          />
          {all.length > 1 && <Remove label={name} onClick={() => change((old) => old.toSpliced(place, 1))} />}
        </div>
      ))}
      {spare > 0 && (
        <Menu
          label={`Add ${withArticle(label(form.levels ?? ""))}`}
          prompt="Add another…"
          options={others}
          onChoose={(name) => change((old) => [...old, [name, 1]])}
        />
      )}
    </div>
  );
}
