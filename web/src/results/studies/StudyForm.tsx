/** What every study's form has: a button to run it, its progress, its report, and the values that it suggests. */
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { ask, Study } from "../../engine/pool";
import type { Edit, Question } from "../../engine/protocol";
import { Faults } from "../../parts/Faults";
import { Fold } from "../../parts/Fold";
import { Check, Select } from "../../parts/inputs";
import { files } from "../../work/current";
import { isTyping } from "../../work/views";
import { SCENARIO } from "../../work/work";
import { Busy, Job, Result, type Answer } from "../Job";
import { Downloads, Report, Warnings } from "../Report";
import { asSettings, Suggestions, type Offer } from "./Suggestions";

const EFFORTS: [string, string][] = [
  ["1000", "Quick: 1,000 fights each"],
  ["", "Usual: to within 1 in 100"],
  ["100000", "Thorough: 100,000 fights each"],
];

interface Props {
  question: Question;
  verb: string;
  /** Changes to the copy of the scenario that is studied. */
  edits?: Edit[];
  /** Changes that the engine makes to that copy, as `--set` does. */
  settings?: string[];
  offer?: Offer;
  /** Whether its suggestions are the answer, so that its report can be folded away. */
  isShortlist?: boolean;
  /** For a study of many fights, each of which must be compiled. */
  isQuickAtFirst?: boolean;
  /** Whether some of its menus can give way to a path or a formula. */
  canBeTyped?: boolean;
  /** Why it cannot be run yet, if it cannot. */
  obstacle?: string;
  /** What can be done with its answer, beside any suggestions. */
  after?: (answer: Answer, isOutdated: boolean) => ComponentChildren;
  children: ComponentChildren;
}

export function StudyForm({
  question,
  verb,
  edits = [],
  settings = [],
  offer = asSettings,
  isShortlist,
  isQuickAtFirst,
  canBeTyped,
  obstacle,
  after,
  children,
}: Props): JSX.Element {
  const [[job], study] = [useState(() => new Job()), useRef<Study>(null)];
  const [runs, setRuns] = useState(isQuickAtFirst ? "1000" : "");
  // What a suggestion does was settled when the study started, whatever the form has come to since.
  const [offered, shown] = [useRef(offer), useRef<Study>(null)];
  const now = { files: files.value, asked: JSON.stringify([question, edits, settings]) };
  useEffect(() => () => job.cancel(), []);
  const run = (event?: Event) => {
    event?.preventDefault();
    if (obstacle) return;
    study.current = null;
    job.start(now, async (signal, show) => {
      const { text } = await ask("edit", { text: now.files?.[SCENARIO] ?? "", edits }, signal);
      const asked = {
        files: { ...now.files, [SCENARIO]: text },
        question,
        method: { runs: Number(runs) || null, settings },
      };
      const own = (study.current = new Study(asked, (progress) => (job.progress.value = progress)));
      const forms = await own.run(signal);
      offered.current = offer;
      show(forms);
      shown.current = own;
    });
  };
  const resume = () => {
    const own = (study.current = shown.current);
    if (own) job.start(now, async (signal, show) => show(await own.resume(signal)));
  };
  const suggestions = ({ forms, basis }: Answer) =>
    forms.suggestions.length > 0 && (
      <Suggestions
        key={forms}
        title={isShortlist ? "Pick one to put it in the fight." : undefined}
        suggestions={forms.suggestions}
        studied={basis.files ?? {}}
        offer={offered.current}
        hasBest={question.ask === "tune" && !isShortlist}
        isListed={isShortlist}
      />
    );
  return (
    <>
      <form class="card" onSubmit={run}>
        {children}
        <div class="bar wrap tools">
          <button type="submit" class="primary" disabled={obstacle !== undefined}>
            {verb}
          </button>
          <Select label="Effort" value={runs} options={EFFORTS} onChange={setRuns} />
          <Busy job={job} onStop={() => (study.current ?? job).stop()} />
        </div>
        {obstacle && <p class="note">{obstacle}</p>}
        {canBeTyped && (
          <Check isOn={isTyping.value} onChange={(isOn) => (isTyping.value = isOn)}>
            <small>Type paths and formulas myself</small>
          </Check>
        )}
      </form>
      <Faults faults={job.faults.value} />
      <Result job={job} now={now} class="study" again={run}>
        {({ forms, basis }, isOutdated) => (
          <>
            {forms.isPartial && (
              <p class="notice">
                This was stopped early, and has only what was finished.{" "}
                {!isOutdated && !job.isBusy.value && (
                  <button type="button" onClick={resume}>
                    Resume
                  </button>
                )}
              </p>
            )}
            {isShortlist ? (
              <>
                <section class="card">
                  <h3>
                    {forms.suggestions[0]?.reached ? "These are as you wanted" : "Nothing is quite as you wanted"}
                  </h3>
                  {suggestions({ forms, basis })}
                </section>
                <Fold title="All that was tried">{() => <Report parts={forms.parts} />}</Fold>
              </>
            ) : (
              <Report parts={forms.parts}>
                {suggestions({ forms, basis })}
                {after?.({ forms, basis }, isOutdated)}
              </Report>
            )}
            <Warnings warnings={forms.warnings} />
            <Downloads forms={forms} kind={question.ask} isOutdated={isOutdated} />
          </>
        )}
      </Result>
    </>
  );
}
