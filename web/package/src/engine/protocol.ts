/** What the engine is asked and answers. The types are derived from those of `crates/web`, which is the other end. */
import type { Answer, Asked, Files, News, Step } from "../generated/engine.js";

export type * from "../generated/engine.js";

export type Path = Step[];
export type Kind = Asked["kind"];
export type Given<Of extends Kind> = Omit<Extract<Asked, { kind: Of }>, "kind"> & { files?: Files };
export type Answered<Of extends Kind> = Extract<Answer, { kind: Of }>["value"];
export type Progress = Omit<Extract<News, { news: "progress" }>, "news">;

export type Order = { request: string } | { job: string; task: string };
export type Reply = News | { news: "done"; text: string; bytes: number } | { news: "died"; why: string };
