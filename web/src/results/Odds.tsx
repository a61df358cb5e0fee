/** The odds, with the answer first: a glance, who does the work and a fight to watch, and then all the figures. */
import type { JSX } from "preact";

import { emptySides, hasBestPlay, sides } from "../fight/current";
import { formOfSide } from "../fight/forms";
import { Faults } from "../parts/Faults";
import { InView } from "../parts/InView";
import { LinkButton } from "../parts/inputs";
import { capital, inQuotes, listed, plainly, plural, withArticle } from "../parts/wording";
import { files } from "../work/current";
import { showsFigures } from "../work/views";
import { areSame } from "../work/work";
import { Adjust } from "./Adjust";
import { BestPlay } from "./BestPlay";
import { Figures } from "./Figures";
import { Assumptions, Summary } from "./Glance";
import { Busy, Result } from "./Job";
import { comparison, differences, odds, pinned } from "./live";
import { Report, Warnings } from "./Report";
import { Shares } from "./Shares";
import { Typical } from "./Typical";

const MOST_DIFFERENCES = 8;

/** What a fight lacks before it has any odds. */
function lacking(): string | undefined {
  const wanted = emptySides.value.map((side) => {
    const { noun } = formOfSide(sides.value.indexOf(side));
    return withArticle(noun) + (side.name === plural(noun) ? "" : ` to ${side.name}`);
  });
  return wanted.length > 0 ? `Add ${listed(wanted)}, and the odds appear.` : undefined;
}

function showFigures(): void {
  showsFigures.value = true;
  requestAnimationFrame(() => {
    document.querySelector<HTMLElement>("#figures > summary")?.focus();
    document.getElementById("figures")?.scrollIntoView();
  });
}

export function Odds(): JSX.Element {
  const [now, answer] = [{ files: files.value }, odds.answer.value];
  const isOutdated = odds.whyOutdated(now) !== undefined;
  const settled = isOutdated || odds.isBusy.value ? undefined : answer?.basis.files;
  const stop = () => [odds, comparison].forEach((job) => job.stop());
  if (lacking()) return <p class="card empty">{lacking()}</p>;
  return (
    <>
      <div class="bar tools">
        <span class="grow">
          <Busy job={odds} onStop={stop} isBrief />
        </span>
        <button
          type="button"
          title="Keep the fight as it is now, to see what your next changes do"
          aria-pressed={pinned.value !== null}
          onClick={() => (pinned.value = pinned.value ? null : (files.value ?? null))}
        >
          Pin to compare
        </button>
      </div>
      <Faults faults={odds.faults.value} />
      {pinned.value && <Change />}
      <Result job={odds} now={now} id="odds">
        {({ forms }) => (
          <>
            <section class="card glance">
              <Summary forms={forms} />
              {forms.glance.play && (
                <p class="note" id="play">
                  {inQuotes(forms.glance.play)}
                </p>
              )}
              <Adjust glance={isOutdated ? undefined : forms.glance} />
              <LinkButton onClick={showFigures}>How sure is this?</LinkButton>
            </section>
            <Warnings warnings={forms.warnings} />
            <Assumptions glance={forms.glance} />
            <Report parts={forms.parts} omitted="section:not(.declared)" />
          </>
        )}
      </Result>
      <BestPlay />
      {answer && (
        <>
          <InView>{() => <Shares files={settled} />}</InView>
          {!hasBestPlay.value && <InView>{() => <Typical files={settled} />}</InView>}
          <details
            id="figures"
            open={showsFigures.value}
            onToggle={(event) => (showsFigures.value = event.currentTarget.open)}
          >
            <summary>All the figures, and how sure they are</summary>
            {showsFigures.value && <Figures answer={answer} isOutdated={isOutdated} />}
          </details>
        </>
      )}
    </>
  );
}

function sinceThePin(): string {
  if (areSame(pinned.value ?? {}, files.value)) return "Pinned. Change the fight, and see here what that does.";
  const words = differences.value?.words ?? [];
  if (!areSame(differences.value?.of, files.value)) return "The fight has changed since you pinned it.";
  const more = words.length > MOST_DIFFERENCES ? `, and ${words.length - MOST_DIFFERENCES} more` : "";
  return `Since you pinned it: ${words.slice(0, MOST_DIFFERENCES).join("; ") || "only its text has changed"}${more}.`;
}

function Change(): JSX.Element {
  const resume = comparison.resume.value;
  return (
    <div class="pinned" id="change">
      <p class="note">{sinceThePin()}</p>
      {odds.faults.value.length === 0 && <Faults faults={comparison.faults.value} />}
      {resume && (
        <button type="button" onClick={resume}>
          Resume the comparison
        </button>
      )}
      <Result job={comparison} now={{ files: files.value }}>
        {({ forms }) => <Report parts={forms.parts} />}
      </Result>
    </div>
  );
}

/** It stays in view on a phone, and is read out once the odds settle. */
export function Headline(): JSX.Element {
  const [forms, fault] = [odds.answer.value?.forms, odds.faults.value[0]];
  const word = forms?.glance.verdict?.word;
  const text = lacking() ?? (fault && plainly(fault.message)) ?? (
    <>
      {odds.whyOutdated({ files: files.value }) && "Out of date: "}
      {word && `${capital(word)}. `}
      {forms && <span dangerouslySetInnerHTML={{ __html: forms.headline }} />}
      {!forms && (odds.resume.value ? "Stopped." : "Working out the odds…")}
    </>
  );
  return (
    <>
      <button type="button" class="headline" onClick={() => document.getElementById("results")?.scrollIntoView()}>
        {text}
      </button>
      <p class="unseen" role="status">
        {odds.isBusy.value || fault ? "" : text}
      </p>
    </>
  );
}
