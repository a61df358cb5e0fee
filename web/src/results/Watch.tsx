import { effect, signal, untracked } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";

import { ask } from "../engine/pool";
import type { Question } from "../engine/protocol";
import { complain, parsed, sides } from "../fight/current";
import { get, quoted } from "../fight/toml";
import { Faults } from "../parts/Faults";
import { Captioned, Select, TextInput } from "../parts/inputs";
import { files, opened, work } from "../work/current";
import { download } from "../work/transfer";
import { SCENARIO } from "../work/work";
import { BestPlay } from "./BestPlay";
import { Busy, Job } from "./Job";
import { method, odds } from "./live";
import { Downloads, Report } from "./Report";

const [TYPICAL, ANY, OWN] = ["typical", "any", "own"];
const PAUSE_MS = 250;

const job = new Job();
/** One of those three, or what must hold at the end. */
const ending = signal(TYPICAL);
const formula = signal("");
const firstRun = signal(1);

effect(() => {
  void opened.value;
  [ending.value, firstRun.value] = [TYPICAL, 1];
  untracked(() => job.clear());
});

function watch(): () => void {
  const wanted =
    ending.value === OWN ? formula.value.trim() || undefined : ending.value === ANY ? undefined : ending.value.slice(1);
  const question: Question =
    ending.value === TYPICAL
      ? { ask: "typical", path: SCENARIO }
      : { ask: "replay", path: SCENARIO, run: firstRun.value, wanted };
  const asked = { files: files.value ?? {}, question, method: method.value };
  untracked(() =>
    job.start(async (signal, show) => show(await ask("study", asked, signal)), job.forms.value ? PAUSE_MS : 0),
  );
  return () => untracked(() => job.cancel());
}

export function Watch(): JSX.Element {
  useEffect(() => effect(watch), []);
  const measures =
    odds.forms.value && (JSON.parse(odds.forms.value.json) as { measures: Record<string, object | null> }).measures;
  const endings: [string, string][] = [
    [TYPICAL, "A typical fight"],
    [ANY, "Any fight"],
    ...sides.value.map(({ name }): [string, string] => [`?winner == ${quoted(name)}`, `Victory for ${name}`]),
    ...Object.entries(measures ?? {}).flatMap(([name, measure]): [string, string][] =>
      measure && "p" in measure ? [[`?${name}`, name]] : [],
    ),
    [OWN, "A formula…"],
  ];
  const runInView = () => (JSON.parse(job.forms.value?.json ?? "{}") as { run: number }).run;
  const saveResult = async () => {
    const asked = { files: files.value ?? {}, path: SCENARIO, run: runInView(), seed: method.value.seed ?? 0 };
    download(`${work.value?.name}.out`, await ask("warResult", asked));
  };
  const another = () => {
    firstRun.value = runInView() + 1;
    if (ending.value === TYPICAL) ending.value = ANY;
  };
  return (
    <>
      <div class="bar wrap tools">
        <Captioned caption="Show">
          <Select
            label="Which fight"
            value={ending.value}
            options={endings}
            onChange={(next) => ([ending.value, firstRun.value] = [next, 1])}
          />
        </Captioned>
        {ending.value === OWN && (
          <Captioned caption="That ends with">
            <TextInput
              label="Formula"
              placeholder="rounds > 8"
              value={formula.value}
              onChange={(text) => (formula.value = text)}
            />
          </Captioned>
        )}
        <button type="button" disabled={!job.forms.value} onClick={another}>
          Another
        </button>
        <Busy job={job} />
      </div>
      <BestPlay />
      <Faults faults={job.faults.value} />
      {job.forms.value && (
        <div class={job.isStale.value ? "stale" : ""} id="fight">
          <h2 class="unseen">One fight</h2>
          <Report html={job.forms.value.html} />
          <Downloads forms={job.forms.value} kind="replay">
            {get(parsed.value?.document, "moves") !== undefined && (
              <button type="button" onClick={() => void saveResult().catch(complain)}>
                Output of the war
              </button>
            )}
          </Downloads>
        </div>
      )}
    </>
  );
}
