/** Files to and from the user's own disk. */
import { ask } from "../engine/pool";
import { inWords, isWorkbook, type Files } from "../engine/protocol";
import { MOST_BYTES } from "./work";

/** A file's kind is told by this many of its first bytes. */
const TELLING_BYTES = 4096;

/** What goes on the disk for a file of the work. */
export function bytesOf(path: string, text: string): Uint8Array<ArrayBuffer> {
  if (!isWorkbook(path)) return new TextEncoder().encode(text);
  return Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));
}

export function download(name: string, content: BlobPart): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content]));
  link.download = name.replaceAll("/", "-");
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The scenario goes deep enough for every `..` to stay within the archive, and no path can leave it. */
export async function downloadAll(name: string, files: Files): Promise<void> {
  const { zipSync } = await import("fflate");
  const depth = Math.max(...Object.keys(files).map((path) => /^(\.\.\/){0,9}/.exec(path)?.[0].length ?? 0)) / 3;
  const entries = Object.entries(files).map(([path, text]): [string, Uint8Array] => {
    const parts = Array<string>(depth).fill("fight");
    for (const part of path.split(/[/\\:]/)) {
      if (part === "..") parts.pop();
      else if (part !== "" && part !== ".") parts.push(part);
    }
    return [parts.join("/"), bytesOf(path, text)];
  });
  download(`${name}.zip`, new Uint8Array(zipSync(Object.fromEntries(entries))));
}

/** UTF-8, or UTF-16 with a byte-order mark, as for the command. Only a `FileReader` heeds that mark. */
export async function textOf(file: File, mostBytes = MOST_BYTES): Promise<string> {
  if (file.size > mostBytes) throw new Error(`${file.name} is too large: the limit is ${mostBytes >> 20} MB.`);
  const reader = new FileReader();
  if (isWorkbook(file.name)) reader.readAsDataURL(file);
  else reader.readAsText(file);
  await new Promise((resolve) => (reader.onloadend = resolve));
  if (typeof reader.result !== "string") throw new Error(`${file.name} cannot be read.`);
  if (isWorkbook(file.name)) return reader.result.replace(/^data:(.*,)?/, "");
  const isText = !reader.result.includes("\0") && !reader.result.includes("\ufffd");
  if (!isText || /\.(pdf|rtf|ros|cat|gst)$/i.test(file.name)) {
    const start = [...new Uint8Array(await file.slice(0, TELLING_BYTES).arrayBuffer())];
    const faults = await ask("kindOfFile", { name: file.name, start, isText });
    if (faults[0]) throw new Error(`${inWords(faults)}.`);
  }
  if (!isText) {
    throw new Error(`${file.name} is not UTF-8 text. Save a spreadsheet as "CSV UTF-8".`);
  }
  return reader.result;
}
