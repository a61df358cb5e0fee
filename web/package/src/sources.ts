/** Gathers the files that a scenario names. The engine has no disk, so each question comes with all of them. */
import { fault, WaroddsError } from "./engine/errors.js";
import { ask } from "./engine/pool.js";
import type { Files } from "./engine/protocol.js";
import type { Location } from "./platform/platform.js";

export const isWorkbook = (path: string): boolean => /\.(xlsx|xlsm|ods)$/i.test(path);

/** The engine takes a workbook as its bytes in base 64. */
export function textOf(path: string, content: string | Uint8Array): string {
  if (typeof content === "string") return content;
  if (isWorkbook(path)) return btoa(Array.from(content, (byte) => String.fromCharCode(byte)).join(""));
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(content);
  } catch {
    throw new WaroddsError([fault(`${path} is not UTF-8 text`, "save it as UTF-8")]);
  }
}

/** Adds to `files` until the scenario at `path` can be read. With no way to `read` more, they must be enough. */
export async function gather(path: string, files: Files, read?: Location["read"]): Promise<Files> {
  const tried = new Set<string>();
  for (;;) {
    try {
      await ask("needs", { files, path });
      return files;
    } catch (error) {
      // The engine also looks for the names of what is built in. Those have no ending.
      const missing = read ? await ask("missing", { files, path }) : [];
      const wanted = missing.findLast((name) => /\.\w+$/.test(name) && !tried.has(name));
      const bytes = wanted === undefined ? undefined : await read?.(wanted);
      if (wanted === undefined || bytes === undefined) throw error;
      tried.add(wanted);
      files = { ...files, [wanted]: textOf(wanted, bytes) };
    }
  }
}
