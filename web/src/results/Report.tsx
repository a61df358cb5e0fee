/** Shows the sections of a page that the engine wrote, in its own styles. The engine has escaped all users' text in it. */
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { startPlayer } from "../../../crates/warodds/src/report/html/player.js";
import type { Forms } from "../engine/protocol";
import { work } from "../work/current";
import { download } from "../work/transfer";

const FITTED = `:host { display: block; font-variant-numeric: tabular-nums; overflow-wrap: anywhere; }
  section { padding: 16px 18px; } :host > section:first-of-type { margin-top: 0; }
  .row, .row.wide, .wide .row, .row.long, .long .row { grid-template-columns: minmax(0, 2fr) 120px minmax(0, 3fr); }
  .stage { display: block; } .now { position: static; max-height: 24vh; margin-bottom: 10px; }
  @media (hover: none) { .keys { display: none; } }
  @media (max-width: 680px) { .row, .row.wide, .wide .row, .row.long, .long .row { grid-template-columns: 1fr auto; } }`;

/** `children` take the place of an answer's flags, or else go at the end of the first section. */
export function Report({ html, children }: { html: string; children?: ComponentChildren }): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const root = host.current?.shadowRoot ?? host.current?.attachShadow({ mode: "open" });
    const page = new DOMParser().parseFromString(html, "text/html");
    const style = document.createElement("style");
    style.textContent = (page.querySelector("style")?.textContent ?? "").replaceAll(":root", ":host") + FITTED;
    const sections = [...page.querySelectorAll("main > section:not(:has(#command))")];
    // The answer keeps its place as warnings come and go.
    const warnings = sections.findIndex((section) => section.matches(".warnings"));
    if (warnings >= 0) sections.splice(1, 0, ...sections.splice(warnings, 1));
    const [slot, flags] = [document.createElement("slot"), page.getElementById("flags")];
    if (flags) flags.replaceWith(slot);
    else sections[0]?.append(slot);
    root?.replaceChildren(style, ...sections);
    root?.querySelectorAll(".player").forEach((player) => startPlayer(player, 1));
  }, [html]);
  return (
    <div class="report" ref={host}>
      {children}
    </div>
  );
}

/** The text of one part of such a page. */
export function partOf(html: string, selector: string): string {
  return new DOMParser().parseFromString(html, "text/html").querySelector(selector)?.textContent ?? "";
}

interface DownloadsProps {
  forms: Forms;
  kind: string;
  /** Gives a fuller page than the one in view. */
  page?: () => void;
  children?: ComponentChildren;
}

export function Downloads({ forms, kind, page, children }: DownloadsProps): JSX.Element {
  const save = (extension: string, text: string) => download(`${work.value?.name} ${kind}.${extension}`, text);
  return (
    <div class="bar wrap downloads" role="group" aria-label="Download">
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
    </div>
  );
}
