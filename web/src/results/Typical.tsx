import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { ask } from "../engine/pool";
import type { Files, Forms } from "../engine/protocol";
import { LinkButton } from "../parts/inputs";
import { asking } from "../work/views";
import { SCENARIO } from "../work/work";
import { Report } from "./Report";

/** One fight to watch below the odds. `files` are those of the odds, once those have settled. */
export function Typical({ files }: { files?: Files }): JSX.Element | null {
  const [found, setFound] = useState<{ of: Files; forms?: Forms }>();
  useEffect(() => {
    if (!files) return;
    const search = new AbortController();
    ask("study", { files, question: { ask: "typical", path: SCENARIO }, method: {} }, search.signal).then(
      (forms) => setFound({ of: files, forms }),
      () => search.signal.aborted || setFound({ of: files }),
    );
    return () => search.abort();
  }, [files]);
  if (found && !found.forms) return null;
  return (
    <section class={found?.of === files ? "" : "stale"} id="typical">
      <div class="bar">
        <h2>A typical fight</h2>
        <LinkButton onClick={() => (asking.value = "Watch")}>Watch others</LinkButton>
      </div>
      {(!found || found.of !== files) && <p class="note">{files ? "Looking for one…" : "This waits for the odds."}</p>}
      {found?.forms && <Report parts={found.forms.parts} omitted="section:not(:has(.player)), details.log" />}
    </section>
  );
}
