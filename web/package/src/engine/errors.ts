import type { Fault } from "./protocol.js";

export function fault(message: string, ...hints: string[]): Fault {
  return { message, hints, isNotFound: false, file: null, place: null, path: [], within: [] };
}

/** A fault on one line, with its place and its first hint. */
export function inWords([first]: Fault[]): string {
  const place = first?.place && !first.file?.startsWith("--") ? `${first.file}, line ${first.place[0]}: ` : "";
  const hint = first?.hints[0]?.replace(/^[a-z]/, (letter) => letter.toUpperCase());
  return place + [first?.message, hint].filter(Boolean).join(". ");
}

/** What the engine says is wrong, or why it could not say. The message is that of the first of its `faults`. */
export class WaroddsError extends Error {
  override readonly name = "WaroddsError";

  constructor(readonly faults: Fault[]) {
    super(inWords(faults));
  }
}
