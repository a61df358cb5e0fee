import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";

import { ask, retries } from "../engine/pool";
import { Faults } from "../parts/Faults";
import { Busy, Job, Result } from "./Job";
import { Downloads, Report, Warnings } from "./Report";

const PAUSE_MS = 150;
const job = new Job();
const text = signal("4d6dl1\n2d20kh1+5 >= 15");

export function Dice(): JSX.Element {
  useEffect(() => {
    const dice = text.value.split("\n").filter((line) => line.trim() !== "");
    if (dice.length === 0) return job.clear();
    job.start(
      { asked: text.value },
      async (signal, show) =>
        show(await ask("study", { files: {}, question: { ask: "roll", dice }, method: {} }, signal)),
      PAUSE_MS,
    );
  }, [text.value, retries.value]);
  return (
    <>
      <label class="captioned">
        <span>Dice or a comparison, one on each line</span>
        <textarea
          rows={3}
          spellcheck={false}
          value={text.value}
          onInput={(event) => (text.value = event.currentTarget.value)}
        />
      </label>
      <div class="bar tools">
        <Busy job={job} />
      </div>
      <Faults faults={job.faults.value} />
      <Result job={job} now={{ asked: text.value }} id="dice">
        {({ forms }, isOutdated) => (
          <>
            <Warnings warnings={forms.warnings} />
            <Report parts={forms.parts} />
            <Downloads forms={forms} kind="dice" isOutdated={isOutdated} />
          </>
        )}
      </Result>
    </>
  );
}
