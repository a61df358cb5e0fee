import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useErrorBoundary, useState } from "preact/hooks";

import { Fight } from "../build/Fight";
import { rename } from "../fight/current";
import { LinkButton, NameInput } from "../parts/inputs";
import { lazy } from "../parts/lazy";
import { Tabs } from "../parts/Tabs";
import { Balance } from "../results/balance/Balance";
import { Dice } from "../results/Dice";
import { Headline, Odds } from "../results/Odds";
import { Watch } from "../results/Watch";
import { files, future, opened, past, redo, saving, undo, work } from "../work/current";
import { notice } from "../work/notice";
import { OwnFiles, ScenarioText } from "../write/Files";
import { Gallery, Saved, Share, WhichScenario } from "./dialogs";
import { openFiles } from "./opening";

const Manual = lazy(() => import("../write/Manual"));
const DIALOGS = { Games: Gallery, "Your work": Saved, Share };
const SAVING = { new: "", saved: "Saved", failed: "Not saved" };

const making = signal<"Fight" | "Text" | "Rules and libraries">("Fight");
const asking = signal<"Odds" | "Watch" | "Balance" | "Dice" | "Manual">("Odds");

/** A text that is no part of the work, such as a study's goal, keeps the browser's own undo. */
function undoByKey(event: KeyboardEvent): void {
  const [key, target] = [event.key.toLowerCase(), event.target instanceof Element ? event.target : null];
  if (
    !(event.ctrlKey || event.metaKey) ||
    !"zy".includes(key) ||
    target?.closest("dialog, #results :is(input, textarea)")
  )
    return;
  event.preventDefault();
  if (key === "y" || event.shiftKey) redo();
  else undo();
}

function drop(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  if (event.type === "drop") openFiles([...event.dataTransfer.files]);
}

export function App(): JSX.Element {
  useEffect(() => addEventListener("keydown", undoByKey), []);
  useEffect(() => void (document.title = work.value ? `${work.value.name} · warodds` : "warodds"));
  return (
    <div class="app" onDragOver={drop} onDrop={drop}>
      <Header />
      <main key={opened.value}>
        <section class="pane" id="making" aria-label="The fight">
          <Tabs label="Ways to change the fight" names={["Fight", "Text", "Rules and libraries"]} chosen={making}>
            {making.value === "Fight" ? <GuardedFight /> : making.value === "Text" ? <ScenarioText /> : <OwnFiles />}
          </Tabs>
        </section>
        <section class="pane" id="results" aria-label="Results">
          <Tabs label="Questions" names={["Odds", "Watch", "Balance", "Dice", "Manual"]} chosen={asking}>
            {asking.value === "Odds" && <Odds />}
            {asking.value === "Watch" && <Watch />}
            <div hidden={asking.value !== "Balance"}>
              <Balance />
            </div>
            {asking.value === "Dice" && <Dice />}
            {asking.value === "Manual" && <Manual />}
          </Tabs>
        </section>
        <Headline />
      </main>
    </div>
  );
}

/** A scenario can hold values of any shape, and must not take the page down with its forms. */
function GuardedFight(): JSX.Element {
  const [error, reset] = useErrorBoundary() as [unknown, () => void];
  useEffect(reset, [files.value]);
  return error ? (
    <p role="alert">The forms cannot show this scenario. It can still be changed under Text.</p>
  ) : (
    <Fight />
  );
}

function Header(): JSX.Element {
  const [shown, show] = useState<keyof typeof DIALOGS | null>(null);
  const Shown = shown && DIALOGS[shown];
  return (
    <header>
      <h1>
        <img src="./icon.svg" alt="" width="26" height="26" /> warodds
      </h1>
      {work.value && <NameInput label="Name of this work" value={work.value.name} onChange={rename} />}
      <small class="saving">{SAVING[saving.value]}</small>
      <div class="bar">
        <button
          type="button"
          class="icon"
          aria-label="Undo"
          title="Undo"
          disabled={past.value.length === 0}
          onClick={undo}
        >
          ↶
        </button>
        <button
          type="button"
          class="icon"
          aria-label="Redo"
          title="Redo"
          disabled={future.value.length === 0}
          onClick={redo}
        >
          ↷
        </button>
        {(Object.keys(DIALOGS) as (keyof typeof DIALOGS)[]).map((name) => (
          <button key={name} type="button" class={name === "Share" ? "primary" : ""} onClick={() => show(name)}>
            {name}
          </button>
        ))}
      </div>
      {saving.value === "failed" && (
        <p class="notice" role="alert">
          This browser cannot save your work: its storage is full or forbidden. Keep it with Share, or download its
          files.
        </p>
      )}
      <div class="notices" role="status">
        {notice.value && (
          <p class="notice">
            {notice.value} <LinkButton onClick={() => (notice.value = "")}>Dismiss</LinkButton>
          </p>
        )}
      </div>
      {Shown && <Shown onClose={() => show(null)} />}
      <WhichScenario />
    </header>
  );
}
