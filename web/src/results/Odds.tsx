import type { JSX } from "preact";

import { ask } from "../engine/pool";
import { parsed, update } from "../fight/current";
import { get, textOf } from "../fight/toml";
import { Faults } from "../parts/Faults";
import { NumberInput } from "../parts/NumberInput";
import { files, work } from "../work/current";
import { complain, notice } from "../work/notice";
import { download } from "../work/transfer";
import { areSame, SCENARIO, USUAL_SEED } from "../work/work";
import { BestPlay } from "./BestPlay";
import { Busy, Result, type Answer } from "./Job";
import { comparison, differences, odds, pinned, workOutOdds } from "./live";
import { Downloads, Report } from "./Report";

const TIGHT = 0.001;
const MOST_DIFFERENCES = 8;

async function savePage({ forms: { runs }, basis }: Answer): Promise<void> {
  notice.value = "Making the report page…";
  const [name, question] = [work.value?.name, { ask: "odds", path: SCENARIO, withFights: true } as const];
  const forms = await ask("study", { files: basis.files, question, method: runs ? { runs } : { exact: true } });
  download(`${name}.html`, forms.html);
  notice.value = "";
}

export function Odds(): JSX.Element {
  const now = { files: files.value };
  const forms = odds.whyOutdated(now) ? undefined : odds.answer.value?.forms;
  const canTighten = Boolean(forms?.runs) && !odds.isBusy.value;
  const stop = () => [odds, comparison].forEach((job) => job.stop());
  const setSeed = (text: string) => {
    // The rules may have a record called `Seed`, whose list has that key.
    if (/^\d{1,15}$/.test(text)) update(["seed"], (old) => (typeof old === "object" ? old : Number(text)));
  };
  return (
    <>
      <div class="bar wrap tools">
        <span class="method">
          {forms && (forms.runs ? `Sampled: ${forms.runs.toLocaleString("en")} fights` : "Exact")}
        </span>
        <Busy job={odds} onStop={stop} isBrief />
        {canTighten && (
          <button type="button" onClick={() => workOutOdds(() => [{ within: TIGHT }])}>
            Tighten
          </button>
        )}
        {canTighten && (
          <button type="button" onClick={() => workOutOdds(() => [{ exact: true }])}>
            Solve exactly
          </button>
        )}
        <button
          type="button"
          aria-pressed={pinned.value !== null}
          onClick={() => (pinned.value = pinned.value ? null : (files.value ?? null))}
        >
          Pin
        </button>
      </div>
      <BestPlay />
      <Faults faults={odds.faults.value} />
      {pinned.value && <Change />}
      <Result job={odds} now={now} id="odds">
        {(answer, isOutdated) => (
          <>
            <Report parts={answer.forms.parts} />
            <div class="bar wrap">
              <Downloads
                forms={answer.forms}
                kind="odds"
                isOutdated={isOutdated}
                page={() => void savePage(answer).catch(complain)}
              />
              <span class="stepper">
                <span aria-hidden="true">Seed</span>
                <NumberInput
                  label="Seed"
                  least={0}
                  value={textOf(get(parsed.value?.document, "seed") ?? USUAL_SEED)}
                  onChange={setSeed}
                />
              </span>
            </div>
          </>
        )}
      </Result>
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
  const text = fault?.message ?? (
    <>
      {odds.whyOutdated({ files: files.value }) && "Out of date: "}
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
