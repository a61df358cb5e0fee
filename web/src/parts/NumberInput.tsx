import type { JSX } from "preact";
import { useRef } from "preact/hooks";

import { useDraft, type TextProps } from "./inputs";

const PIXELS_FOR_A_STEP = 6;
/** A formula, dice, a share or a fraction, all of which only the engine can judge. */
const WORKED_OUT = /^=|^none$|^roll\(|d\d|\d ?%$|\d\/\d/i;

interface Props extends TextProps {
  least?: number | null;
  most?: number | null;
  step?: number;
  /** Whether it keeps its value while it is empty. */
  isNeeded?: boolean;
  isFractional?: boolean;
  /** Whether it takes dice and formulas too. */
  takesFormulas?: boolean;
}

/** Why a text will not do, if it will not. */
function objection(text: string, { least, most, isFractional, takesFormulas }: Props): string | undefined {
  if (text.trim() === "" || (takesFormulas && WORKED_OUT.test(text))) return undefined;
  const number = Number(text);
  if (!Number.isFinite(number)) return "Type a number";
  if (!isFractional && !Number.isSafeInteger(number)) return "Type a whole number";
  if (number >= (least ?? -Infinity) && number <= (most ?? Infinity)) return undefined;
  if (typeof least === "number" && typeof most === "number") return `From ${least} to ${most}`;
  return typeof least === "number" ? `At least ${least}` : `At most ${most}`;
}

/** A number can be typed, stepped, or dragged by its grip. One that will not do is never passed on. */
export function NumberInput(props: Props): JSX.Element {
  const isSent = (text: string) => (text !== "" || !props.isNeeded) && objection(text, props) === undefined;
  const [draft, send] = useDraft(props.value, props.onChange, isSent);
  const [grabbed, before] = [useRef<{ x: number; from: number }>(null), useRef(props.value)];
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
  // On the way to 25, a 2 was passed on. So what is refused goes back to the value before the typing.
  const leave = () => draft !== props.value && !isSent(draft) && send(draft === "" ? props.value : before.current);
  const [isStuck, why] = [Number.isNaN(number), draft === props.value ? undefined : objection(draft, props)];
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
        aria-invalid={why !== undefined}
        value={draft}
        placeholder={props.placeholder}
        inputMode={props.isFractional ? "decimal" : "numeric"}
        autocomplete="off"
        onKeyDown={press}
        onFocus={() => (before.current = props.value)}
        onBlur={leave}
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
      {why && draft !== "-" && (
        <span class="objection" role="alert">
          {why}
        </span>
      )}
    </span>
  );
}
