/** What every study's form has: a button to run it, its progress, its report, and the values that it suggests. */
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import type { Question } from "../../engine/protocol";
import { Study } from "../../engine/study";
import { applySettings } from "../../fight/current";
import { Faults } from "../../parts/Faults";
import { Select } from "../../parts/inputs";
import { files } from "../../work/current";
import { Busy, Job } from "../Job";
import { method } from "../live";
import { Downloads, Report } from "../Report";

const MOST_SUGGESTED = 12;
const EFFORTS: [string, string][] = [
  ["1000", "Quick: 1,000 fights each"],
  ["", "Usual: within 1 point"],
  ["100000", "Thorough: 100,000 fights each"],
];

interface Suggestion {
  set: Record<string, string | number | boolean>;
}

export function StudyForm({
  question,
  verb,
  children,
}: {
  question: Question;
  verb: string;
  children: ComponentChildren;
}): JSX.Element {
  const [[job], [runs, setRuns], study] = [
    useState(() => new Job()),
    useState(question.ask === "advise" ? "1000" : ""),
    useRef<Study>(null),
  ];
  useEffect(() => () => job.cancel(), []);
  const run = (event: Event) => {
    event.preventDefault();
    const asked = { files: files.value ?? {}, question, method: { ...method.value, runs: Number(runs) || undefined } };
    // A matrix has sides of its own.
    if (question.ask === "matrix") asked.method.best = [];
    const next = (study.current = new Study(asked, (progress) => (job.progress.value = progress)));
    job.start(async (signal, show) => show(await next.run(signal)));
  };
  const forms = job.forms.value;
  const found = JSON.parse(forms?.json ?? "{}") as {
    top?: Suggestion[];
    changes?: Suggestion[];
    points?: Suggestion[];
  };
  const suggested =
    found.top ?? found.changes ?? (found.points && found.points.length <= MOST_SUGGESTED ? found.points : []);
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
        <div class={job.isStale.value ? "study stale" : "study"}>
          {suggested.length > 0 && (
            <div class="chips suggestions" role="group" aria-label="Apply to the fight">
              <span aria-hidden="true">Apply</span>
              {suggested.slice(0, MOST_SUGGESTED).map(({ set }, place) => {
                const settings = Object.entries(set).map(([path, value]) => `${path}=${value}`);
                return (
                  <button key={place} type="button" onClick={() => void applySettings(settings)}>
                    {settings.join(", ")}
                  </button>
                );
              })}
            </div>
          )}
          <Report html={forms.html} />
          <Downloads forms={forms} kind={question.ask} />
        </div>
      )}
    </>
  );
}
