/** Files to and from the user's own disk. */
import { MOST_BYTES } from "./work";

export function download(name: string, text: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text]));
  link.download = name.replaceAll("/", "-");
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** UTF-8, or UTF-16 with a byte-order mark, as for the command. Only a `FileReader` heeds that mark. */
export async function textOf(file: File): Promise<string> {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is too large: the limit is ${MOST_BYTES >> 20} MB.`);
  const reader = new FileReader();
  reader.readAsText(file);
  await new Promise((resolve) => (reader.onloadend = resolve));
  if (typeof reader.result !== "string") throw new Error(`${file.name} cannot be read.`);
  if (reader.result.includes("\0") || reader.result.includes("\ufffd")) {
    throw new Error(`${file.name} is not UTF-8 text. Save a spreadsheet as "CSV UTF-8".`);
  }
  return reader.result;
}
