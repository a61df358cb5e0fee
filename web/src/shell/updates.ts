/** The site keeps a copy of itself to work offline. A newer one waits until the user takes it, since pages load their parts late. */
import { signal } from "@preact/signals";
import { IMPORTERS } from "warodds/workbench";

const LOOK_EVERY_MS = 60 * 60 * 1000;

/** What takes the new version, once there is one. */
export const update = signal<(() => void) | null>(null);

export async function watchForUpdates(): Promise<void> {
  const workers = navigator.serviceWorker;
  const registration = await workers.register("./sw.js");
  let [isCopy, isWanted] = [workers.controller !== null, false];
  // Somebody who comes back may need the importers and the manual offline, so the copy gets them too.
  if (isCopy && navigator.onLine) void Promise.allSettled([fetch(IMPORTERS), import("../write/Manual")]);
  const take = () => {
    isWanted = true;
    if (registration.waiting) registration.waiting.postMessage({ type: "SKIP_WAITING" });
    else location.reload();
  };
  const offer = () => registration.waiting && registration.active && (update.value = take);
  const follow = () => registration.installing?.addEventListener("statechange", offer);
  const look = () => void registration.update().catch(() => undefined);
  // Another tab may have taken the new version, and this one is then out of date too.
  workers.addEventListener("controllerchange", () => {
    if (isWanted) location.reload();
    else if (isCopy) update.value = take;
    isCopy = true;
  });
  registration.addEventListener("updatefound", follow);
  document.addEventListener("visibilitychange", () => document.hidden || look());
  setInterval(look, LOOK_EVERY_MS);
  follow();
  offer();
}
