import type { JSX } from "preact";

import { ask } from "../engine/pool";
import { complain, parsed } from "../fight/current";
import { differences } from "../fight/differences";
import { Faults } from "../parts/Faults";
import { NumberInput } from "../parts/NumberInput";
import { change as changeWork, files, work } from "../work/current";
import { notice } from "../work/notice";
import { download } from "../work/transfer";
import { SCENARIO } from "../work/work";
import { BestPlay } from "./BestPlay";
import { Busy } from "./Job";
import { change, method, odds, pinned, workOutOdds } from "./live";
import { Downloads, partOf, Report } from "./Report";

const TIGHT = 0.001;
const MOST_DIFFERENCES = 8;

export function Odds(): JSX.Element {
  const forms = odds.forms.value;
  const runs = forms && (JSON.parse(forms.json) as { runs: number | null }).runs;
  const savePage = async () => {
    notice.value = "Making the report page…";
    const asked = {
      question: { ask: "odds", path: SCENARIO, withFights: true },
      method: { ...method.value, ...(runs ? { runs } : { exact: true }) },
    } as const;
    download(`${work.value?.name}.html`, (await ask("study", { files: files.value ?? {}, ...asked })).html);
    notice.value = "";
  };
  const isSettled = forms && !odds.isBusy.value && odds.faults.value.length === 0;
  return (
    <>
      <div class="bar wrap tools">
        <span class="method">
          {forms && !odds.isStale.value ? (runs ? `Sampled: ${runs.toLocaleString("en")} fights` : "Exact") : ""}
        </span>
        <Busy job={odds} />
        {isSettled && runs && (
          <button type="button" onClick={() => workOutOdds([{ within: TIGHT }])}>
            Tighten
          </button>
        )}
        {isSettled && runs && (
          <button type="button" onClick={() => workOutOdds([{ exact: true }])}>
            Solve exactly
          </button>
        )}
        <button
          type="button"
          aria-pressed={pinned.value !== null}
          onClick={() =>
            (pinned.value = pinned.value ? null : { files: files.value ?? {}, document: parsed.value?.document })
          }
        >
          Pin
        </button>
      </div>
      <BestPlay />
      <Faults faults={odds.faults.value} />
      {pinned.value && <Change />}
      {forms && odds.faults.value.length > 0 && <p class="note">Below are the last odds that could be worked out.</p>}
      {forms && (
        <div class={odds.isStale.value ? "stale" : ""} data-state={isSettled ? "settled" : "working"} id="odds">
          <Report html={forms.html} />
          <div class="bar wrap">
            <Downloads forms={forms} kind="odds" page={() => void savePage().catch(complain)} />
            <span class="stepper">
              <span aria-hidden="true">Seed</span>
              <NumberInput
                label="Seed"
                least={0}
                value={String(work.value?.seed)}
                onChange={(text) => /^\d{1,15}$/.test(text) && changeWork({ seed: Number(text) }, "seed")}
              />
            </span>
          </div>
        </div>
      )}
    </>
  );
}

function Change(): JSX.Element {
  const forms = change.forms.value;
  const others = Object.entries(files.value ?? {}).filter(
    ([path, text]) => path !== SCENARIO && pinned.value?.files[path] !== text,
  );
  const found = [
    ...differences(pinned.value?.document, parsed.value?.document),
    ...others.map(([path]) => `${path} changed`),
  ];
  const more = found.length > MOST_DIFFERENCES ? `, and ${found.length - MOST_DIFFERENCES} more` : "";
  return (
    <div class={change.isStale.value ? "pinned stale" : "pinned"} id="change">
      <p class="note">
        {found.length > 0
          ? `Since you pinned it: ${found.slice(0, MOST_DIFFERENCES).join("; ")}${more}.`
          : "Pinned. Change the fight, and see here what that does."}
      </p>
      {odds.faults.value.length === 0 && <Faults faults={change.faults.value} />}
      {forms && <Report html={forms.html} />}
    </div>
  );
}

/** It stays in view on a phone, and is read out once the odds settle. */
export function Headline(): JSX.Element {
  const [forms, fault] = [odds.forms.value, odds.faults.value[0]];
  const text = fault?.message ?? (forms ? partOf(forms.html, ".verdict") : "Working out the odds…");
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
