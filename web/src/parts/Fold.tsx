import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

/** What it holds is made only once it is open, since a unit can have hundreds of fields. */
export function Fold(props: {
  title: ComponentChildren;
  isOpen?: boolean;
  children: () => ComponentChildren;
}): JSX.Element {
  const [isOpen, setOpen] = useState(props.isOpen ?? false);
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{props.title}</summary>
      {isOpen && props.children()}
    </details>
  );
}
