/** The line at the top of the page. A complaint stays until the next change. */
import { signal } from "@preact/signals";

const SHOWN_MS = 6000;

export const notice = signal("");

/** Good news goes by itself. */
export function tell(news: string): void {
  notice.value = news;
  setTimeout(() => notice.peek() === news && (notice.value = ""), SHOWN_MS);
}
