/** Takes in files from the user's disk. */
import { ask } from "../engine/pool";
import type { Files } from "../engine/protocol";
import { complain, edit } from "../fight/current";
import { get, textOf as plain } from "../fight/toml";
import { change, files, leaveLink, notice, open } from "../work/current";
import { textOf } from "../work/transfer";
import { newWork, SCENARIO } from "../work/work";
import { using } from "../write/Files";

/** A scenario starts new work, with the files that come with it. Without one, they join the work in hand. */
async function take(chosen: File[]): Promise<void> {
  const others: Files = {};
  let scenario: { name: string; text: string } | undefined;
  for (const file of chosen) {
    const text = await textOf(file);
    const document = file.name.toLowerCase().endsWith(".toml") ? (await ask("edit", { text, edits: [] })).document : {};
    if (get(document, "sides") === undefined) others[file.name === SCENARIO ? `units ${file.name}` : file.name] = text;
    else if (scenario) throw new Error("Open one scenario at a time, with its rules and libraries.");
    else scenario = { name: plain(get(document, "title")) || file.name, text };
  }
  if (scenario) {
    leaveLink();
    open(newWork(scenario.name, scenario.text));
  }
  change({ files: { ...files.value, ...others } });
  const paths = Object.keys(others);
  if (!scenario && paths.length === 1) await edit(paths.flatMap(using));
  notice.value = `Opened ${chosen.map((file) => file.name).join(", ")}.`;
}

export function openFiles(chosen: File[]): void {
  if (chosen.length > 0) take(chosen).catch(complain);
}
