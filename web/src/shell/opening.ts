/** Takes in files from the user's disk. */
import { signal } from "@preact/signals";

import { ask } from "../engine/pool";
import type { Files, Found } from "../engine/protocol";
import { complain, edit } from "../fight/current";
import { change, files, leaveLink, open } from "../work/current";
import { tell } from "../work/notice";
import { textOf } from "../work/transfer";
import { besideScenario, MOST_FILES, newWork, SCENARIO } from "../work/work";
import { using } from "../write/Files";

const READ_IN_A_FOLDER = /\.(toml|rules|csv|tsv|txt|in|md|html|json)$/i;
const HIDDEN = /\/(\.|node_modules\/)/;

interface Opened {
  scenarios: Found[];
  /** By path, without the scenarios. */
  others: Files;
  isFolder: boolean;
}

/** Files with several scenarios among them, of which the user is to choose one. */
export const undecided = signal<Opened | null>(null);

async function read(chosen: File[], isFolder: boolean): Promise<Files> {
  const pathOf = (file: File) => (isFolder ? file.webkitRelativePath : file.name);
  const wanted = chosen.filter((file) => !isFolder || (READ_IN_A_FOLDER.test(file.name) && !HIDDEN.test(pathOf(file))));
  if (wanted.length >= MOST_FILES) throw new Error(`That is too many files: the limit is ${MOST_FILES - 1}.`);
  const texts: Files = {};
  for (const file of wanted) {
    try {
      texts[pathOf(file)] = await textOf(file);
    } catch (error) {
      // A folder has files of all kinds. If the scenario needs this one, it will say so.
      if (!isFolder) throw error;
    }
  }
  return texts;
}

/** The way to a file from the folder of another. */
function relative(path: string, from: string): string {
  const [parts, folders] = [path.split("/"), from.split("/").slice(0, -1)];
  let shared = 0;
  while (shared < folders.length && parts[shared] === folders[shared]) shared++;
  return "../".repeat(folders.length - shared) + parts.slice(shared).join("/");
}

/** Of a folder it keeps the files that the scenario reads, or all if that has a fault. */
export async function startOn({ path, title, text }: Found, { others, isFolder }: Opened): Promise<void> {
  let kept = Object.entries(others);
  if (isFolder) {
    const needed = await ask("needs", { files: { ...others, [path]: text }, path }).catch(() => Object.keys(others));
    kept = kept.filter(([other]) => needed.includes(other));
  }
  const beside = kept.map(([other, text]): [string, string] => [besideScenario(relative(other, path)), text]);
  leaveLink();
  open(newWork(title ?? relative(path, path), text));
  change({ files: { [SCENARIO]: text, ...Object.fromEntries(beside) } });
  tell(`Opened ${[path, ...kept.map(([other]) => other)].map((it) => relative(it, path)).join(", ")}.`);
}

async function join(others: Files): Promise<void> {
  const added = Object.entries(others).map(([path, text]): [string, string] => [besideScenario(path), text]);
  if (Object.keys({ ...files.value, ...others }).length > MOST_FILES)
    throw new Error(`Work can have at most ${MOST_FILES} files.`);
  change({ files: { ...files.value, ...Object.fromEntries(added) } });
  if (added.length === 1) await edit(added.flatMap(([path]) => using(path)));
  tell(`Opened ${Object.keys(others).join(", ")}.`);
}

/** A scenario starts new work, with the files that come with it. Without one, they join the work in hand. */
async function take(chosen: File[]): Promise<void> {
  const isFolder = chosen.some((file) => file.webkitRelativePath !== "");
  const texts = await read(chosen, isFolder);
  const scenarios = await ask("scenarios", { files: texts, isFolder });
  const others = Object.entries(texts).filter(([path]) => !scenarios.some((found) => found.path === path));
  const opened = { scenarios, others: Object.fromEntries(others), isFolder };
  if (scenarios.length > 1) undecided.value = opened;
  else if (scenarios[0]) await startOn(scenarios[0], opened);
  else if (isFolder) throw new Error("There is no scenario in that folder.");
  else await join(opened.others);
}

export function openFiles(chosen: File[]): void {
  if (chosen.length > 0) take(chosen).catch(complain);
}
