/** A worker gets the compiled engine first, and then one order at a time. */
import { platform } from "#platform";

import init, { ask, listen, serve, use_importers } from "../generated/engine.js";
import initImporters, { answer } from "../generated/importers.js";
import { download, IMPORTERS } from "./download.js";
import type { Order, Reply } from "./protocol.js";

let engine: ReturnType<typeof init> | undefined;
let importers: "unused" | "wanted" | "loaded" = "unused";

/** The engine cannot wait for a download. So it is told no, and gets its order again once the importers are here. */
function askImporters(request: string): string | undefined {
  if (importers === "loaded") return answer(request);
  importers = "wanted";
  return undefined;
}

async function loadImporters(): Promise<boolean> {
  try {
    await initImporters({ module_or_path: await download(IMPORTERS) });
    importers = "loaded";
  } catch {
    importers = "unused";
  }
  return importers === "loaded";
}

async function obey(order: Order): Promise<Reply> {
  try {
    const memory = (await engine)?.memory;
    const run = () => ("request" in order ? ask(order.request) : serve(order.job, order.task));
    let text = run();
    if (importers === "wanted" && (await loadImporters())) text = run();
    return { news: "done", text, bytes: memory?.buffer.byteLength ?? 0 };
  } catch (error) {
    return { news: "died", why: String(error) };
  }
}

async function start(module: WebAssembly.Module): ReturnType<typeof init> {
  const started = await init({ module_or_path: module });
  use_importers(askImporters);
  listen((news: string) => reply(JSON.parse(news)));
  return started;
}

const reply = platform.serve((message) => {
  if (message instanceof WebAssembly.Module) engine = start(message);
  else void obey(message as Order).then(reply);
});
