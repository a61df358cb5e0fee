import type { JSX } from "preact";

import type { Fault } from "../engine/protocol";

const MOST_SHOWN = 5;

/** A fault beside what it is about. It is read out where the results would be. */
export function FaultNote({ fault }: { fault?: Fault }): JSX.Element | null {
  return fault ? <p class="fault">{fault.message}</p> : null;
}

export function Faults({ faults }: { faults: Fault[] }): JSX.Element | null {
  if (faults.length === 0) return null;
  return (
    <div class="faults" role="alert">
      {faults.slice(0, MOST_SHOWN).map(({ message, hints, file, place, within }, number) => (
        <p key={number}>
          <b>{message}</b>{" "}
          {file && place && !file.startsWith("--") && (
            <small>
              {within.length > 0 && `${within.join(" › ")}, in `}
              {file}, line {place[0]}
            </small>
          )}
          {hints.map((hint) => (
            <span key={hint} class="hint">
              {hint}
            </span>
          ))}
        </p>
      ))}
      {faults.length > MOST_SHOWN && <p>And {faults.length - MOST_SHOWN} more.</p>}
    </div>
  );
}
