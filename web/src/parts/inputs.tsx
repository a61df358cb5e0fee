import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";

/** What the user has typed stands until they leave, since the value that it leads to arrives a moment later. */
function useDraft(value: string, onChange: (text: string) => void): [string, (text: string) => void] {
  const [[draft, setDraft], sent] = [useState(value), useRef<string[]>([])];
  useEffect(() => {
    const place = sent.current.indexOf(value);
    sent.current = place < 0 ? [] : sent.current.slice(place + 1);
    if (place < 0) setDraft(value);
  }, [value]);
  const send = (text: string) => {
    sent.current.push(text);
    setDraft(text);
    onChange(text);
  };
  return [draft, send];
}

interface TextProps {
  value: string;
  onChange: (text: string) => void;
  label: string;
  placeholder?: string;
  suggestions?: string[];
}

export function TextInput({ value, onChange, label, placeholder, suggestions }: TextProps): JSX.Element {
  const [[draft, send], list] = [useDraft(value, onChange), useId()];
  return (
    <>
      <input
        aria-label={label}
        value={draft}
        placeholder={placeholder}
        list={suggestions && list}
        autocomplete="off"
        spellcheck={false}
        onInput={(event) => send(event.currentTarget.value)}
      />
      {suggestions && (
        <datalist id={list}>
          {suggestions.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      )}
    </>
  );
}

/** For a name, which must be whole before it takes effect. */
export function NameInput({ value, onChange, label }: TextProps): JSX.Element {
  const commit = (input: HTMLInputElement) => {
    if (input.value.trim() === "") input.value = value;
    else onChange(input.value.trim());
  };
  return (
    <input
      key={value}
      class="name"
      aria-label={label}
      defaultValue={value}
      maxLength={200}
      onChange={(event) => commit(event.currentTarget)}
    />
  );
}

const PIXELS_FOR_A_STEP = 6;

/** It takes any text, such as dice. A plain number can also be stepped, and dragged by its grip. */
export function NumberInput(
  props: TextProps & { least?: number | null; most?: number | null; step?: number },
): JSX.Element {
  const [[draft, send], grabbed] = [useDraft(props.value, props.onChange), useRef<{ x: number; from: number }>(null)];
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

/** An option is its value, or that and what it is called. */
export function Select(props: TextProps & { options: (string | [string, string])[] }): JSX.Element {
  const options = props.options.map((option) =>
    typeof option === "string" ? [option, option.replaceAll("_", " ")] : option,
  );
  if (!options.some(([value]) => value === props.value)) options.unshift([props.value, props.value]);
  return (
    <select
      aria-label={props.label}
      value={props.value}
      onChange={(event) => props.onChange(event.currentTarget.value)}
    >
      {options.map(([value, name]) => (
        <option key={value} value={value}>
          {name}
        </option>
      ))}
    </select>
  );
}

export function Check(props: {
  isOn: boolean;
  onChange: (isOn: boolean) => void;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <label class="check">
      <input type="checkbox" checked={props.isOn} onChange={(event) => props.onChange(event.currentTarget.checked)} />
      {props.children}
    </label>
  );
}

/** The caption is for the eye. The control inside has a label of its own. */
export function Captioned(props: { caption: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="captioned">
      <span aria-hidden="true">{props.caption}</span>
      {props.children}
    </div>
  );
}

export function Remove(props: { label: string; onClick: () => void; disabled?: boolean }): JSX.Element {
  return (
    <button
      type="button"
      class="icon"
      aria-label={`Remove ${props.label}`}
      title="Remove"
      disabled={props.disabled}
      onClick={props.onClick}
    >
      ×
    </button>
  );
}

export function FileButton(props: {
  onFiles: (files: File[]) => void;
  isForFolder?: boolean;
  children: ComponentChildren;
}): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => void input.current?.toggleAttribute("webkitdirectory", props.isForFolder ?? false));
  const take = (chosen: HTMLInputElement) => {
    props.onFiles([...(chosen.files ?? [])]);
    chosen.value = "";
  };
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        {props.children}
      </button>
      <input ref={input} type="file" multiple hidden onChange={(event) => take(event.currentTarget)} />
    </>
  );
}
