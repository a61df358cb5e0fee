/** Shows the sections of a page that the engine wrote, in its own styles. The engine has escaped all users' text in it. */
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { startPlayer } from "../../../crates/warodds/src/report/html/player.js";
import type { Forms, Parts } from "../engine/protocol";
import { Fold } from "../parts/Fold";
import { inQuotes, listed, plainly } from "../parts/wording";
import fitted from "../styles/report.css?inline";
import { work } from "../work/current";
import { download } from "../work/transfer";

const FIRST_WARNINGS = 3;
const MOST_WARNINGS = 50;
const DOES_NOTHING = /^(.*?) cannot affect this fight/;
/** A table with more columns than this is a grid of figures, and is better scrolled. */
const MOST_STACKED = 14;
/** The sentences of a report in which the engine marks names with backticks. */
const SENTENCES = ":is(p, p > b, h2, section > ul > li):not(.player *)";
/** As in `party.*.level=5`. */
const FOR_A_SIDE = /(\w+)\.\*\.(\w+)=/g;

/** A table that is too wide for its place shows each row as a block, so that no column is out of sight. */
function fit(table: HTMLTableElement): void {
  const titles = [...(table.tHead?.rows[0]?.cells ?? [])].map((cell) => cell.textContent);
  table.classList.remove("stacked");
  if (titles.length > MOST_STACKED || table.offsetWidth <= (table.parentElement?.clientWidth ?? 0) + 1) return;
  for (const cell of table.querySelectorAll("td")) cell.dataset.title = titles[cell.cellIndex];
  table.classList.add("stacked");
}

function unmark(sentence: Element): void {
  for (const node of sentence.childNodes)
    if (node instanceof Text) node.data = inQuotes(node.data).replace(FOR_A_SIDE, "$1 at $2 ");
}

interface Props {
  parts: Parts;
  /** A selector for what the page shows in its own way. */
  omitted?: string;
  /** They go in the first slot: one that the answer has, or else the one at its end. */
  children?: ComponentChildren;
}

export function Report({ parts: { style, answer, details }, omitted, children }: Props): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const root = host.current?.shadowRoot ?? host.current?.attachShadow({ mode: "open" });
    if (!root) return;
    const sections = (answer && `<section>${answer}<slot></slot></section>`) + details;
    root.innerHTML = `<style>${style.replaceAll(":root", ":host")}${fitted}</style>${sections}`;
    if (omitted) root.querySelectorAll(omitted).forEach((part) => part.remove());
    root.querySelectorAll(SENTENCES).forEach(unmark);
    root.querySelectorAll(".player").forEach((player) => startPlayer(player, 1));
    const fitAll = () => root.querySelectorAll("table").forEach(fit);
    // A table has no width until its fold or its tab is opened, and that changes the size of the whole.
    const watcher = new ResizeObserver(() => requestAnimationFrame(fitAll));
    watcher.observe(root.host);
    return () => watcher.disconnect();
  }, [style, answer, details]);
  return (
    <div class="report" ref={host}>
      {children}
    </div>
  );
}

/** Values that do nothing share a line at the end, since the engine's reason for each is a piece of the rules' code. */
function inWords(warnings: string[]): string[] {
  const idle = warnings.flatMap((warning) => DOES_NOTHING.exec(warning)?.[1] ?? []);
  const others = warnings.filter((warning) => !DOES_NOTHING.test(warning));
  const unplaced = (text: string) => text.replace(/^fight\.toml:[\d:]+ /, "").replace(/^(\S+?):[\d:]+ /, "In $1, ");
  const rest =
    idle.length > 0 ? [`In this fight, ${inQuotes(listed(idle.map(unplaced)))} cannot make any difference.`] : [];
  return [...others.map((warning) => plainly(unplaced(warning))), ...rest];
}

export function Warnings({ warnings }: { warnings: string[] }): JSX.Element | null {
  const list = (some: string[]) => (
    <ul>
      {some.map((warning) => (
        <li key={warning}>{warning}</li>
      ))}
    </ul>
  );
  const all = inWords(warnings);
  const rest = all.slice(FIRST_WARNINGS);
  if (all.length === 0) return null;
  return (
    <section class="card warnings">
      <h2>Before you trust this</h2>
      {list(all.slice(0, FIRST_WARNINGS))}
      {rest.length > 0 && <Fold title={`${rest.length} more`}>{() => list(rest.slice(0, MOST_WARNINGS))}</Fold>}
    </section>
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
