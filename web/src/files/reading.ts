/** The texts of the files that a user has chosen: loose ones, a folder's, or those in a zip. */
import type { Files } from "../engine/protocol";
import { textOf } from "../work/transfer";
import { MOST_BYTES, MOST_FILES } from "../work/work";

const READ_IN_A_FOLDER = /\.(toml|rules|csv|tsv|txt|in|md|html|json|ya?ml|xlsx|xlsm|ods)$/i;
const HIDDEN = /\/(\.|node_modules\/)/;

export interface Chosen {
  texts: Files;
  /** Of a folder, only what a scenario reads is wanted. */
  from: "files" | "folder" | "zip";
}

const isWanted = (path: string): boolean => READ_IN_A_FOLDER.test(path) && !HIDDEN.test(`/${path}`);

async function unzipped(archive: File): Promise<[string, File][]> {
  const { unzipSync } = await import("fflate");
  const tooLarge = new Error(`${archive.name} is too large: the limit is ${MOST_BYTES >> 20} MB.`);
  if (archive.size > MOST_BYTES) throw tooLarge;
  let room = MOST_BYTES;
  // A few bytes can inflate to gigabytes. No entry is inflated past the size that it declares.
  const filter = ({ name, originalSize }: { name: string; originalSize: number }) => {
    if (isWanted(name) && (room -= originalSize) < 0) throw tooLarge;
    return isWanted(name);
  };
  try {
    const entries = Object.entries(unzipSync(new Uint8Array(await archive.arrayBuffer()), { filter }));
    return entries.map(([path, bytes]) => [path, new File([new Uint8Array(bytes)], path)]);
  } catch (error) {
    throw error === tooLarge ? tooLarge : new Error(`${archive.name} is not a zip that can be read.`);
  }
}

export async function read(chosen: File[]): Promise<Chosen> {
  const isFolder = chosen.some((file) => file.webkitRelativePath !== "");
  const from = isFolder ? "folder" : chosen.some((file) => /\.zip$/i.test(file.name)) ? "zip" : "files";
  const wanted: [string, File][] = [];
  for (const file of chosen) {
    if (!isFolder)
      wanted.push(...(/\.zip$/i.test(file.name) ? await unzipped(file) : [[file.name, file] as [string, File]]));
    else if (isWanted(file.webkitRelativePath)) wanted.push([file.webkitRelativePath, file]);
  }
  if (wanted.length > MOST_FILES) throw new Error(`That is too many files: the limit is ${MOST_FILES}.`);
  const texts: Files = {};
  for (const [path, file] of wanted) {
    try {
      texts[path] = await textOf(file);
    } catch (error) {
      // A folder has files of all kinds. If the scenario needs this one, it will say so.
      if (from === "files") throw error;
    }
  }
  return { texts, from };
}
