import type { JSX } from "preact";
import { useRef } from "preact/hooks";

import { useDraft, type TextProps } from "./inputs";

const PIXELS_FOR_A_STEP = 6;

/** It takes any text, such as dice. A plain number can also be stepped, and dragged by its grip. One that `isNeeded` keeps its value while it is empty. */
export function NumberInput(
  props: TextProps & { least?: number | null; most?: number | null; step?: number; isNeeded?: boolean },
): JSX.Element {
  const [[draft, send], grabbed] = [
    useDraft(props.value, (text) => (text !== "" || !props.isNeeded) && props.onChange(text)),
    useRef<{ x: number; from: number }>(null),
  ];
  const shown = draft === "" ? (props.placeholder ?? "") : draft;
  const number = shown.trim() === "" || shown === "none" ? (props.least ?? 0) : Number(shown);
  const moved = (from: number, steps: number) => {
    const next = Math.min(props.most ?? Infinity, Math.max(props.least ?? -Infinity, from + steps * (props.step ?? 1)));
    const text = String(Number(next.toFixed(9)));
    if (!Number.isNaN(next) && text !== draft) send(text);
  };
  const press = (event: KeyboardEvent) => {
    const steps = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (steps === undefined) return;
    event.preventDefault();
    moved(number, event.shiftKey ? 10 * steps : steps);
  };
  const isStuck = Number.isNaN(number);
  return (
    <span class="number">
      <button
        type="button"
        tabIndex={-1}
        aria-label={`Less ${props.label}`}
        disabled={isStuck}
        onClick={() => moved(number, -1)}
      >
        −
      </button>
      <input
        aria-label={props.label}
        value={draft}
        placeholder={props.placeholder}
        autocomplete="off"
        onKeyDown={press}
        onBlur={() => draft === "" && props.isNeeded && send(props.value)}
        onInput={(event) => send(event.currentTarget.value)}
      />
      <button
        type="button"
        tabIndex={-1}
        aria-label={`More ${props.label}`}
        disabled={isStuck}
        onClick={() => moved(number, 1)}
      >
        +
      </button>
      <span
        class="grip"
        aria-hidden="true"
        title="Drag sideways"
        onPointerDown={(event) => {
          grabbed.current = { x: event.clientX, from: number };
          event.currentTarget.setPointerCapture(event.pointerId);
        }}
        onPointerMove={({ clientX }) =>
          grabbed.current && moved(grabbed.current.from, Math.round((clientX - grabbed.current.x) / PIXELS_FOR_A_STEP))
        }
        onLostPointerCapture={() => (grabbed.current = null)}
      />
    </span>
  );
}
