/** What a study is to vary: a row of menus for each number, or its path and values as text. */
import type { JSX } from "preact";

import { Captioned, LinkButton, Remove, Select, TextInput } from "../../parts/inputs";
import { NumberInput } from "../../parts/NumberInput";
import { isTyping } from "../../work/views";
import { around, dials, nextVaried, range } from "./dials";
import { named, type Pair } from "./state";

const RANGE = /^(-?[\d.]*\d)\.\.(-?[\d.]*\d)(:[\d.]+)?$/;

function Row({
  row: [path, values],
  number,
  onChange,
}: {
  row: Pair;
  number: number;
  onChange: (row: Pair) => void;
}): JSX.Element {
  const [dial, [, from = "", to] = []] = [dials.value.find((it) => it.path === path), RANGE.exec(values) ?? undefined];
  if (isTyping.value || !dial || to === undefined)
    return (
      <>
        <Captioned caption="Vary">
          <TextInput
            label={`Vary ${number}`}
            value={path}
            suggestions={dials.value.map((it) => it.path)}
            onChange={(next) => onChange([next, values])}
          />
        </Captioned>
        <Captioned caption="Over, as in 5..15 or 1d6,1d8">
          <TextInput label={`Values ${number}`} value={values} onChange={(next) => onChange([path, next])} />
        </Captioned>
      </>
    );
  const choose = (chosen = dial) => onChange(around(chosen));
  const end = (word: string, value: string, moved: (value: number) => [number, number]) => (
    <Captioned caption={word}>
      <NumberInput
        {...dial}
        label={`${word} ${number}`}
        value={value}
        step={dial.isFractional ? 0.05 : 1}
        isNeeded
        onChange={(text) => onChange([path, range(...moved(Number(text)), dial.isFractional)])}
      />
    </Captioned>
  );
  return (
    <>
      <Captioned caption="Whose">
        <Select
          label={`Whose ${number}`}
          value={dial.owner}
          options={named([...new Set(dials.value.map(({ owner }) => owner))])}
          onChange={(next) => choose(dials.value.find(({ owner }) => owner === next))}
        />
      </Captioned>
      <Captioned caption="What">
        <Select
          label={`What ${number}`}
          value={path}
          options={dials.value.filter(({ owner }) => owner === dial.owner).map((it) => [it.path, it.title])}
          onChange={(next) => choose(dials.value.find((it) => it.path === next))}
        />
      </Captioned>
      {end("From", from, (next) => [next, Number(to)])}
      {end("To", to, (next) => [Number(from), next])}
    </>
  );
}

/** There are at `least` so many rows. */
export function Varied({
  rows,
  least = 1,
  onChange,
}: {
  rows: Pair[];
  least?: number;
  onChange: (rows: Pair[]) => void;
}): JSX.Element {
  return (
    <div class="list">
      {rows.map((row, place) => (
        <div class="item wrap" key={place}>
          <Row row={row} number={place + 1} onChange={(next) => onChange(rows.with(place, next))} />
          {rows.length > least && (
            <Remove label={`varied value ${place + 1}`} onClick={() => onChange(rows.toSpliced(place, 1))} />
          )}
        </div>
      ))}
      <div class="bar">
        <LinkButton onClick={() => onChange([...rows, nextVaried(rows)])}>
          {rows.length > 0 ? "+ Vary something else too" : "Choose what may change"}
        </LinkButton>
      </div>
    </div>
  );
}
