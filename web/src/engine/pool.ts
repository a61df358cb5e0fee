/** The workers. One that is busy cannot hear anything, so to cancel its order is to end it. */
import { signal } from "@preact/signals";

import engineUrl from "../../generated/engine_bg.wasm.xz?url";
import { download } from "./download";
import { fault, Refusal } from "./protocol";
import type { Answer, Answered, Given, Kind, News, Order, Reply } from "./protocol";

export const SLOTS = Math.min(Math.max(navigator.hardwareConcurrency || 2, 2), 8);
/** An order that is cancelled gets this long to finish, so that its worker and its compiled code can be used again. */
const GRACE_MS = 300;
/** A worker's memory never shrinks. */
const MOST_BYTES_KEPT = 256 << 20;

/** Whether the engine has failed to load, and how often the user has had it tried again. Whatever needs it follows that. */
export const isDown = signal(false);
export const retries = signal(0);

/** Idle workers. */
export type Bench = Worker[];

const anybody: Bench = [];
let compiled: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  try {
    return await WebAssembly.compile(await download(engineUrl));
  } catch {
    throw failureToLoad();
  }
}

function failureToLoad(): Refusal {
  isDown.value = true;
  return new Refusal([fault("The engine could not be loaded.")]);
}

export function retry(): void {
  [compiled, isDown.value] = [undefined, false];
  retries.value++;
}

function hire(engine: WebAssembly.Module): Worker {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  worker.postMessage(engine);
  return worker;
}

function death(why: string): Refusal {
  const hints = ["It may have run out of memory. Try a smaller fight, or sample it in place of solving it.", why];
  return new Refusal([fault("The engine stopped before it had an answer. Your work is safe.", ...hints)]);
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
    let timer: number | undefined;
    const release = (isSound: boolean) => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
      worker.onmessage = worker.onerror = null;
      if (isSound && idle.length <= SLOTS) idle.push(worker);
      else worker.terminate();
    };
    const cancel = () => {
      timer = setTimeout(() => release(false), GRACE_MS);
      reject(signal?.reason as Error);
    };
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if (data.news === "done") {
        release(data.bytes <= MOST_BYTES_KEPT);
        resolve(data.text);
      } else if (data.news === "died") {
        release(false);
        reject(death(data.why));
      } else if (!signal?.aborted) hear?.(data);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      release(false);
      // A worker whose script did not arrive has no message.
      reject(event.message ? death(event.message) : failureToLoad());
    };
    signal?.addEventListener("abort", cancel);
    worker.postMessage(given);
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
  if (answer.kind === "refusal") throw new Refusal(answer.value);
  return answer.value as Answered<Of>;
}
