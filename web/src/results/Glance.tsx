/** The odds as they are first read: the verdict, a few chances, and the assumptions that those rest on. */
import type { JSX } from "preact";

import type { Forms, Glance, GlanceAssumption, GlanceChance, GlanceVerdict } from "../engine/protocol";
import { edit, sides } from "../fight/current";
import { capital } from "../parts/wording";

export const titleOf = ({ name, isWin }: GlanceChance): string => (isWin ? `Victory for ${name}` : name);

function Verdict({ word, words, reasons, doubt }: GlanceVerdict): JSX.Element {
  const place = words.indexOf(word);
  return (
    <>
      <h2 id="verdict">{capital(word)}</h2>
      <ol class="scale" aria-hidden="true">
        {words.map((other, step) => (
          <li
            key={other}
            class={step === place ? "here" : step < place ? "past" : ""}
            style={{ "--share": step / (words.length - 1) }}
          >
            {other}
          </li>
        ))}
      </ol>
      {(reasons ?? doubt) && (
        <p class="note">
          {reasons && `${capital(reasons)}.`} {doubt}
        </p>
      )}
    </>
  );
}

export function Summary({ forms: { glance, headline } }: { forms: Forms }): JSX.Element {
  const colour = ({ name, isWin }: GlanceChance) =>
    isWin ? `s${sides.value.findIndex((it) => it.name === name) % 8}` : "";
  return (
    <>
      {glance.verdict && <Verdict {...glance.verdict} />}
      <p class={glance.verdict ? "verdict" : "verdict lead"} dangerouslySetInnerHTML={{ __html: headline }} />
      <dl class="tiles">
        {glance.chances.map((chance) => (
          <div key={titleOf(chance)} class={colour(chance)} style={{ "--share": chance.p }}>
            <dt>{titleOf(chance)}</dt>
            <dd>
              <b>{chance.shown}</b> {chance.range && <small>{chance.range}</small>}
            </dd>
          </div>
        ))}
        {glance.rounds && glance.rounds !== "0" && glance.chances.length < 4 && (
          <div>
            <dt>Rounds, on average</dt>
            <dd>
              <b>{glance.rounds}</b>
            </dd>
          </div>
        )}
      </dl>
    </>
  );
}

export function Assumptions({ glance: { assumptions, chances, verdict } }: { glance: Glance }): JSX.Element | null {
  const settle = ({ set }: GlanceAssumption) =>
    void edit(Object.entries(set).map(([key, value]) => ({ path: ["params", key], value })));
  const changes = ({ word, cells }: GlanceAssumption) => {
    const moved = chances.flatMap((it, place) => (cells[place] === it.shown ? [] : `${titleOf(it)} ${cells[place]}`));
    return [word && word !== verdict?.word ? capital(word) : [], moved].flat().join(" · ") || "No change";
  };
  if (assumptions.length === 0) return null;
  return (
    <section class="card" id="assumptions">
      <h2>What this rests on</h2>
      <p class="note">
        The rules have to guess at these, and the ranges above cover them. Say which is so at your table.
      </p>
      <ul>
        {assumptions.map((other) => (
          <li key={other.label} class="item">
            <span class="grow">
              If {other.label} <small class="hint">{changes(other)}</small>
            </span>
            <button type="button" aria-label={`That is so: ${other.label}`} onClick={() => settle(other)}>
              That is so
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
