/** What is wanted of a fight: a row of menus for each figure, or its bounds as text. */
import { computed } from "@preact/signals";
import type { JSX } from "preact";

import { figures, sides } from "../../fight/current";
import { Captioned, LinkButton, Remove, Select, TextInput } from "../../parts/inputs";
import { NumberInput } from "../../parts/NumberInput";
import { capital } from "../../parts/wording";
import { isTyping } from "../../work/views";
import { odds } from "../live";
import { named, type Pair } from "./state";

const VERDICT = "verdict";
/** Each has `#` for its numbers. */
const BOUNDS: Pair[] = [
  ["#..#", "between"],
  [">=#", "at least"],
  ["<=#", "at most"],
  ["#", "about"],
];
const AIMS: Pair[] = [
  ["max", "as high as can be"],
  ["min", "as low as can be"],
];
const NUMBER = /-?\d+(\.\d+)?/g;

const glance = computed(() => odds.answer.value?.forms.glance);
export const verdictWords = computed(() => glance.value?.verdict?.words ?? []);

const isSide = (name: string): boolean => sides.value.some((side) => side.name === name);
const isChance = (name: string): boolean =>
  isSide(name) || name === "draw" || Boolean(odds.answer.value?.forms.events.includes(name));

export const figureOptions = (): Pair[] =>
  figures.value.map((name) => [name, isSide(name) ? `Victory for ${name}` : capital(name)]);

/** A band around what a figure is now, if that is known. */
export function asItIs(name: string): Pair {
  const REACH = 10;
  if (name === VERDICT) return [name, verdictWords.value[Math.floor(verdictWords.value.length / 2)] ?? ""];
  if (!isChance(name)) return [name, `<=${name === "rounds" ? Math.ceil(Number(glance.value?.rounds ?? 7)) + 1 : 10}`];
  const now = 5 * Math.round(20 * (glance.value?.chances.find((it) => it.name === name)?.p ?? 0.5));
  return [name, `${Math.max(0, now - REACH)}%..${Math.min(100, now + REACH)}%`];
}

/** The middle word of the verdict, or else that the first side mostly wins. */
export const firstGoal = (): Pair => (verdictWords.value[0] ? asItIs(VERDICT) : [figures.value[0] ?? "", "70%..90%"]);

interface WantedProps {
  row: Pair;
  number: number;
  kinds: Pair[];
  onChange: (wanted: string) => void;
}

function Wanted({ row: [name, wanted], number, kinds, onChange }: WantedProps): JSX.Element {
  const [unit, numbers] = [isChance(name) ? "%" : "", [...(wanted.match(NUMBER) ?? [])]];
  const written = (kind: string, values: string[]) => {
    const left = [...values];
    return kind.replaceAll("#", () => (left.shift() ?? values[0] ?? "50") + unit);
  };
  const kind = kinds.find(([it]) => written(it, numbers) === wanted)?.[0];
  if (name === VERDICT && !isTyping.value)
    return (
      <Captioned caption="Should be">
        <Select label={`Wanted ${number}`} value={wanted} options={named(verdictWords.value)} onChange={onChange} />
      </Captioned>
    );
  if (isTyping.value || kind === undefined)
    return (
      <Captioned caption="As in 75%, <3% or 60%..80%">
        <TextInput label={`Wanted ${number}`} value={wanted} onChange={onChange} />
      </Captioned>
    );
  return (
    <>
      <Captioned caption="Should be">
        <Select
          label={`Bounds ${number}`}
          value={kind}
          options={kinds}
          onChange={(next) => onChange(written(next, numbers))}
        />
      </Captioned>
      {numbers.map((value, place) => (
        <Captioned key={place} caption={`${place > 0 ? "And" : ""} ${unit}`}>
          <NumberInput
            label={`${place > 0 ? "Upper figure" : "Figure"} ${number}`}
            value={value}
            least={unit ? 0 : null}
            most={unit ? 100 : null}
            step={unit ? 5 : 1}
            isFractional
            isNeeded
            onChange={(text) => onChange(written(kind, numbers.with(place, String(Number(text)))))}
          />
        </Captioned>
      ))}
    </>
  );
}

interface Props {
  rows: Pair[];
  /** Whether they are expectations, which are only bounds, with each figure once. There may then be none. */
  areExpected?: boolean;
  onChange: (rows: Pair[]) => void;
}

export function Goals({ rows, areExpected, onChange }: Props): JSX.Element {
  const all: Pair[] = [
    ...(verdictWords.value[0] && !areExpected ? [[VERDICT, "How hard it is"] as Pair] : []),
    ...figureOptions(),
  ];
  const free = all.filter(([name]) => rows.every(([other]) => other !== name));
  return (
    <div class="list">
      {rows.map(([name, wanted], place) => (
        <div class="item wrap" key={place}>
          <Captioned caption={areExpected ? "Figure" : "Goal"}>
            <Select
              label={`Goal ${place + 1}`}
              value={name}
              options={areExpected ? all.filter((it) => it[0] === name || free.includes(it)) : all}
              onChange={(next) => onChange(rows.with(place, asItIs(next)))}
            />
          </Captioned>
          <Wanted
            row={[name, wanted]}
            number={place + 1}
            kinds={areExpected ? BOUNDS : [...BOUNDS, ...AIMS]}
            onChange={(next) => onChange(rows.with(place, [name, next]))}
          />
          {(areExpected || rows.length > 1) && (
            <Remove label={`goal ${place + 1}`} onClick={() => onChange(rows.toSpliced(place, 1))} />
          )}
        </div>
      ))}
      {free.slice(0, 1).map(([name]) => (
        <div class="bar" key="add">
          <LinkButton onClick={() => onChange([...rows, asItIs(name)])}>
            {areExpected ? "+ Expect something" : "+ Another goal"}
          </LinkButton>
        </div>
      ))}
    </div>
  );
}
