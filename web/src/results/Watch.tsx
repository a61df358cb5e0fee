import { effect, signal, untracked } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";

import { ask, retries } from "../engine/pool";
import type { Method, Question } from "../engine/protocol";
import { hasBestPlay, parsed, sides } from "../fight/current";
import { get, quoted, withName } from "../fight/toml";
import { Faults } from "../parts/Faults";
import { Captioned, Select, TextInput } from "../parts/inputs";
import { files, opened, renamed, work } from "../work/current";
import { complain } from "../work/notice";
import { download } from "../work/transfer";
import { SCENARIO } from "../work/work";
import { BestPlay } from "./BestPlay";
import { Busy, Job, Result, type Answer } from "./Job";
import { odds } from "./live";
import { Downloads, Report, Warnings } from "./Report";

const [TYPICAL, ANY, OWN] = ["typical", "any", "own"];
const PAUSE_MS = 250;
const [FEWEST_SEARCHED, SEARCHED_IF_SOLVED] = [2000, 100_000];
const MORE_PATIENCE = 10;

const victoryOf = (side: string): string => `?winner == ${quoted(side)}`;

const job = new Job();
/** One of those three, or what must hold at the end. */
const ending = signal(TYPICAL);
const formula = signal("");
const firstRun = signal(1);
/** How many times as long as at first a search for an ending goes on. */
const patience = signal(1);

effect(() => {
  void opened.value;
  [ending.value, firstRun.value, patience.value] = [TYPICAL, 1, 1];
  untracked(() => job.clear());
});

effect(() => {
  const newName = renamed.value;
  if (!newName) return;
  const [old, text] = [ending.peek(), formula.peek()];
  formula.value = withName(text, newName);
  if (old === victoryOf(newName.from)) ending.value = victoryOf(newName.to);
  else if (old === `?${newName.from}`) ending.value = `?${newName.to}`;
});

function question(): Question {
  if (ending.value === TYPICAL) return { ask: "typical", path: SCENARIO };
  const wanted = ending.value === OWN ? formula.value.trim() : ending.value === ANY ? "" : ending.value.slice(1);
  return { ask: "replay", path: SCENARIO, run: firstRun.value, wanted: wanted || null };
}

const basis = () => ({ files: files.value, asked: JSON.stringify(question()) });

/** At first, a search tries as many fights as the odds took. That is about a second's worth. */
function searched(): Method {
  const sampled = odds.answer.peek()?.forms.runs;
  const runs = Math.max(
    sampled === null ? SEARCHED_IF_SOLVED : (sampled ?? 0),
    hasBestPlay.value ? 0 : FEWEST_SEARCHED,
  );
  return ending.value === TYPICAL || ending.value === ANY ? {} : { runs: (runs || FEWEST_SEARCHED) * patience.value };
}

function watch(): () => void {
  const [now, asked] = [basis(), { files: files.value, question: question(), method: searched() }];
  void retries.value;
  untracked(() =>
    job.start(now, async (signal, show) => show(await ask("study", asked, signal)), job.answer.value ? PAUSE_MS : 0),
  );
  return () => untracked(() => job.cancel());
}

async function saveResult({ forms, basis }: Answer): Promise<void> {
  download(
    `${work.value?.name}.out`,
    await ask("warResult", { files: basis.files, path: SCENARIO, run: forms.run ?? 1 }),
  );
}

export function Watch(): JSX.Element {
  useEffect(() => effect(watch), []);
  const endings: [string, string][] = [
    [TYPICAL, "A typical fight"],
    [ANY, "Any fight"],
    ...sides.value.map(({ name }): [string, string] => [victoryOf(name), `Victory for ${name}`]),
    ...(odds.answer.value?.forms.events ?? []).map((name): [string, string] => [`?${name}`, name]),
    [OWN, "A formula…"],
  ];
  const isNotFound = job.faults.value[0]?.isNotFound && !job.isBusy.value;
  const another = () => {
    firstRun.value = (job.answer.value?.forms.run ?? 0) + 1;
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
            onChange={(next) => ([ending.value, firstRun.value, patience.value] = [next, 1, 1])}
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
        <button type="button" disabled={!job.answer.value} onClick={another}>
          Another
        </button>
        <Busy job={job} isBrief />
      </div>
      <BestPlay />
      {isNotFound ? (
        <p class="notice" role="alert">
          None of {searched().runs?.toLocaleString("en")} fights ends that way, so it is rare or impossible.{" "}
          <button type="button" onClick={() => (patience.value *= MORE_PATIENCE)}>
            Keep looking
          </button>
        </p>
      ) : (
        <Faults faults={job.faults.value} />
      )}
      <Result job={job} now={basis()} id="fight">
        {(answer, isOutdated) => (
          <>
            <h2 class="unseen">One fight</h2>
            <Report parts={answer.forms.parts} />
            <Warnings warnings={answer.forms.warnings} />
            <Downloads forms={answer.forms} kind="replay" isOutdated={isOutdated}>
              {get(parsed.value?.document, "moves") !== undefined && (
                <button type="button" onClick={() => void saveResult(answer).catch(complain)}>
                  Output of the war
                </button>
              )}
            </Downloads>
          </>
        )}
      </Result>
    </>
  );
}
