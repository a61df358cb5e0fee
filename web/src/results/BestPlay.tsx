import type { JSX } from "preact";

import { best, edit, outline, parsed, sides } from "../fight/current";
import { get } from "../fight/toml";
import { Check } from "../parts/inputs";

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
    <div class="chips" role="group" aria-label="Best play">
      <span aria-hidden="true">Best play</span>
      {sides.value.slice(0, 8).map(({ name }) => (
        <Check key={name} isOn={best.value.includes(name)} onChange={(isOn) => void toggle(name, isOn)}>
          {name}
        </Check>
      ))}
    </div>
  );
}
