import type { JSX } from "preact";

export interface Choice {
  name: string;
  detail: string;
  choose: () => void;
}

/** The arrow keys move the focus through the search box and the choices that are within `from`. */
export function moveThroughChoices(event: KeyboardEvent, from: Element): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step === undefined || event.target instanceof HTMLSelectElement) return;
  const all = [...from.querySelectorAll<HTMLElement>("input, .choices button")];
  const place = all.findIndex((it) => it === event.target);
  event.preventDefault();
  all[place + step]?.focus();
}

/** However long it is, it is one stop for the Tab key. */
export function Choices({ label, choices }: { label: string; choices: Choice[] }): JSX.Element {
  return (
    <ul class="choices" aria-label={label}>
      {choices.map(({ name, detail, choose }, place) => (
        <li key={`${name} ${detail}`}>
          <button type="button" tabIndex={place === 0 ? 0 : -1} onClick={choose}>
            <b>{name}</b> <small>{detail}</small>
          </button>
        </li>
      ))}
    </ul>
  );
}
