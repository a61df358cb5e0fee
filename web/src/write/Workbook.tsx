/** Stands in for the editor, since a workbook is no text. It says what the engine finds in the file. */
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { ask } from "../engine/pool";
import { faultsOf, type Fault } from "../engine/protocol";
import { parsed, rulesName } from "../fight/current";
import { mappedIn } from "../files/own";
import { Faults } from "../parts/Faults";
import { plainly } from "../parts/wording";
import { files } from "../work/current";

export function Workbook({ path }: { path: string }): JSX.Element {
  const [{ notes, faults }, setFound] = useState<{ notes: string[]; faults: Fault[] }>({ notes: [], faults: [] });
  const [bytes, rules, columns] = [files.value?.[path], rulesName.value, mappedIn(parsed.value?.document, path)];
  useEffect(() => {
    const checking = new AbortController();
    const given = { files: files.peek(), path, rules, columns };
    ask("check", given, checking.signal).then(
      (notes) => setFound({ notes, faults: [] }),
      (error) => checking.signal.aborted || setFound({ notes: [], faults: faultsOf(error) }),
    );
    return () => checking.abort();
  }, [path, bytes, rules, columns.join()]);
  return (
    <>
      <p>A workbook is changed in your spreadsheet. Open it here again once you have saved it.</p>
      {notes.map((note) => (
        <p key={note} class="note">
          {plainly(note)}
        </p>
      ))}
      <Faults faults={faults} />
    </>
  );
}
