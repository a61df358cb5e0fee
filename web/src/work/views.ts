/** What is in view. A file that is opened goes where it would be looked for. */
import { signal } from "@preact/signals";

export const making = signal<"Fight" | "Text" | "Rules and libraries">("Fight");
export const asking = signal<"Odds" | "Watch" | "Balance" | "Dice" | "Manual">("Odds");
export const studying = signal<"Sweep" | "Tune" | "Advise" | "Find a monster" | "Matrix">("Sweep");
/** The paths that are chosen under Rules and libraries, and under Matrix. */
export const fileInView = signal("");
export const matched = signal("");
