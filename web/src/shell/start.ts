/** Finds the work to show: that of a link, the last that was saved, or an example. */
import { effect } from "@preact/signals";

import { ask, isDown, retries } from "../engine/pool";
import { catalogue } from "../fight/current";
import { leaveLink, open, openSaved, work } from "../work/current";
import { fromFragment, hasWork } from "../work/link";
import { notice } from "../work/notice";
import { hasRefused, lastSaved } from "../work/storage";
import { newWork } from "../work/work";
import { watchForUpdates } from "./updates";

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

async function fetchCatalogue(): Promise<void> {
  catalogue.value = await ask("catalogue", {});
  const example = catalogue.value.examples.find(({ name }) => name === FIRST_EXAMPLE);
  if (!work.value && example) open(newWork(example.summary, example.text));
}

export async function start(): Promise<void> {
  addEventListener("hashchange", () => void openLink());
  addEventListener("beforeunload", (event) => hasRefused() && event.preventDefault());
  // Some browsers have no service workers, and the page then only lacks its copy.
  if (import.meta.env.PROD) watchForUpdates().catch(() => undefined);
  await openLink();
  if (!work.value) openSaved(lastSaved()?.id ?? "");
  effect(() => {
    void retries.value;
    if (!catalogue.peek()) fetchCatalogue().catch(() => (isDown.value = true));
  });
}
