import type { Signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useId } from "preact/hooks";

interface Props<Name extends string> {
  label: string;
  names: readonly Name[];
  chosen: Signal<Name>;
  children: ComponentChildren;
}

export function Tabs<Name extends string>({ label, names, chosen, children }: Props<Name>): JSX.Element {
  const [id, place] = [useId(), names.indexOf(chosen.value)];
  const move = (event: KeyboardEvent) => {
    const next = { ArrowLeft: place - 1, ArrowRight: (place + 1) % names.length, Home: 0, End: -1 }[event.key];
    const name = next === undefined ? undefined : names.at(next);
    if (name === undefined) return;
    event.preventDefault();
    chosen.value = name;
    document.getElementById(id + names.indexOf(name))?.focus();
  };
  return (
    <>
      <div class="tabs" role="tablist" aria-label={label} onKeyDown={move}>
        {names.map((name, number) => (
          <button
            key={name}
            type="button"
            role="tab"
            id={id + number}
            aria-selected={number === place}
            aria-controls={`${id}panel`}
            tabIndex={number === place ? 0 : -1}
            onClick={() => (chosen.value = name)}
          >
            {name}
          </button>
        ))}
      </div>
      <div class="panel" role="tabpanel" id={`${id}panel`} aria-labelledby={id + place}>
        {children}
      </div>
    </>
  );
}
