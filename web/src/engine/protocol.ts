/** What the engine is asked and answers. The types are derived from those of `crates/web`, which is the other end. */
import type { Answer, Asked, Fault, Files, News, Step } from "../../generated/engine";

export type * from "../../generated/engine";

export type Path = Step[];
export type Kind = Asked["kind"];
export type Given<Of extends Kind> = Omit<Extract<Asked, { kind: Of }>, "kind"> & { files?: Files };
export type Answered<Of extends Kind> = Extract<Answer, { kind: Of }>["value"];
export type Progress = Omit<Extract<News, { news: "progress" }>, "news">;

export type Order = { request: string } | { job: string; task: string };
export type Reply = News | { news: "done"; text: string; bytes: number } | { news: "died"; why: string };

/** An index past the end of any list, at which an edit adds to it. */
export const END = 2 ** 32 - 1;

export function fault(message: string, ...hints: string[]): Fault {
  return { message, hints, isNotFound: false, file: null, place: null, path: [], within: [] };
}

/** What the engine says is wrong, or why it could not say. */
export class Refusal extends Error {
  constructor(readonly faults: Fault[]) {
    super(faults[0]?.message);
  }
}

export function faultsOf(error: unknown): Fault[] {
  return error instanceof Refusal ? error.faults : [fault(error instanceof Error ? error.message : String(error))];
}

/** The first fault on one line. */
export function inWords([first]: Fault[]): string {
  const place = first?.place && !first.file?.startsWith("--") ? `${first.file}, line ${first.place[0]}: ` : "";
  return place + [first?.message, first?.hints[0]].filter(Boolean).join(". ");
}
