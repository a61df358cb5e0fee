/** Shows the sections of a page that the engine wrote, in its own styles. The engine has escaped all users' text in it. */
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { startPlayer } from "../../../crates/warodds/src/report/html/player.js";
import type { Forms, Parts, Table } from "../engine/protocol";
import { edit } from "../fight/current";
import { work } from "../work/current";
import { download } from "../work/transfer";

// A note between sections is about the command's flags.
const FITTED = `:host { display: block; font-variant-numeric: tabular-nums; overflow-wrap: anywhere; }
  section { padding: 16px 18px; } :host > section:first-of-type { margin-top: 0; } :host > p { display: none; }
  .row, .row.wide, .wide .row, .row.long, .long .row { grid-template-columns: minmax(0, 2fr) 120px minmax(0, 3fr); }
  .stage, .stage.mapped { display: block; } .stage .now { position: relative; top: 0; max-height: 24vh; margin-bottom: 10px; }
  @media (hover: none) { .keys { display: none; } }
  @media (max-width: 680px) { .row, .row.wide, .wide .row, .row.long, .long .row { grid-template-columns: 1fr auto; } }`;

/** An alternative to one of the rules' assumptions becomes the fight's own with a click. */
function offerSetting(cell: HTMLElement): void {
  const [button, set] = [document.createElement("button"), JSON.parse(cell.dataset.set ?? "{}") as Table];
  button.textContent = "Use";
  button.ariaLabel = `Use: ${cell.parentElement?.firstChild?.textContent}`;
  button.onclick = () => void edit(Object.entries(set).map(([key, value]) => ({ path: ["params", key], value })));
  cell.replaceChildren(button);
}

/** `children` go in the first slot: one that the answer has, or else the one at its end. */
export function Report({ parts, children }: { parts: Parts; children?: ComponentChildren }): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const { style, answer, warnings, details } = parts;
  useLayoutEffect(() => {
    const root = host.current?.shadowRoot ?? host.current?.attachShadow({ mode: "open" });
    if (!root) return;
    // The answer keeps its place as warnings come and go.
    const sections = (answer && `<section>${answer}<slot></slot></section>`) + warnings + details;
    root.innerHTML = `<style>${style.replaceAll(":root", ":host")}${FITTED}</style>${sections}`;
    root.querySelectorAll(".player").forEach((player) => startPlayer(player, 1));
    root.querySelectorAll<HTMLElement>("[data-set]").forEach(offerSetting);
  }, [style, answer, warnings, details]);
  return (
    <div class="report" ref={host}>
      {children}
    </div>
  );
}

interface DownloadsProps {
  forms: Forms;
  kind: string;
  /** A file would not say that it is out of date, so there is none to be had. */
  isOutdated: boolean;
  /** Gives a fuller page than the one in view. */
  page?: () => void;
  children?: ComponentChildren;
}

export function Downloads({ forms, kind, isOutdated, page, children }: DownloadsProps): JSX.Element {
  const save = (extension: string, text: string) => download(`${work.value?.name} ${kind}.${extension}`, text);
  return (
    <fieldset class="bar wrap downloads" aria-label="Download" disabled={isOutdated}>
      <span aria-hidden="true">Download</span>
      <button type="button" onClick={page ?? (() => save("html", forms.html))}>
        Report page
      </button>
      {forms.csv !== null && (
        <button type="button" onClick={() => save("csv", forms.csv ?? "")}>
          CSV
        </button>
      )}
      <button type="button" onClick={() => save("json", `${forms.json}\n`)}>
        JSON
      </button>
      {children}
    </fieldset>
  );
}
