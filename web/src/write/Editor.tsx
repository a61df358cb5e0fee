/** One file of the work as text. Undo is the work's own, so that it covers the forms too. */
import { autocompletion, closeBrackets } from "@codemirror/autocomplete";
import { defaultKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { linter, lintGutter, lintKeymap, type Diagnostic } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, type Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { effect } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { ask } from "../engine/pool";
import { faultsOf, type Fault } from "../engine/protocol";
import { parsed, rulesName } from "../fight/current";
import { isRules, mappedIn } from "../files/own";
import { Faults } from "../parts/Faults";
import { files, setFile } from "../work/current";
import { SCENARIO } from "../work/work";
import { completions, language } from "./language";

const PAUSE_MS = 300;
const fromElsewhere = Annotation.define<boolean>();

/** The engine counts characters, and the editor counts the two halves of some. */
function diagnostic({ message, hints, place }: Fault, text: Text): Diagnostic {
  const [number, column, length] = place ?? [1, 1, 0];
  const line = text.line(Math.min(number, text.lines));
  const at = (count: number) => line.from + [...line.text].slice(0, count).join("").length;
  return {
    from: at(column - 1),
    to: at(column - 1 + length),
    severity: "error",
    message: [message, ...hints].join("\n"),
  };
}

export default function Editor({ path }: { path: string }): JSX.Element {
  const [parent, [faults, setFaults]] = [useRef<HTMLDivElement>(null), useState<Fault[]>([])];
  useEffect(() => {
    let checking = new AbortController();
    const check = async (view: EditorView) => {
      checking.abort();
      const { signal } = (checking = new AbortController());
      const rules = path === SCENARIO || isRules(path) ? null : rulesName.peek();
      const columns = mappedIn(parsed.peek()?.document, path);
      const found = await ask("check", { files: files.peek(), path, rules, columns }, signal).then(() => [], faultsOf);
      if (signal.aborted) return [];
      setFaults(found);
      return found.filter((fault) => fault.file === path).map((fault) => diagnostic(fault, view.state.doc));
    };
    const view = new EditorView({
      parent: parent.current ?? undefined,
      extensions: [
        [
          lineNumbers(),
          lintGutter(),
          bracketMatching(),
          closeBrackets(),
          indentOnInput(),
          indentUnit.of("    "),
          EditorView.lineWrapping,
        ],
        language(path),
        // Enter takes a completion only after the user has picked one, since a word may be whole already.
        autocompletion({ selectOnOpen: false, override: [(context) => completions(path, context)] }),
        linter(check, { delay: PAUSE_MS }),
        keymap.of([...defaultKeymap, ...searchKeymap, ...lintKeymap]),
        EditorView.contentAttributes.of({ "aria-label": `The text of ${path}`, tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((it) => it.annotation(fromElsewhere)))
            setFile(path, state.doc.toString(), path);
        }),
      ],
    });
    const stopFollowing = effect(() => {
      const [old, now] = [view.state.doc.toString(), view.state.toText(files.value?.[path] ?? "").toString()];
      let from = 0;
      while (from < old.length && old[from] === now[from]) from++;
      if (old !== now)
        view.dispatch({
          changes: { from, to: old.length, insert: now.slice(from) },
          selection: { anchor: from },
          annotations: fromElsewhere.of(true),
        });
    });
    return () => {
      checking.abort();
      stopFollowing();
      view.destroy();
    };
  }, [path]);
  return (
    <>
      <div class="editor" ref={parent} />
      <Faults faults={faults} ofText />
    </>
  );
}
