import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

/** What it holds is made only once it is open, since a unit can have hundreds of fields. */
export function Fold(props: {
  title: ComponentChildren;
  /** It opens whenever this turns true. */
  isOpen?: boolean;
  children: () => ComponentChildren;
}): JSX.Element {
  const [isOpen, setOpen] = useState(props.isOpen ?? false);
  useEffect(() => void (props.isOpen && setOpen(true)), [props.isOpen]);
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{props.title}</summary>
      {isOpen && props.children()}
    </details>
  );
}
