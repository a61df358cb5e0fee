import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import type { Files, Found } from "../engine/protocol";
import { catalogue, complain } from "../fight/current";
import { Dialog } from "../parts/Dialog";
import { FileButton, LinkButton } from "../parts/inputs";
import { change, forget, leaveLink, open, work } from "../work/current";
import { toFragment } from "../work/link";
import { notice, tell } from "../work/notice";
import { allSaved } from "../work/storage";
import { downloadAll } from "../work/transfer";
import { newWork, type Work } from "../work/work";
import firstFight from "./first-game/fight.toml?raw";
import firstRules from "./first-game/game.rules?raw";
import { openFiles, startOn, undecided } from "./opening";

interface Props {
  onClose: () => void;
}

export function Gallery({ onClose }: Props): JSX.Element {
  const choose = (name: string, text: string, others: Files = {}) => {
    leaveLink();
    notice.value = "";
    open(newWork(name, text, others));
    onClose();
  };
  return (
    <Dialog title="Start from a game" onClose={onClose}>
      <div class="gallery">
        {catalogue.value?.rules.map((rules) => (
          <section key={rules.name} class="card">
            <h3>{rules.name}</h3>
            <p class="note">{rules.summary}</p>
            <ul class="choices">
              {catalogue.value?.examples
                .filter((example) => example.rules === rules.name)
                .map(({ name, summary, text }) => (
                  <li key={name}>
                    <button type="button" onClick={() => choose(summary, text)}>
                      {summary}
                    </button>
                  </li>
                ))}
            </ul>
          </section>
        ))}
        <section class="card">
          <h3>Your own game</h3>
          <p class="note">A page of simple rules to change into yours. The Manual has a tutorial.</p>
          <ul class="choices">
            <li>
              <button
                type="button"
                onClick={() => choose("A game of my own", firstFight, { "game.rules": firstRules })}
              >
                A game of my own
              </button>
            </li>
          </ul>
        </section>
      </div>
    </Dialog>
  );
}

export function Saved({ onClose }: Props): JSX.Element {
  const [[saved, setSaved], [doomed, setDoomed]] = [useState(allSaved), useState("")];
  const choose = (chosen: Work, id?: string) => {
    leaveLink();
    open(chosen, id);
    if (id === undefined) change({ name: `${chosen.name} (copy)` });
    onClose();
  };
  const remove = (id: string) => {
    if (doomed !== id) return setDoomed(id);
    forget(id);
    setSaved(allSaved());
  };
  const take = (chosen: File[]) => {
    openFiles(chosen);
    onClose();
  };
  return (
    <Dialog title="Your work" onClose={onClose}>
      <p class="note">
        {saved.length > 0
          ? "This is kept in this browser alone."
          : "Nothing is saved yet. Work is saved in this browser as soon as you change it."}
      </p>
      <ul class="choices tall">
        {saved.map(({ id, time, work: kept }) => (
          <li key={id} class="item">
            <button type="button" disabled={!kept} onClick={() => kept && choose(kept, id)}>
              <b>{kept?.name ?? "Work that this version cannot read"}</b>{" "}
              <small>{new Date(time).toLocaleString()}</small>
            </button>
            <LinkButton onClick={() => remove(id)}>{doomed === id ? "Really delete?" : "Delete"}</LinkButton>
          </li>
        ))}
      </ul>
      <div class="bar wrap">
        <FileButton onFiles={take}>Open files…</FileButton>
        <FileButton onFiles={take} isForFolder>
          Open a folder…
        </FileButton>
        <button type="button" onClick={() => work.value && choose(work.value)}>
          Go on in a copy
        </button>
        <button
          type="button"
          onClick={() => work.value && void downloadAll(work.value.name, work.value.files).catch(complain)}
        >
          Download all its files
        </button>
      </div>
    </Dialog>
  );
}

export function WhichScenario(): JSX.Element | null {
  const [opened, close] = [undecided.value, () => (undecided.value = null)];
  if (!opened) return null;
  const choose = (found: Found) => {
    close();
    startOn(found, opened).catch(complain);
  };
  return (
    <Dialog title="Which scenario?" onClose={close}>
      <ul class="choices tall">
        {opened.scenarios.map((found) => (
          <li key={found.path}>
            <button type="button" onClick={() => choose(found)}>
              <b>{found.title ?? found.path}</b> <small>{found.title && found.path}</small>
            </button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}

/** Chat programs and mail cut links that are much longer. */
const LONG_LINK = 8000;

export function Share({ onClose }: Props): JSX.Element {
  const [link, setLink] = useState("");
  useEffect(() => {
    if (work.value) toFragment(work.value).then((fragment) => setLink(new URL(fragment, location.href).href), complain);
  }, []);
  const copy = async () => {
    await navigator.clipboard.writeText(link);
    tell("The link is copied.");
    onClose();
  };
  return (
    <Dialog title="Share this fight" onClose={onClose}>
      <p class="note">The link holds the whole work, with its rules and libraries. Nothing is sent to any server.</p>
      {link.length > LONG_LINK && (
        <p class="note">It has {link.length.toLocaleString("en")} characters, which some programs cut short.</p>
      )}
      <div class="item">
        <input aria-label="Link" readOnly value={link} onFocus={(event) => event.currentTarget.select()} />
        <button type="button" class="primary" disabled={link === ""} onClick={() => void copy().catch(complain)}>
          Copy
        </button>
      </div>
    </Dialog>
  );
}
