/** Takes in files from the user's disk. A scenario starts new work, and other files join the work in hand. */
import { ask } from "../engine/pool";
import { END, inWords, type Files, type Found, type Sorted } from "../engine/protocol";
import { edit, newFault, outlined, sides, unitForms } from "../fight/current";
import { get, items, nameOf } from "../fight/toml";
import { isBackup, LARGEST_BACKUP, restore } from "../work/backup";
import { change, files, openAndSave } from "../work/current";
import { askUser, complain, tell } from "../work/notice";
import { textOf } from "../work/transfer";
import { asking, fileInView, making, matched, studying } from "../work/views";
import { besideScenario, MOST_FILES, newWork, SCENARIO } from "../work/work";
import { isRules, isSheet, nameIn, relative, unusedPath, using } from "./own";
import { read, type Chosen } from "./reading";
import { startFor, startWithParty } from "./starting";

const haveOneName = (one: string, other: string): boolean => nameIn(one).toLowerCase() === nameIn(other).toLowerCase();

const only = (all: Files, isKept: (path: string) => boolean): Files =>
  Object.fromEntries(Object.entries(all).filter(([path]) => isKept(path)));

/** Loose files have lost their folders. Each goes where the scenario in `known` looks for one of its name. */
async function placed(loose: Files, known: Files): Promise<Files> {
  const [all, left] = [{ ...loose }, new Set(Object.keys(loose))];
  for (;;) {
    const missing = await ask("missing", { files: { ...all, ...known }, path: SCENARIO });
    const from = [...left].find((path) => missing.some((wanted) => haveOneName(path, wanted)));
    const to = missing.find((wanted) => from !== undefined && haveOneName(from, wanted));
    if (from === undefined || to === undefined) return all;
    all[to] = loose[from] ?? "";
    delete all[from];
    left.delete(from);
  }
}

/** Of a folder it keeps only what the scenario reads, unless that has a fault. */
async function startOn({ path, title, text }: Found, { texts, from }: Chosen, sorted: Sorted): Promise<void> {
  const beside = (other: string) => besideScenario(relative(other, path));
  const loose = Object.entries(texts).filter(([other]) => !sorted.scenarios.some((found) => found.path === other));
  const own = { [SCENARIO]: text };
  const all = await placed(Object.fromEntries(loose.map(([other, text]) => [beside(other), text])), own);
  const needed = await ask("needs", { files: { ...all, ...own }, path: SCENARIO }).catch(() => undefined);
  const strays = Object.keys(sorted.strays).map(beside);
  const kept = only(all, (it) => needed?.includes(it) || (!strays.includes(it) && (from !== "folder" || !needed)));
  openAndSave(newWork(title ?? nameIn(path), text, kept));
  const left = from === "folder" ? [] : strays.filter((it) => it in all && !(it in kept));
  tell(`Opened ${[nameIn(path), ...Object.keys(kept)].join(", ")}.${left[0] ? ` Left out ${left.join(", ")}.` : ""}`);
}

/** The path for a file, which the user chooses if the work has another of that name. */
async function pathFor(path: string, text: string, known: Files): Promise<string | undefined> {
  const paths = Object.keys(known).filter((other) => other !== SCENARIO);
  const namesake = paths.includes(path) ? path : paths.find((other) => haveOneName(other, path));
  if (namesake === undefined || known[namesake] === text) return namesake ?? path;
  const choices = [namesake, unusedPath(path, paths)];
  const choice = await askUser(`This work has a ${namesake}`, "The one that you are opening is different.", [
    ["Replace it", "Undo brings it back"],
    ["Keep both", `The new one is called ${choices[1]}`],
  ]);
  return choice === undefined ? undefined : choices[choice];
}

const isRead = async (path: string): Promise<boolean> =>
  (await ask("needs", { files: files.peek(), path: SCENARIO }).catch((): string[] => [])).includes(path);

/** The fight uses a file from now on, unless that would break it. Gives the reason for that. */
async function use(path: string): Promise<string | undefined> {
  let fault: string | undefined = "the scenario is not valid TOML";
  await edit(async (document) => {
    const edits = (await isRead(path)) ? [] : using(document, path);
    fault = await newFault(edits);
    return fault ? [] : edits;
  });
  return fault;
}

async function join(texts: Files): Promise<void> {
  const [known, added] = [files.peek() ?? {}, {} as Files];
  const loose = Object.fromEntries(Object.entries(texts).map(([path, text]) => [besideScenario(path), text]));
  for (const [wanted, text] of Object.entries(await placed(loose, known))) {
    const path = await pathFor(wanted, text, { ...known, ...added });
    if (path === undefined) return;
    added[path] = text;
  }
  if (Object.keys({ ...known, ...added }).length > MOST_FILES)
    throw new Error(`Work can have at most ${MOST_FILES} files.`);
  change({ files: { ...files.peek(), ...added } });
  const paths = Object.keys(added).toSorted((a, b) => Number(isRules(b)) - Number(isRules(a)));
  const isOfRoster = asking.peek() === "Ask" && (studying.peek() === "matrix" || studying.peek() === "balance");
  const isForMatrix = (path: string) => isOfRoster && !isRules(path);
  const faults = new Map<string, string | undefined>();
  for (const path of paths) {
    (isForMatrix(path) ? matched : fileInView).value = path;
    // A file with a path other than its name was looked for there, or is the second of that name.
    if (!isForMatrix(path) && path in loose && !(path in known)) faults.set(path, await use(path));
  }
  for (const [path, fault] of faults) {
    // A module cannot be the rules, but later rules may have come to use it.
    if (fault === undefined || (await isRead(path))) continue;
    [making.value, fileInView.value] = ["Rules and libraries", path];
    const remedy = isSheet(path) ? " Its columns can be mapped under Rules and libraries." : "";
    return complain(`Opened ${path}, which the fight cannot use as it is.${remedy} ${fault}.`);
  }
  tell(`Opened ${paths.join(", ")}.`);
}

/** Players' characters join the first side, and their files are not kept. Says whether all the files were such. */
async function joinParty(texts: Files, isNew: boolean): Promise<boolean> {
  const paths = Object.keys(texts);
  if (!paths.every((path) => /\.json$/i.test(path))) return false;
  await outlined();
  if (!isNew && !unitForms.peek().some(({ imports }) => imports === "characters")) return false;
  const reading = paths.map((path) => ask("characters", { files: texts, path }));
  const libraries = await Promise.all(reading).catch(() => []);
  const units = libraries.flatMap(({ document }) => items(get(document, "units")));
  if (units.length === 0) return false;
  if (isNew) startWithParty();
  await outlined();
  const party = sides.peek()[0];
  if (!party) return false;
  await edit(units.map((value) => ({ path: ["sides", party.name, END], value })));
  tell(`Added ${units.map(nameOf).join(", ")} to ${party.name}.`);
  return true;
}

async function take(chosen: File[], isNew: boolean): Promise<void> {
  if (chosen.length === 1 && chosen[0] && isBackup(await chosen[0].slice(0, 100).text())) {
    const [added, count] = restore(await textOf(chosen[0], LARGEST_BACKUP));
    return tell(`Restored ${added} of the ${count} in this backup to Your work. The rest were there already.`);
  }
  const opened = await read(chosen);
  if (await joinParty(opened.texts, isNew)) return;
  const sorted = await ask("sort", { files: opened.texts });
  const { scenarios, strays } = sorted;
  // Work may have been downloaded while its scenario was half typed.
  const broken = Object.keys(strays).find((path) => nameIn(path) === SCENARIO);
  if (broken && !scenarios[0]) scenarios.push({ path: broken, title: null, text: opened.texts[broken] ?? "" });
  if (scenarios.length > 0) {
    const choices = scenarios.map(({ title, path }): [string, string] => [title ?? path, title === null ? "" : path]);
    const found = scenarios[(choices.length > 1 ? await askUser("Which scenario?", "", choices) : 0) ?? -1];
    return found && startOn(found, opened, sorted);
  }
  if (opened.from !== "files") throw new Error(`There is no scenario in that ${opened.from}.`);
  const [stray] = Object.entries(strays);
  if (stray) throw new Error(`${stray[0]} cannot be opened: ${inWords(stray[1])}.`);
  if (!isNew || (await startFor(opened.texts))) await join(opened.texts);
}

/** If `isNew`, they start a fight even if no scenario is among them. */
export function openFiles(chosen: File[], isNew = !files.peek()): void {
  if (chosen.length > 0) take(chosen, isNew).catch(complain);
}
