/** Lists of what to vary and of goals. A row is the two halves of what the command's flag takes. */
import type { JSX } from "preact";

import { figures, outline, unitPaths } from "../../fight/current";
import { Captioned, Remove, Select, TextInput } from "../../parts/inputs";

export type Pair = [string, string];

interface Props {
  rows: Pair[];
  onChange: (rows: Pair[]) => void;
}

export const flags = (rows: Pair[]): string[] => rows.map(([name, value]) => `${name}=${value.trim()}`);
export const firstVaried = (): Pair => [`${unitPaths.value.at(-1)}.count`, "1..6"];
export const firstGoal = (): Pair => [figures.value[0] ?? "", "70%..90%"];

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
        <button
          type="button"
          class="link"
          onClick={() => onChange([...rows, [`${unitPaths.value.at(-1)}.health`, "-20%..+20%:10%"]])}
        >
          + Vary something else too
        </button>
      </div>
    </div>
  );
}

export function Goals({ rows, onChange }: Props): JSX.Element {
  const options = figures.value.map((name): Pair => [name, name]);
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
        <button type="button" class="link" onClick={() => onChange([...rows, ["rounds", "<8"]])}>
          + Another goal
        </button>
      </div>
    </div>
  );
}
