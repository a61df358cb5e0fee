import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Toml } from "../engine/protocol";
import { save, savedHere } from "../fight/saving";
import { Dialog } from "../parts/Dialog";
import { Captioned, TextInput } from "../parts/inputs";
import { complain } from "../work/notice";

/** Asks for the name to save a side's units under. */
export function SaveSide({ side, units, onClose }: { side: string; units: Toml[]; onClose: () => void }): JSX.Element {
  const [text, setText] = useState("");
  const [name, taken] = [text.trim().slice(0, 200), savedHere("side").map((it) => it.name)];
  const submit = (event: Event) => {
    event.preventDefault();
    save("side", name, side, units).catch(complain);
    onClose();
  };
  return (
    <Dialog title={`Save ${side} for other fights`} onClose={onClose}>
      <form class="item" onSubmit={submit}>
        <Captioned caption="What do you call them?">
          <TextInput label="Name to save under" value={text} suggestions={taken} isFirst onChange={setText} />
        </Captioned>
        <button type="submit" class="primary" disabled={name === ""}>
          {taken.includes(name) ? "Replace the saved one" : "Save"}
        </button>
      </form>
    </Dialog>
  );
}
