/** The workers. One that is busy cannot hear anything, so to cancel its order is to end it. */
import { platform } from "#platform";

import type { Thread } from "../platform/platform.js";
import { download, ENGINE } from "./download.js";
import { fault, WaroddsError } from "./errors.js";
import type { Answer, Answered, Given, Kind, News, Order, Reply } from "./protocol.js";

export const SLOTS = Math.min(Math.max(platform.cores, 2), 8);
/** An order that is cancelled gets this long to finish, so that its worker and its compiled code can be used again. */
const GRACE_MS = 300;
/** A worker's memory never shrinks. */
const MOST_BYTES_KEPT = 256 << 20;

/** Whoever wants to know that the engine could not be loaded. */
export const loading = { onFailure: (): void => undefined };

/** Idle workers. */
export type Bench = Thread[];

const anybody: Bench = [];
let compiled: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  try {
    return await WebAssembly.compile(await download(ENGINE));
  } catch {
    throw failureToLoad();
  }
}

/** The next order tries again. */
function failureToLoad(): WaroddsError {
  compiled = undefined;
  loading.onFailure();
  return new WaroddsError([fault("The engine could not be loaded.")]);
}

function hire(engine: WebAssembly.Module): Thread {
  const worker = platform.spawn();
  worker.post(engine);
  return worker;
}

function death(why: string): WaroddsError {
  const hints = ["It may have run out of memory. Try a smaller fight, or sample it in place of solving it.", why];
  return new WaroddsError([fault("The engine stopped before it had an answer.", ...hints)]);
}

/** The worker comes from `idle` if it can, and goes back there. */
export async function order(
  given: Order,
  signal?: AbortSignal,
  hear?: (news: News) => void,
  idle = anybody,
): Promise<string> {
  const engine = await (compiled ??= compile());
  signal?.throwIfAborted();
  const worker = idle.pop() ?? hire(engine);
  return new Promise((resolve, reject) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const release = (isSound: boolean) => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
      worker.listen();
      if (isSound && idle.length <= SLOTS) idle.push(worker);
      else worker.end();
    };
    const cancel = () => {
      timer = setTimeout(() => release(false), GRACE_MS);
      reject(signal?.reason as Error);
    };
    const take = (data: Reply) => {
      if (data.news === "done") {
        release(data.bytes <= MOST_BYTES_KEPT);
        resolve(data.text);
      } else if (data.news === "died") {
        release(false);
        reject(death(data.why));
      } else if (!signal?.aborted) hear?.(data);
    };
    const fail = (why?: string) => {
      release(false);
      reject(why ? death(why) : failureToLoad());
    };
    worker.listen({ hear: (message) => take(message as Reply), fail });
    signal?.addEventListener("abort", cancel);
    worker.post(given);
  });
}

export async function ask<Of extends Kind>(
  kind: Of,
  given: Given<Of>,
  signal?: AbortSignal,
  hear?: (news: News) => void,
  idle?: Bench,
): Promise<Answered<Of>> {
  const answer = JSON.parse(await order({ request: JSON.stringify({ kind, ...given }) }, signal, hear, idle)) as Answer;
  if (answer.kind === "refusal") throw new WaroddsError(answer.value);
  return answer.value as Answered<Of>;
}
