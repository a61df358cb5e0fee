import { readFile, stat } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { sep } from "node:path";
import { fileURLToPath } from "node:url";
import { parentPort, Worker } from "node:worker_threads";

import type { Platform, Thread } from "./platform.js";

const MOST_BYTES = 64 << 20;

/** A scenario must not be able to make us wait on a pipe or a device. */
async function read(path: string): Promise<Uint8Array | undefined> {
  const found = await stat(path).catch(() => undefined);
  if (found && found.size > MOST_BYTES) throw new Error(`${path} is too large: the limit is ${MOST_BYTES >> 20} MB`);
  return found?.isFile() ? readFile(path) : undefined;
}

export const platform: Platform = {
  cores: availableParallelism(),

  spawn() {
    // The program's own flags, such as --input-type, may not suit a worker.
    const worker = new Worker(new URL("./worker.js", import.meta.url), { execArgv: [] });
    let current: Parameters<Thread["listen"]>[0];
    worker.on("message", (message) => current?.hear(message));
    worker.on("error", (error) => current?.fail(String(error)));
    return {
      post: (message) => worker.postMessage(message),
      listen(listeners) {
        current = listeners;
        if (listeners) worker.ref();
        else worker.unref();
      },
      end: () => void worker.terminate(),
    };
  },

  serve(hear) {
    parentPort?.on("message", hear);
    return (message) => parentPort?.postMessage(message);
  },

  open: async (url) => new Blob([await readFile(url)]).stream(),

  locate: (file) => ({ path: (file instanceof URL ? fileURLToPath(file) : file).replaceAll(sep, "/"), read }),
};
