import type { JSX } from "preact";
import { useEffect, useErrorBoundary, useState } from "preact/hooks";

import { Fight } from "../build/Fight";
import { isDown, retry } from "../engine/pool";
import { renameWork } from "../fight/current";
import { LinkButton, NameInput } from "../parts/inputs";
import { lazy } from "../parts/lazy";
import { Dialog } from "../parts/Dialog";
import { Tabs } from "../parts/Tabs";
import { plainly } from "../parts/wording";
import { Dice } from "../results/Dice";
import { Headline, Odds } from "../results/Odds";
import { Ask } from "../results/studies/Ask";
import { Watch } from "../results/Watch";
import { files, future, opened, past, redo, saving, undo, work } from "../work/current";
import { notice } from "../work/notice";
import { asking, making } from "../work/views";
import { OwnFiles, ScenarioText } from "../write/Files";
import { Query, Share } from "./dialogs";
import { Saved } from "./Saved";
import { NewFight, Start } from "./Start";
import { hasLooked } from "./launch";
import { update } from "./updates";

const Manual = lazy(() => import("../write/Manual"));
const DIALOGS = { "New fight": NewFight, "Your work": Saved, Share };
const SAVING = { new: "", saved: "Saved", failed: "Not saved", deleted: "Deleted" };

export function App(): JSX.Element {
  useEffect(() => void (document.title = work.value ? `${work.value.name} · warodds` : "warodds"));
  const [showsManual, setShowsManual] = useState(false);
  return (
    <div class="app">
      <Header />
      {work.value ? <Bench key={opened.value} /> : hasLooked.value && <Start onManual={() => setShowsManual(true)} />}
      {showsManual && (
        <Dialog title="Manual" onClose={() => setShowsManual(false)}>
          <Manual />
        </Dialog>
      )}
      <Notices />
    </div>
  );
}

function Bench(): JSX.Element {
  return (
    <main class="bench">
      <section class="pane" id="making" aria-label="The fight">
        <Tabs label="Ways to change the fight" names={["Fight", "Text", "Rules and libraries"]} chosen={making}>
          {making.value === "Fight" ? <GuardedFight /> : making.value === "Text" ? <ScenarioText /> : <OwnFiles />}
        </Tabs>
      </section>
      <section class="pane" id="results" aria-label="Results">
        <Tabs label="Questions" names={["Odds", "Watch", "Ask", "Dice", "Manual"]} chosen={asking}>
          {asking.value === "Odds" && <Odds />}
          {asking.value === "Watch" && <Watch />}
          <div hidden={asking.value !== "Ask"}>
            <Ask />
          </div>
          {asking.value === "Dice" && <Dice />}
          {asking.value === "Manual" && <Manual />}
        </Tabs>
      </section>
      <Headline />
    </main>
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
      {work.value && <NameInput label="Name of this work" value={work.value.name} onChange={renameWork} />}
      <small class="saving">{SAVING[saving.value]}</small>
      <div class="bar">
        <button
          type="button"
          class="icon"
          hidden={!work.value}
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
          hidden={!work.value}
          aria-label="Redo"
          title="Redo"
          disabled={future.value.length === 0}
          onClick={redo}
        >
          ↷
        </button>
        {(Object.keys(DIALOGS) as (keyof typeof DIALOGS)[]).map((name) => (
          <button
            key={name}
            type="button"
            hidden={!work.value && name !== "Your work"}
            class={name === "Share" ? "primary" : ""}
            onClick={() => show(name)}
          >
            {name}
          </button>
        ))}
      </div>
      {Shown && <Shown onClose={() => show(null)} />}
      <Query />
    </header>
  );
}

/** They float at the foot of the window, so that they are in view wherever the user has scrolled to. */
function Notices(): JSX.Element {
  return (
    <aside class="notices" aria-label="Notices">
      {saving.value === "failed" && (
        <p class="notice" role="alert">
          This browser cannot save your work: its storage is full or forbidden. Keep it with Share, or download its
          files.
        </p>
      )}
      {isDown.value && (
        <p class="notice" role="alert">
          The engine could not be loaded. Check your connection. <LinkButton onClick={retry}>Try again</LinkButton>
        </p>
      )}
      <div role="status">
        {saving.value === "deleted" && (
          <p class="notice">This work has been deleted. It is saved again if you change it.</p>
        )}
        {update.value && (
          <p class="notice">
            There is a new version of warodds. <LinkButton onClick={update.value}>Reload</LinkButton>
          </p>
        )}
        {notice.value && (
          <p class="notice">
            {plainly(notice.value)} <LinkButton onClick={() => (notice.value = "")}>Dismiss</LinkButton>
          </p>
        )}
      </div>
    </aside>
  );
}
