import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { ask } from "../engine/pool";
import { get } from "../fight/toml";
import { openFiles } from "../files/opening";
import { Dialog } from "../parts/Dialog";
import { Fold } from "../parts/Fold";
import { FileButton, LinkButton } from "../parts/inputs";
import { downloadBackup } from "../work/backup";
import { leaveLink, openAndSave, openSaved, work } from "../work/current";
import { complain } from "../work/notice";
import { shelved, unshelve } from "../work/shelf";
import * as storage from "../work/storage";
import { downloadAll } from "../work/transfer";
import { SCENARIO, USUAL_SEED, type Work } from "../work/work";

/** The command draws a seed where a scenario has none, so the one that is used here goes in. */
async function downloadFiles({ name, files }: Work): Promise<void> {
  const text = files[SCENARIO] ?? "";
  const read = await ask("edit", { text, edits: [] }).catch(() => undefined);
  const edits = read && get(read.document, "seed") === undefined ? [{ path: ["seed"], value: USUAL_SEED }] : [];
  await downloadAll(name, { ...files, [SCENARIO]: edits[0] ? (await ask("edit", { text, edits })).text : text });
}

function Shelf(): JSX.Element | null {
  const [all, [doomed, setDoomed]] = [shelved(), useState("")];
  if (all.length === 0) return null;
  return (
    <>
      <h3>Saved to use in any fight</h3>
      <ul class="choices tall shelf">
        {all.map((item) => {
          const key = item.kind + item.game + item.name;
          return (
            <li key={key} class="item">
              <span class="grow">
                <b>{item.name}</b> <small>{item.summary !== item.name && item.summary}</small>
              </span>
              <LinkButton onClick={() => (doomed === key ? unshelve(item) : setDoomed(key))}>
                {doomed === key ? "Really delete for good?" : "Delete"}
              </LinkButton>
            </li>
          );
        })}
      </ul>
    </>
  );
}

export function Saved({ onClose }: { onClose: () => void }): JSX.Element {
  void storage.revision.value;
  const [all, [doomed, setDoomed]] = [storage.allSaved(), useState<{ id: string; isForGood: boolean } | null>(null)];
  const deleted = all.filter(({ state }) => state === "deleted");
  const choose = (id: string) => {
    leaveLink();
    storage.markDeleted(id, false);
    openSaved(id);
    onClose();
  };
  const remove = ({ id, state }: storage.Saved) => {
    if (doomed?.id !== id) return setDoomed({ id, isForGood: state !== "saved" });
    if (doomed.isForGood) storage.erase(id);
    // Storage that is quite full has no room to keep it as deleted.
    setDoomed(doomed.isForGood || storage.markDeleted(id, true) ? null : { id, isForGood: true });
  };
  const row = (saved: storage.Saved) => {
    const [name, isDeleted] = [saved.work?.name ?? "Work that this version cannot read", saved.state === "deleted"];
    const asked = doomed?.isForGood ? "Really delete for good?" : "Really delete?";
    return (
      <li key={saved.id} class="item">
        <button type="button" disabled={!saved.work} onClick={() => choose(saved.id)}>
          <b>{name}</b> <small>{new Date(saved.time).toLocaleString()}</small>{" "}
          {saved.state === "failed" && <small>Not saved: it is only in this tab</small>}
        </button>
        {isDeleted && (
          <LinkButton label={`Restore ${name}`} onClick={() => storage.markDeleted(saved.id, false)}>
            Restore
          </LinkButton>
        )}
        <LinkButton onClick={() => remove(saved)}>
          {doomed?.id === saved.id ? asked : isDeleted ? "Delete for good" : "Delete"}
        </LinkButton>
      </li>
    );
  };
  const take = (chosen: File[]) => {
    openFiles(chosen);
    onClose();
  };
  const copy = () => {
    if (work.value) openAndSave({ ...work.value, name: `${work.value.name} (copy)` });
    onClose();
  };
  return (
    <Dialog title="Your work" onClose={onClose}>
      <p class="note">
        {all.some(({ state }) => state === "saved")
          ? "This is kept in this browser alone, which may still clear it: Safari does after a week without a visit. " +
            "Back it up now and then, and open that file to restore it."
          : "Nothing is saved yet. Work is saved in this browser as soon as you change it."}
      </p>
      <ul class="choices tall">{all.filter((saved) => !deleted.includes(saved)).map(row)}</ul>
      <Shelf />
      {deleted.length > 0 && (
        <Fold title={`Deleted work (${deleted.length})`}>{() => <ul class="choices">{deleted.map(row)}</ul>}</Fold>
      )}
      <div class="bar wrap">
        <FileButton onFiles={take}>Open files…</FileButton>
        <FileButton onFiles={take} isForFolder>
          Open a folder…
        </FileButton>
        <button type="button" disabled={!work.value} onClick={copy}>
          Go on in a copy
        </button>
        <button
          type="button"
          disabled={!work.value}
          onClick={() => work.value && void downloadFiles(work.value).catch(complain)}
        >
          Download all its files
        </button>
        <button type="button" disabled={all.length + shelved().length === 0} onClick={downloadBackup}>
          Back up all work
        </button>
      </div>
    </Dialog>
  );
}
