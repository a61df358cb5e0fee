/** All the figures of the odds, with their intervals, their method and their files. */
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { ask } from "../engine/pool";
import type { Files } from "../engine/protocol";
import { parsed, update } from "../fight/current";
import { get, textOf } from "../fight/toml";
import { NumberInput } from "../parts/NumberInput";
import { work } from "../work/current";
import { complain, notice } from "../work/notice";
import { download } from "../work/transfer";
import { SCENARIO, USUAL_SEED } from "../work/work";
import type { Answer } from "./Job";
import { odds, workOutOdds } from "./live";
import { Downloads, Report } from "./Report";

const TIGHT = 0.001;
const AT_A_GLANCE = "#verdict, .verdict, #assumptions, #play, .declared";

async function savePage({ forms: { runs }, basis }: Answer): Promise<void> {
  notice.value = "Making the report page…";
  const [name, question] = [work.value?.name, { ask: "odds", path: SCENARIO, withFights: true } as const];
  const forms = await ask("study", { files: basis.files, question, method: runs ? { runs } : { exact: true } });
  download(`${name}.html`, forms.html);
  notice.value = "";
}

/** It is offered only once a forecast has found it not to be hopeless. */
function Solve({ files }: { files?: Files }): JSX.Element | null {
  const [solvable, setSolvable] = useState<Files>();
  useEffect(() => {
    const asking = new AbortController();
    ask("mayBeSolved", { files, path: SCENARIO }, asking.signal).then(
      (may) => may && setSolvable(files),
      () => undefined,
    );
    return () => asking.abort();
  }, [files]);
  if (solvable !== files) return null;
  return (
    <button type="button" onClick={() => workOutOdds(() => [{ exact: true }])}>
      Solve exactly
    </button>
  );
}

export function Figures({ answer, isOutdated }: { answer: Answer; isOutdated: boolean }): JSX.Element {
  const { forms, basis } = answer;
  const canTighten = Boolean(forms.runs) && !isOutdated && !odds.isBusy.value;
  // The rules may have a record called `Seed`, whose list has that key.
  const setSeed = (text: string) => update(["seed"], (old) => (typeof old === "object" ? old : Number(text)));
  return (
    <div class={isOutdated ? "stale" : ""}>
      <div class="bar wrap tools">
        <span class="method">
          {!isOutdated && (forms.runs ? `Sampled: ${forms.runs.toLocaleString("en")} fights` : "Exact")}
        </span>
        {canTighten && (
          <>
            <button type="button" onClick={() => workOutOdds(() => [{ within: TIGHT }])}>
              Tighten
            </button>
            <Solve files={basis.files} />
          </>
        )}
        <span class="stepper">
          <span aria-hidden="true">Seed</span>
          <NumberInput
            label="Seed"
            least={0}
            isNeeded
            value={textOf(get(parsed.value?.document, "seed") ?? USUAL_SEED)}
            onChange={setSeed}
          />
        </span>
      </div>
      {forms.hasRareFigures && (
        <p class="note">A few of these figures rest on only a handful of fights. More fights would be surer.</p>
      )}
      <Report parts={forms.parts} omitted={AT_A_GLANCE} />
      <Downloads forms={forms} kind="odds" isOutdated={isOutdated} page={() => void savePage(answer).catch(complain)} />
    </div>
  );
}
