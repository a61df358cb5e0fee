import type { JSX } from "preact";

import { best, edit, outline, parsed, sides } from "../fight/current";
import { get, textOf } from "../fight/toml";
import { Check, Select } from "../parts/inputs";

const AIMS = [
  { key: "maximise", words: "the most" },
  { key: "minimise", words: "the least" },
];

/** What the first side that plays best plays for. A value of the menu is a key of the scenario, a space and a measure. */
function Aim({ side }: { side: string }): JSX.Element | null {
  const measures = (outline.value?.fight?.measures ?? []).map(([name]) => name);
  const given = AIMS.flatMap(({ key }) => {
    const measure = get(parsed.value?.document, key);
    return measure === undefined ? [] : [`${key} ${textOf(measure)}`];
  });
  if (measures.length + given.length === 0) return null;
  const options = measures.flatMap((name) =>
    AIMS.map(({ key, words }): [string, string] => [`${key} ${name}`, `${side} plays for ${words} ${name}`]),
  );
  const choose = (chosen: string) =>
    edit(AIMS.map(({ key }) => ({ path: [key], value: chosen.startsWith(key) ? chosen.slice(key.length + 1) : null })));
  return (
    <Select
      label="What to play for"
      value={given[0] ?? ""}
      options={[["", `${side} plays to win`], ...options]}
      onChange={(chosen) => void choose(chosen)}
    />
  );
}

/** Both of two sides may play best, but only one of more. */
export function BestPlay(): JSX.Element | null {
  if (!outline.value?.rules.hasDecisions && get(parsed.value?.document, "best") === undefined) return null;
  const toggle = (side: string, isOn: boolean) =>
    edit(() => {
      const chosen = [
        ...best.peek().filter((other) => other !== side && sides.peek().length === 2),
        ...(isOn ? [side] : []),
      ];
      return [{ path: ["best"], value: chosen.length > 0 ? chosen : null }];
    });
  return (
    <div class="chips tools" role="group" aria-label="Best play">
      <span aria-hidden="true">Who plays as well as they can, and not by habit?</span>
      {sides.value.slice(0, 8).map(({ name }) => (
        <Check key={name} isOn={best.value.includes(name)} onChange={(isOn) => void toggle(name, isOn)}>
          {name}
        </Check>
      ))}
      {best.value[0] !== undefined && <Aim side={best.value[0]} />}
    </div>
  );
}
