/** Takes a pasted stat block, and shows what is understood of it before it is added. */
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { ask } from "../engine/pool";
import { faultsOf, type Fault, type Table } from "../engine/protocol";
import { plainForm } from "../fight/forms";
import { get, isTable, items, nameOf, textOf } from "../fight/toml";
import { Faults } from "../parts/Faults";
import { Sheet } from "./Sheet";

const PAUSE_MS = 250;
const MOST_SHOWN = 20;
const PATH = "stat block";

/** What the engine made of a text. */
interface Reading {
  text: string;
  units: Table[];
  faults: Fault[];
}

async function read(text: string, signal: AbortSignal): Promise<Reading> {
  try {
    const library = await ask("monsters", { files: { [PATH]: text }, path: PATH }, signal);
    return { text, units: items(get(library.document, "units")).filter(isTable), faults: [] };
  } catch (error) {
    return { text, units: [], faults: faultsOf(error) };
  }
}

export function Paste({ add }: { add: (units: Table[]) => void }): JSX.Element {
  const [[text, setText], [last, setLast]] = [useState(""), useState<Reading>()];
  useEffect(() => {
    const reading = new AbortController();
    const show = (done: Reading) => reading.signal.aborted || setLast(done);
    const timer = setTimeout(() => text.trim() !== "" && void read(text, reading.signal).then(show), PAUSE_MS);
    return () => {
      clearTimeout(timer);
      reading.abort();
    };
  }, [text]);
  const { units = [], faults = [] } = (text.trim() !== "" && last) || {};
  const readable = units.filter((unit) => get(unit, "unreadable") === undefined);
  return (
    <>
      <textarea
        aria-label="Stat block"
        rows={8}
        value={text}
        placeholder="From a book, a website, your notes or a JSON file"
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <Faults faults={faults} />
      <div role="group" aria-label="What was understood">
        {units.slice(0, MOST_SHOWN).map((unit, place) => (
          <section key={place}>
            <h3>{nameOf(unit)}</h3>
            <Sheet stats={unit} form={plainForm.value} leftOut={items(get(unit, "left_out")).map(textOf)} />
          </section>
        ))}
        {units.length > MOST_SHOWN && <p class="note">And {units.length - MOST_SHOWN} more.</p>}
      </div>
      <button
        type="button"
        class="primary"
        disabled={last?.text !== text || readable.length === 0}
        onClick={() => add(readable)}
      >
        {readable.length > 1 ? `Add all ${readable.length}` : "Add it"}
      </button>
    </>
  );
}
