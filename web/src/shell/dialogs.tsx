import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { Dialog } from "../parts/Dialog";
import { work } from "../work/current";
import { toFragment } from "../work/link";
import { complain, query, tell } from "../work/notice";

interface Props {
  onClose: () => void;
}

export function Query(): JSX.Element | null {
  if (!query.value) return null;
  const { title, text, choices, answer } = query.value;
  return (
    <Dialog key={answer} title={title} onClose={() => answer()}>
      {text && <p>{text}</p>}
      <ul class="choices tall">
        {choices.map(([label, detail], place) => (
          <li key={place}>
            <button type="button" onClick={() => answer(place)}>
              <b>{label}</b> <small>{detail}</small>
            </button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}

/** The most that a message in Discord holds. */
const LONG_LINK = 2000;

export function Share({ onClose }: Props): JSX.Element {
  const [[link, setLink], [isRefused, setRefused]] = [useState(""), useState(false)];
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (work.value) toFragment(work.value).then((fragment) => setLink(new URL(fragment, location.href).href), complain);
  }, []);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(link);
    } catch {
      box.current?.select();
      return setRefused(true);
    }
    tell("The link is copied.");
    onClose();
  };
  return (
    <Dialog title="Share this fight" onClose={onClose}>
      <p class="note">The link holds the whole work, with its rules and libraries. Nothing is sent to any server.</p>
      {link.length > LONG_LINK && (
        <p class="note">
          It has {link.length.toLocaleString("en")} characters, and Discord takes only 2,000. Download all its files
          under Your work, and send that zip instead.
        </p>
      )}
      <div class="item">
        <input ref={box} aria-label="Link" readOnly value={link} onFocus={(event) => event.currentTarget.select()} />
        <button type="button" class="primary" disabled={link === ""} onClick={() => void copy()}>
          Copy
        </button>
      </div>
      {isRefused && (
        <p role="alert">This browser does not let the page copy. The link is selected, so copy it yourself.</p>
      )}
    </Dialog>
  );
}
