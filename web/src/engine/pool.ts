/** The package's workers, and whether they could be had. */
import { signal } from "@preact/signals";
import { loading } from "warodds/workbench";

export { ask, Study, type Bench } from "warodds/workbench";

/** Whether the engine has failed to load, and how often the user has had it tried again. Whatever needs it follows that. */
export const isDown = signal(false);
export const retries = signal(0);

loading.onFailure = () => (isDown.value = true);

export function retry(): void {
  isDown.value = false;
  retries.value++;
}
