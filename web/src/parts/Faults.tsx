import type { JSX } from "preact";

import type { Fault } from "../engine/protocol";

const MOST_SHOWN = 5;

export function Faults({ faults }: { faults: Fault[] }): JSX.Element | null {
  if (faults.length === 0) return null;
  return (
    <div class="faults" role="alert">
      {faults.slice(0, MOST_SHOWN).map(({ message, hints, file, place }, number) => (
        <p key={number}>
          <b>{message}</b>{" "}
          {file && place && !file.startsWith("--") && (
            <small>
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
