/** Finds the work to show: that of a link, or the last that was saved. With neither, the first screen offers some. */
import { effect, signal } from "@preact/signals";

import { ask, isDown, retries } from "../engine/pool";
import { catalogue } from "../fight/current";
import { leaveLink, open, openSaved, work } from "../work/current";
import { fromFragment, hasWork } from "../work/link";
import { notice } from "../work/notice";
import { hasRefused, lastSaved } from "../work/storage";
import { watchForUpdates } from "./updates";

export const hasLooked = signal(false);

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
}

export async function launch(): Promise<void> {
  addEventListener("hashchange", () => void openLink());
  addEventListener("beforeunload", (event) => hasRefused() && event.preventDefault());
  // Some browsers have no service workers, and the page then only lacks its copy.
  if (import.meta.env.PROD) watchForUpdates().catch(() => undefined);
  await openLink();
  if (!work.value) openSaved(lastSaved()?.id ?? "");
  hasLooked.value = true;
  effect(() => {
    void retries.value;
    if (!catalogue.peek()) fetchCatalogue().catch(() => (isDown.value = true));
  });
}
