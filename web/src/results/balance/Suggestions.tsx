/** A button for each set of values that a study has found, which writes them into the fight. */
import type { JSX } from "preact";

import { applySettings, complain } from "../../fight/current";
import { tell } from "../../work/notice";

const MOST_SUGGESTED = 12;

type Values = Record<string, string | number | boolean>;
export type Offer = (values: Values) => { label: string; apply: () => Promise<void> };

interface Suggestion {
  set: Values;
  reached?: boolean;
  error?: string | null;
}

export const asSettings: Offer = (values) => {
  const pairs = Object.entries(values);
  return {
    label: pairs.map(([path, value]) => `${path.replaceAll('"', "").replaceAll(".", " ")} → ${value}`).join(", "),
    apply: () => applySettings(pairs.map(([path, value]) => `${path}=${value}`)),
  };
};

export function Suggestions({ json, offer }: { json: string; offer: Offer }): JSX.Element | null {
  const { top, changes, points = [] } = JSON.parse(json) as Partial<Record<string, Suggestion[]>>;
  const all = top ?? changes ?? (points.length <= MOST_SUGGESTED ? points : []);
  const shown = all.filter(({ error, reached }, place) => !error && (reached !== false || place === 0));
  if (shown.length === 0) return null;
  return (
    <div class="chips suggestions" role="group" aria-label="Apply to the fight">
      <span aria-hidden="true">Apply</span>
      {shown.slice(0, MOST_SUGGESTED).map(({ set }, place) => {
        const { label, apply } = offer(set);
        return (
          <button
            key={place}
            type="button"
            class={top && place === 0 ? "primary" : ""}
            onClick={() => void apply().then(() => tell(`Applied ${label}.`), complain)}
          >
            {label}
          </button>
        );
      })}
    </div>
  );
}
