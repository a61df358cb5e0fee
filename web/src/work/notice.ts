/** The line at the foot of the window, and questions that need an answer first. A complaint stays until the next change. */
import { signal } from "@preact/signals";

import { faultsOf, inWords } from "../engine/protocol";

const SHOWN_MS = 6000;

export interface Query {
  title: string;
  text: string;
  choices: [label: string, detail: string][];
  /** It gets the place of the choice, or nothing if the user declines. */
  answer: (choice?: number) => void;
}

export const notice = signal("");
export const query = signal<Query | null>(null);

/** Good news goes by itself. */
export function tell(news: string): void {
  notice.value = news;
  setTimeout(() => notice.peek() === news && (notice.value = ""), SHOWN_MS);
}

export function complain(error: unknown): void {
  notice.value = inWords(faultsOf(error));
}

export function askUser(title: string, text: string, choices: Query["choices"]): Promise<number | undefined> {
  query.peek()?.answer();
  return new Promise((resolve) => {
    const answer = (choice?: number) => {
      if (query.peek()?.answer === answer) query.value = null;
      resolve(choice);
    };
    query.value = { title, text, choices, answer };
  });
}
