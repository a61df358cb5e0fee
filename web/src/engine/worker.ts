/** A worker gets the compiled engine first, and then one order at a time. */
import init, { ask, serve } from "../../generated/engine";
import type { Order, Reply } from "./protocol";

let engine: ReturnType<typeof init> | undefined;

async function obey(order: Order): Promise<Reply> {
  try {
    const memory = (await engine)?.memory;
    const text = "request" in order ? ask(order.request) : serve(order.job, order.task);
    return { news: "done", text, bytes: memory?.buffer.byteLength ?? 0 };
  } catch (error) {
    return { news: "died", why: String(error) };
  }
}

onmessage = async ({ data }: MessageEvent<WebAssembly.Module | Order>) => {
  if (data instanceof WebAssembly.Module) engine = init({ module_or_path: data });
  else postMessage(await obey(data));
};
