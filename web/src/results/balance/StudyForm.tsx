/** What every study's form has: a button to run it, its progress, its report, and the values that it suggests. */
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { ask } from "../../engine/pool";
import type { Edit, Files, Question } from "../../engine/protocol";
import { Study } from "../../engine/study";
import { Faults } from "../../parts/Faults";
import { Select } from "../../parts/inputs";
import { files } from "../../work/current";
import { SCENARIO } from "../../work/work";
import { Busy, Job } from "../Job";
import { method } from "../live";
import { Downloads, Report } from "../Report";
import { asSettings, Suggestions, type Offer } from "./Suggestions";

const EFFORTS: [string, string][] = [
  ["1000", "Quick: 1,000 fights each"],
  ["", "Usual: within 1 point"],
  ["100000", "Thorough: 100,000 fights each"],
];

interface Props {
  question: Question;
  verb: string;
  /** Changes to the copy of the scenario that is studied. */
  edits?: Edit[];
  offer?: Offer;
  /** For a study of many fights, each of which must be compiled. */
  isQuickAtFirst?: boolean;
  children: ComponentChildren;
}

export function StudyForm({
  question,
  verb,
  edits = [],
  offer = asSettings,
  isQuickAtFirst,
  children,
}: Props): JSX.Element {
  const [[job], study] = [useState(() => new Job()), useRef<Study>(null)];
  const [runs, setRuns] = useState(isQuickAtFirst ? "1000" : "");
  const [basis, setBasis] = useState<{ files?: Files; offer: Offer }>({ offer });
  useEffect(() => () => job.cancel(), []);
  const run = (event: Event) => {
    event.preventDefault();
    const now = files.value;
    // A matrix has sides of its own.
    const how = { ...method.value, runs: Number(runs) || undefined, ...(question.ask === "matrix" && { best: [] }) };
    job.start(async (signal, show) => {
      const { text } = await ask("edit", { text: now?.[SCENARIO] ?? "", edits }, signal);
      const asked = { files: { ...now, [SCENARIO]: text }, question, method: how };
      study.current = new Study(asked, (progress) => (job.progress.value = progress));
      show(await study.current.run(signal));
      setBasis({ files: now, offer });
    });
  };
  const forms = job.forms.value;
  const isPartial = forms && (JSON.parse(forms.json) as { partial?: boolean }).partial;
  const isOutdated = basis.files !== undefined && basis.files !== files.value;
  return (
    <>
      <form class="card" onSubmit={run}>
        {children}
        <div class="bar wrap tools">
          <button type="submit" class="primary">
            {verb}
          </button>
          <Select label="Effort" value={runs} options={EFFORTS} onChange={setRuns} />
          <Busy job={job} onStop={() => study.current?.stop()} />
        </div>
      </form>
      <Faults faults={job.faults.value} />
      {forms && (
        <div class={job.isStale.value || isOutdated ? "study stale" : "study"}>
          {isOutdated && <p class="notice">The fight has changed since this was worked out.</p>}
          {isPartial && <p class="notice">This was stopped early, and has only what was finished.</p>}
          <Report html={forms.html}>
            <Suggestions json={forms.json} offer={basis.offer} />
          </Report>
          <Downloads forms={forms} kind={question.ask} />
        </div>
      )}
    </>
  );
}
