/** Lists of what to vary and of goals. A row is the two halves of what the command's flag takes. */
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { knobsOf } from "../../build/Unit";
import { figures, outline, sides, unitPaths } from "../../fight/current";
import { get, withName } from "../../fight/toml";
import { Captioned, LinkButton, Remove, Select, TextInput } from "../../parts/inputs";
import { renamed, type NewName } from "../../work/current";

const STEPS = 10;

export type Pair = [string, string];

interface Props {
  rows: Pair[];
  onChange: (rows: Pair[]) => void;
}

export const flags = (rows: Pair[]): string[] => rows.map(([name, value]) => `${name}=${value.trim()}`);
export const named = (names: string[]): Pair[] => names.map((name) => [name, name]);
export const given = (text: string): string | null => text.trim() || null;
export const firstGoal = (): Pair => [figures.value[0] ?? "", "70%..90%"];

/** From about half of what the last unit has to half as much again. */
export function firstVaried(): Pair {
  const unit = sides.value.at(-1)?.units.at(-1) ?? {};
  const [knob = "count"] = knobsOf(unit);
  const now = Number(get(unit, knob)) || 1;
  const [step, path] = [Math.ceil(now / STEPS), `${unitPaths.value.at(-1)}.${knob}`];
  const [least, most] = [now - step * Math.floor(now / 2 / step), Math.max(now + step * Math.floor(now / 2 / step), 6)];
  return [path, `${least}..${most}${step > 1 ? `:${step}` : ""}`];
}

/** A name that is a whole value, such as that of a goal. */
export const inName = (name: string, { from, to }: NewName): string => (name === from ? to : name);
export const inGoals = (goals: Pair[], newName: NewName): Pair[] =>
  goals.map(([name, wanted]) => [inName(name, newName), wanted]);
export const inPaths = (rows: Pair[], newName: NewName): Pair[] =>
  rows.map(([path, values]) => [withName(path, newName), values]);

/** It follows the fight until the user changes it. After that it follows only new names, by `rename`. */
export function useDefault<Value>(
  usual: Value,
  rename: (value: Value, newName: NewName) => Value,
): [Value, (value: Value) => void] {
  const [[own, setOwn], newName] = [useState<Value | undefined>(undefined), renamed.value];
  useEffect(() => void (own !== undefined && newName && setOwn(rename(own, newName))), [newName]);
  return [own ?? usual, setOwn];
}

/** Some texts, and what ties a control to one of them. */
export function useForm<Key extends string>(first: Record<Key, string>) {
  const [form, setForm] = useState(first);
  const set = (key: Key, text: string) => setForm((old) => ({ ...old, [key]: text }));
  const bind = (key: Key, label: string) => ({ label, value: form[key], onChange: (text: string) => set(key, text) });
  return { form, bind };
}

function paths(): string[] {
  const rules = outline.value?.rules;
  const keys = [
    "count",
    ...(rules?.unit ?? [])
      .filter((field) => field.key !== "name")
      .slice(0, 12)
      .map((field) => field.key),
    "like",
  ];
  return [
    ...unitPaths.value.slice(0, 30).flatMap((unit) => keys.map((key) => `${unit}.${key}`)),
    ...(rules?.params ?? []).map((field) => field.key),
  ];
}

export function Varied({ rows, onChange }: Props): JSX.Element {
  return (
    <div class="list">
      {rows.map(([path, values], place) => (
        <div class="item" key={place}>
          <Captioned caption="Vary">
            <TextInput
              label={`Vary ${place + 1}`}
              value={path}
              suggestions={paths()}
              onChange={(next) => onChange(rows.with(place, [next, values]))}
            />
          </Captioned>
          <Captioned caption="Over, as in 5..15 or 1d6,1d8">
            <TextInput
              label={`Values ${place + 1}`}
              value={values}
              onChange={(next) => onChange(rows.with(place, [path, next]))}
            />
          </Captioned>
          <Remove
            label={`varied value ${place + 1}`}
            disabled={rows.length === 1}
            onClick={() => onChange(rows.toSpliced(place, 1))}
          />
        </div>
      ))}
      <div class="bar">
        <LinkButton onClick={() => onChange([...rows, [`${unitPaths.value.at(-1)}.health`, "-20%..+20%:10%"]])}>
          + Vary something else too
        </LinkButton>
      </div>
    </div>
  );
}

export function Goals({ rows, onChange }: Props): JSX.Element {
  const options = named(figures.value);
  return (
    <div class="list">
      {rows.map(([name, wanted], place) => (
        <div class="item" key={place}>
          <Captioned caption="Goal">
            <Select
              label={`Goal ${place + 1}`}
              value={name}
              options={options}
              onChange={(next) => onChange(rows.with(place, [next, wanted]))}
            />
          </Captioned>
          <Captioned caption="As in 75%, <3%, 60%..80% or max">
            <TextInput
              label={`Wanted ${place + 1}`}
              value={wanted}
              onChange={(next) => onChange(rows.with(place, [name, next]))}
            />
          </Captioned>
          <Remove
            label={`goal ${place + 1}`}
            disabled={rows.length === 1}
            onClick={() => onChange(rows.toSpliced(place, 1))}
          />
        </div>
      ))}
      <div class="bar">
        <LinkButton onClick={() => onChange([...rows, ["rounds", "<8"]])}>+ Another goal</LinkButton>
      </div>
    </div>
  );
}
