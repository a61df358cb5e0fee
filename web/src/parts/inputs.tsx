import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";

/** What the user has typed stands until they leave, since the value that it leads to arrives a moment later. */
export function useDraft(
  value: string,
  onChange: (text: string) => void,
  isSent: (text: string) => boolean = () => true,
): [string, (text: string) => void] {
  const [[draft, setDraft], sent] = [useState(value), useRef<string[]>([])];
  useEffect(() => {
    const place = sent.current.indexOf(value);
    sent.current = place < 0 ? [] : sent.current.slice(place + 1);
    if (place < 0) setDraft(value);
  }, [value]);
  const send = (text: string) => {
    setDraft(text);
    if (!isSent(text)) return;
    sent.current.push(text);
    onChange(text);
  };
  return [draft, send];
}

export interface TextProps {
  value: string;
  onChange: (text: string) => void;
  label: string;
  placeholder?: string;
  suggestions?: string[];
  onEnter?: () => void;
  isSearch?: boolean;
  /** Whether it has the focus as its dialog opens. */
  isFirst?: boolean;
  class?: string;
}

function Suggested({ id, names }: { id: string; names?: string[] }): JSX.Element | null {
  if (!names) return null;
  return (
    <datalist id={id}>
      {names.map((name) => (
        <option key={name} value={name} />
      ))}
    </datalist>
  );
}

export function TextInput(props: TextProps): JSX.Element {
  const [[draft, send], list] = [useDraft(props.value, props.onChange), useId()];
  // An input would drop the line ends.
  if (props.value.includes("\n"))
    return (
      <textarea
        aria-label={props.label}
        value={draft}
        rows={6}
        wrap="off"
        spellcheck={false}
        onInput={(event) => send(event.currentTarget.value)}
      />
    );
  return (
    <>
      <input
        aria-label={props.label}
        value={draft}
        placeholder={props.placeholder}
        list={props.suggestions && list}
        autocomplete="off"
        spellcheck={false}
        autofocus={props.isFirst}
        data-draft={props.isSearch}
        onKeyUp={(event) => event.key === "Enter" && props.onEnter?.()}
        onInput={(event) => send(event.currentTarget.value)}
      />
      <Suggested id={list} names={props.suggestions} />
    </>
  );
}

/** For a text that must be whole before it takes effect. One that `isRefused` goes back to what it was. */
export function WholeInput(props: TextProps & { isRefused?: (text: string) => boolean }): JSX.Element {
  const [{ value, onChange }, list, sent, box] = [props, useId(), useRef<string>(null), useRef<HTMLInputElement>(null)];
  useLayoutEffect(() => {
    sent.current = null;
    if (box.current) box.current.value = value;
  }, [value]);
  const commit = (input: HTMLInputElement) => {
    const text = input.value.trim();
    if (props.isRefused?.(text)) input.value = value;
    if (text !== value && text !== sent.current) onChange((sent.current = text));
  };
  return (
    <>
      <input
        ref={box}
        class={props.class}
        aria-label={props.label}
        placeholder={props.placeholder}
        list={props.suggestions && list}
        maxLength={200}
        data-draft
        onFocus={() => (sent.current = null)}
        onBlur={(event) => event.currentTarget.isConnected && commit(event.currentTarget)}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          commit(event.currentTarget);
        }}
      />
      <Suggested id={list} names={props.suggestions} />
    </>
  );
}

/** A name is never empty. One that is `taken` is expected to be refused. */
export function NameInput({ taken, ...props }: TextProps & { taken?: string[] }): JSX.Element {
  return (
    <WholeInput
      class="name"
      {...props}
      isRefused={(name) => name === "" || (taken?.includes(name) ?? false)}
      onChange={(name) => name !== "" && props.onChange(name)}
    />
  );
}

/** Those with no section come first. */
function Options({ options, sectionOf }: { options: string[][]; sectionOf?: (value: string) => string }): JSX.Element {
  const sections = options.map(([value = ""]) => sectionOf?.(value) ?? "");
  const within = (section: string) =>
    options
      .filter((_, place) => sections[place] === section)
      .map(([value, name]) => (
        <option key={value} value={value}>
          {name}
        </option>
      ));
  const titles = [...new Set(sections)].filter(Boolean).sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  return (
    <>
      {within("")}
      {titles.map((title) => (
        <optgroup key={title} label={title}>
          {within(title)}
        </optgroup>
      ))}
    </>
  );
}

/** An option is its value, or that and what it is called. */
export function Select(
  props: TextProps & { sectionOf?: (value: string) => string; options: (string | [string, string])[] },
): JSX.Element {
  const options = props.options.map((option) =>
    typeof option === "string" ? [option, option.replaceAll("_", " ")] : option,
  );
  if (!options.some(([value]) => value === props.value)) options.unshift([props.value, props.value]);
  return (
    <select
      class={props.class}
      aria-label={props.label}
      value={props.value}
      onChange={(event) => props.onChange(event.currentTarget.value)}
    >
      <Options options={options} sectionOf={props.sectionOf} />
    </select>
  );
}

/** Choosing does something, and it goes back to its `prompt`. */
export function Menu(props: {
  label: string;
  prompt: string;
  options: string[];
  sectionOf?: (option: string) => string;
  onChoose: (option: string) => void;
}): JSX.Element {
  const choose = (select: HTMLSelectElement) => {
    props.onChoose(select.value);
    select.value = "";
  };
  return (
    <select class="menu" aria-label={props.label} onChange={(event) => choose(event.currentTarget)}>
      <option value="">{props.prompt}</option>
      <Options
        options={props.options.toSorted((a, b) => a.localeCompare(b)).map((it) => [it, it])}
        sectionOf={props.sectionOf}
      />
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

/** The second click of a double click lands on whatever has taken the button's place, so it does nothing. */
export const once =
  (act: () => unknown) =>
  (event: MouseEvent): void =>
    void (event.detail <= 1 && act());

export function LinkButton(props: {
  label?: string;
  disabled?: boolean;
  onClick: () => void;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <button type="button" class="link" aria-label={props.label} disabled={props.disabled} onClick={once(props.onClick)}>
      {props.children}
    </button>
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
      onClick={once(props.onClick)}
    >
      ×
    </button>
  );
}

export function FileButton(props: {
  onFiles: (files: File[]) => void;
  isForFolder?: boolean;
  class?: string;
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
      <button type="button" class={props.class} onClick={() => input.current?.click()}>
        {props.children}
      </button>
      <input ref={input} type="file" multiple hidden onChange={(event) => take(event.currentTarget)} />
    </>
  );
}
