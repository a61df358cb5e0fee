/** What is in view. A file that is opened goes where it would be looked for. */
import { effect, signal } from "@preact/signals";

import { attempt } from "./storage";

const FIGURES_KEY = "warodds.figures";

export type Study =
  "find" | "propose" | "tune" | "advise" | "sweep" | "credit" | "rate" | "plan" | "test" | "matrix" | "balance";

export const making = signal<"Fight" | "Text" | "Rules and libraries">("Fight");
export const asking = signal<"Odds" | "Watch" | "Ask" | "Dice" | "Manual">("Odds");
/** With none, the list of questions is in view. */
export const studying = signal<Study | null>(null);
/** The paths that are chosen under Rules and libraries, and for the studies of a library. */
export const fileInView = signal("");
export const matched = signal("");
/** Whether the studies take paths and formulas in place of their menus. */
export const isTyping = signal(false);
/** Whether all the figures of the odds are unfolded. Somebody who wants those wants them at each visit. */
export const showsFigures = signal(attempt(() => localStorage.getItem(FIGURES_KEY) !== null) ?? false);

effect(() => {
  const isShown = showsFigures.value;
  attempt(() => (isShown ? localStorage.setItem(FIGURES_KEY, "") : localStorage.removeItem(FIGURES_KEY)));
});

export function showStudy(study: Study): void {
  [asking.value, studying.value] = ["Ask", study];
}
