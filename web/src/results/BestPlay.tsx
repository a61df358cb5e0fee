import type { JSX } from "preact";

import { outline, sides } from "../fight/current";
import { Check } from "../parts/inputs";
import { change } from "../work/current";
import { method } from "./live";

/** Both of two sides may play best, but only one of more. */
export function BestPlay(): JSX.Element | null {
  const best = method.value.best ?? [];
  if (!outline.value?.rules.hasDecisions && best.length === 0) return null;
  const others = (side: string) => best.filter((other) => other !== side && sides.value.length === 2);
  return (
    <div class="chips" role="group" aria-label="Best play">
      <span aria-hidden="true">Best play</span>
      {sides.value.slice(0, 8).map(({ name }) => (
        <Check
          key={name}
          isOn={best.includes(name)}
          onChange={(isOn) => change({ best: isOn ? [...others(name), name] : others(name) })}
        >
          {name}
        </Check>
      ))}
    </div>
  );
}
