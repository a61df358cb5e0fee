import type { JSX } from "preact";

import type { Fault } from "../engine/protocol";
import { label, plainly, withoutJargon } from "./wording";

const MOST_SHOWN = 5;

/** A fault beside what it is about. It is read out where the results would be. */
export function FaultNote({ fault }: { fault?: Fault }): JSX.Element | null {
  return fault ? <p class="fault">{plainly(fault.message)}</p> : null;
}

/** Those that are `ofText` stand beside an editor, and so keep the engine's own words. */
export function Faults({ faults, ofText }: { faults: Fault[]; ofText?: boolean }): JSX.Element | null {
  if (faults.length === 0) return null;
  const where = ({ file, place, within }: Fault): string => {
    if (!file || !place || file.startsWith("--")) return "";
    const [steps, line] = [
      within.map((step) => (ofText ? step : label(step))).join(" › "),
      `${file}, line ${place[0]}`,
    ];
    return steps === "" ? line : ofText ? `${steps}, in ${line}` : steps;
  };
  return (
    <div class="faults" role="alert">
      {faults.slice(0, MOST_SHOWN).map((fault, number) => (
        <p key={number}>
          <b>{ofText ? fault.message : plainly(fault.message)}</b> <small>{where(fault)}</small>
          {fault.hints.map((hint) => (
            <span key={hint} class="hint">
              {ofText ? hint : withoutJargon(hint)}
            </span>
          ))}
        </p>
      ))}
      {faults.length > MOST_SHOWN && <p>And {faults.length - MOST_SHOWN} more.</p>}
    </div>
  );
}
