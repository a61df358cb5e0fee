/** A button for each set of values that a study has found. It gives the fight that was studied, with those values. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { ask } from "../../engine/pool";
import type { Edit, Files, Suggestion } from "../../engine/protocol";
import { textOf } from "../../fight/toml";
import { files, setFile } from "../../work/current";
import { complain, tell } from "../../work/notice";
import { areSame, SCENARIO } from "../../work/work";

export type Offer = (suggestion: Suggestion) => { label: string; edits: (studied: Files) => Edit[] | Promise<Edit[]> };

export const asSettings: Offer = ({ values, settings }) => ({
  label: values
    .map(([path, value]) => `${path.replaceAll('"', "").replaceAll(".", " ")} → ${textOf(value)}`)
    .join(", "),
  edits: (studied) => ask("settings", { files: studied, path: SCENARIO, settings }),
});

interface Props {
  suggestions: Suggestion[];
  studied: Files;
  offer: Offer;
  /** Whether the first is the study's answer. */
  hasBest: boolean;
}

export function Suggestions({ suggestions, studied, offer, hasBest }: Props): JSX.Element {
  const [made] = useState(() => new Set<string | undefined>());
  // One suggestion may take the place of another, but never of the user's own changes.
  const isSafe = (now: Files = {}) =>
    areSame(now, { ...studied, [SCENARIO]: (made.has(now[SCENARIO]) ? now : studied)[SCENARIO] ?? "" });
  const apply = async ({ label, edits }: ReturnType<Offer>) => {
    const { text } = await ask("edit", { text: studied[SCENARIO] ?? "", edits: await edits(studied) });
    if (!isSafe(files.peek())) return;
    made.add(text);
    if (files.peek()?.[SCENARIO] !== text) setFile(SCENARIO, text);
    tell(`Applied ${label} to the fight that was studied.`);
  };
  return (
    <div class="chips suggestions" role="group" aria-label="Apply to the fight">
      <span aria-hidden="true">Apply</span>
      {suggestions.map(offer).map((offered, place) => (
        <button
          key={place}
          type="button"
          class={hasBest && place === 0 ? "primary" : ""}
          disabled={!isSafe(files.value)}
          onClick={() => void apply(offered).catch(complain)}
        >
          {offered.label}
        </button>
      ))}
    </div>
  );
}
