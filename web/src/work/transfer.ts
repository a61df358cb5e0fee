/** Files to and from the user's own disk. */
import type { Files } from "../engine/protocol";
import { MOST_BYTES } from "./work";

export function download(name: string, content: BlobPart): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content]));
  link.download = name.replaceAll("/", "-");
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The scenario goes deep enough for every `..` to stay within the archive, and no path can leave it. */
export async function downloadAll(name: string, files: Files): Promise<void> {
  const { strToU8, zipSync } = await import("fflate");
  const depth = Math.max(...Object.keys(files).map((path) => /^(\.\.\/){0,9}/.exec(path)?.[0].length ?? 0)) / 3;
  const entries = Object.entries(files).map(([path, text]): [string, Uint8Array] => {
    const parts = Array<string>(depth).fill("fight");
    for (const part of path.split(/[/\\:]/)) {
      if (part === "..") parts.pop();
      else if (part !== "" && part !== ".") parts.push(part);
    }
    return [parts.join("/"), strToU8(text)];
  });
  download(`${name}.zip`, new Uint8Array(zipSync(Object.fromEntries(entries))));
}

/** UTF-8, or UTF-16 with a byte-order mark, as for the command. Only a `FileReader` heeds that mark. */
export async function textOf(file: File, mostBytes = MOST_BYTES): Promise<string> {
  if (file.size > mostBytes) throw new Error(`${file.name} is too large: the limit is ${mostBytes >> 20} MB.`);
  const reader = new FileReader();
  reader.readAsText(file);
  await new Promise((resolve) => (reader.onloadend = resolve));
  if (typeof reader.result !== "string") throw new Error(`${file.name} cannot be read.`);
  if (reader.result.includes("\0") || reader.result.includes("\ufffd")) {
    throw new Error(`${file.name} is not UTF-8 text. Save a spreadsheet as "CSV UTF-8".`);
  }
  return reader.result;
}
