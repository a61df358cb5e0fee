/** Takes a pasted stat block, and shows what is understood of it before it is added. */
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { ask } from "../engine/pool";
import { faultsOf, type Fault, type Table, type Toml } from "../engine/protocol";
import { get, isTable, items, nameOf, spoken, textOf } from "../fight/toml";
import { Faults } from "../parts/Faults";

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

/** As in `hit 5, damage 1d8+3, ranged`. */
function inWords(value: Toml): string {
  if (Array.isArray(value)) return value.map(inWords).join(value.some(isTable) ? "; " : ", ");
  if (!isTable(value)) return value === true ? "yes" : textOf(value);
  const part = ([key, inner]: [string, Toml]) => {
    const said = typeof inner === "object" ? ` (${inWords(inner)})` : inner === true ? "" : ` ${textOf(inner)}`;
    return key === "like" ? textOf(inner) : key.replaceAll("_", " ") + said;
  };
  return Object.entries(value)
    .filter(([key]) => key !== "name")
    .map(part)
    .join(", ");
}

function Understood({ unit }: { unit: Table }): JSX.Element {
  const stats = Object.entries(unit).filter(([key]) => !["name", "left_out"].includes(key));
  const hasNames = ([, value]: [string, Toml]) => items(value).some((item) => get(item, "name") !== undefined);
  const leftOut = items(get(unit, "left_out")).map(textOf);
  return (
    <section class="understood">
      <h4>{nameOf(unit)}</h4>
      <p>
        {stats
          .filter((stat) => !hasNames(stat))
          .map(([key, value]) => `${spoken(key)} ${inWords(value)}`)
          .join(" · ")}
      </p>
      <dl>
        {stats.filter(hasNames).map(([key, list]) => (
          <div key={key}>
            <dt>{spoken(key)}</dt>
            {items(list).map((item, place) => (
              <dd key={place}>
                <b>{nameOf(item)}</b> {inWords(item)}
              </dd>
            ))}
          </div>
        ))}
        {leftOut.length > 0 && (
          <div class="lacking">
            <dt>It fights without</dt>
            {leftOut.map((part) => (
              <dd key={part}>{part}</dd>
            ))}
          </div>
        )}
      </dl>
    </section>
  );
}

export function StatBlock({ add }: { add: (units: Table[]) => void }): JSX.Element {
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
          <Understood key={place} unit={unit} />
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
