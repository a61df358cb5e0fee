import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId, useRef } from "preact/hooks";

interface Props {
  title: string;
  /** What its button says, if not "Close". */
  ending?: string;
  onClose: () => void;
  children: ComponentChildren;
}

export function Dialog(props: Props): JSX.Element {
  const [dialog, id] = [useRef<HTMLDialogElement>(null), useId()];
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => (opener instanceof HTMLElement ? opener.focus() : undefined);
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={props.onClose}>
      <div class="bar">
        <h2 id={id}>{props.title}</h2>
        <button type="button" onClick={() => dialog.current?.close()}>
          {props.ending ?? "Close"}
        </button>
      </div>
      {props.children}
    </dialog>
  );
}
