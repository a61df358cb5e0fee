/** A button for each set of values that a study has found. It gives the fight that was studied, with those values. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { ask } from "../../engine/pool";
import type { Edit, Files, Suggestion } from "../../engine/protocol";
import { retitled, TOO_LATE } from "../../fight/current";
import { textOf } from "../../fight/toml";
import { label } from "../../parts/wording";
import { change, files, work } from "../../work/current";
import { complain, tell } from "../../work/notice";
import { areSame, SCENARIO } from "../../work/work";
import { titleOf } from "../Glance";

export interface Offered {
  label: string;
  edits: (studied: Files) => Edit[] | Promise<Edit[]>;
}

export type Offer = (suggestion: Suggestion) => Offered;

/** As in `Ogre hit points`, for `Ogre.health`. */
export function pathInWords(path: string): string {
  const steps = path.match(/"[^"]*"|'[^']*'|[^.]+/g) ?? [];
  const said = (step: string, place: number) =>
    place === steps.length - 1 && /^\w+\+?$/.test(step)
      ? label(step.replace("+", ""))
      : step.replace(/^["']|["']$/g, "");
  return steps.map((step, place) => (step === "*" ? "all:" : said(step, place))).join(" ");
}

export const asSettings: Offer = ({ values, settings }) => ({
  label: values.map(([path, value]) => `${pathInWords(path)} → ${textOf(value)}`).join(", ") || "no change",
  edits: (studied) => ask("settings", { files: studied, path: SCENARIO, settings }),
});

/** The fight becomes the one that was `studied`, with an offer's changes, if it is still as `expected`. Gives its text. */
export async function apply(offered: Offered, studied: Files, expected = studied): Promise<string> {
  const text = studied[SCENARIO] ?? "";
  const [{ document }, title] = [await ask("edit", { text: expected[SCENARIO] ?? "", edits: [] }), work.peek()?.name];
  // An earlier suggestion may have given the fight its title.
  const kept = expected === studied || !work.peek()?.follows || !title ? [] : [{ path: ["title"], value: title }];
  const next = await retitled(
    document,
    await ask("edit", { text, edits: [...(await offered.edits(studied)), ...kept] }),
  );
  if (!areSame(files.peek(), expected)) throw new Error(TOO_LATE);
  if (next.changed.text !== expected[SCENARIO])
    change({ files: { ...studied, [SCENARIO]: next.changed.text }, ...(next.title && { name: next.title }) });
  return next.changed.text;
}

interface Props {
  title?: string;
  suggestions: Suggestion[];
  studied: Files;
  offer: Offer;
  /** Whether the first is the study's answer. */
  hasBest?: boolean;
  /** Whether each has a row of its own, with its odds. */
  isListed?: boolean;
  /** The files that an earlier suggestion of this study has left. */
  applied?: Files;
}

export function Suggestions({
  title = "Use",
  suggestions,
  studied,
  offer,
  hasBest,
  isListed,
  applied,
}: Props): JSX.Element {
  const [made, setMade] = useState([applied?.[SCENARIO]]);
  // One suggestion may take the place of another, but never of the user's own changes.
  const isSafe = (now: Files = {}) =>
    areSame(now, { ...studied, [SCENARIO]: (made.includes(now[SCENARIO]) ? now : studied)[SCENARIO] ?? "" });
  const take = async (offered: Offered) => {
    const now = files.peek() ?? {};
    const text = await apply(offered, studied, areSame(now, studied) ? studied : now);
    setMade((old) => [...old, text]);
    tell(`The fight now has ${offered.label}.`);
  };
  return (
    <div class={`chips suggestions ${isListed ? "listed" : ""}`} role="group" aria-label="Use in the fight">
      <span aria-hidden="true">{title}</span>
      {suggestions.map((suggestion, place) => (
        <button
          key={place}
          type="button"
          class={hasBest && place === 0 ? "primary" : ""}
          disabled={!isSafe(files.value)}
          onClick={() => void take(offer(suggestion)).catch(complain)}
        >
          {offer(suggestion).label}
          {suggestion.glance.verdict && ` (${suggestion.glance.verdict.word})`}
          {isListed && <small>{suggestion.glance.chances.map((it) => `${titleOf(it)} ${it.shown}`).join(" · ")}</small>}
        </button>
      ))}
    </div>
  );
}
