/** The keys and the drops that work anywhere on the page. */
import { openFiles } from "../files/opening";
import { redo, undo } from "../work/current";

const TAKES_TEXT = "input:not([type=checkbox]), textarea";
/** What is typed in these goes straight into the work. */
const IN_THE_WORK = "#making :is(.field, .stepper, .item) input:not([data-draft])";

/** A text that is not yet a part of the work, such as a name, a search or a study's goal, keeps the browser's own undo. */
function undoByKey(event: KeyboardEvent): void {
  const [key, target] = [event.key?.toLowerCase(), event.target instanceof Element ? event.target : null];
  if (!(event.ctrlKey || event.metaKey) || event.altKey || (key !== "z" && key !== "y")) return;
  if (document.querySelector("dialog[open]") || (target?.matches(TAKES_TEXT) && !target.matches(IN_THE_WORK))) return;
  event.preventDefault();
  if (key === "y" || event.shiftKey) redo();
  else undo();
}

function drop(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  // An editor would paste the file's text, so this must not reach one.
  event.stopPropagation();
  if (event.type === "drop") openFiles([...event.dataTransfer.files]);
}

export function listen(): void {
  addEventListener("keydown", undoByKey);
  addEventListener("dragover", drop, { capture: true });
  addEventListener("drop", drop, { capture: true });
}
