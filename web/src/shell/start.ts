/** Finds the work to show: that of a link, the last that was saved, or an example. */
import { ask } from "../engine/pool";
import { catalogue, complain } from "../fight/current";
import { leaveLink, open, saving, work } from "../work/current";
import { fromFragment, hasWork } from "../work/link";
import { notice } from "../work/notice";
import { lastSaved } from "../work/storage";
import { newWork } from "../work/work";

const FIRST_EXAMPLE = "white-dragon";

async function openLink(): Promise<void> {
  if (!hasWork(location.hash)) return;
  try {
    open(await fromFragment(location.hash));
  } catch (error) {
    notice.value = `This link cannot be opened: ${(error as Error).message}.`;
    leaveLink();
  }
}

export async function start(): Promise<void> {
  addEventListener("hashchange", () => void openLink());
  addEventListener("beforeunload", (event) => saving.value === "failed" && event.preventDefault());
  await openLink();
  const last = lastSaved();
  if (!work.value && last?.work) open(last.work, last.id);
  try {
    catalogue.value = await ask("catalogue", {});
  } catch (error) {
    complain(error);
  }
  const example = catalogue.value?.examples.find(({ name }) => name === FIRST_EXAMPLE);
  if (!work.value && example) open(newWork(example.summary, example.text));
}
