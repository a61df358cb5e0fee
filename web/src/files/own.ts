/** The work's own rules and libraries: how the scenario comes to name one, and stops naming it. */
import { ask } from "../engine/pool";
import { END, type Edit, type Files, type Table, type Toml } from "../engine/protocol";
import { catalogue, edit } from "../fight/current";
import { get, isTable, items, textOf, withKey } from "../fight/toml";
import { files } from "../work/current";
import { fileInView } from "../work/views";
import { MOST_FILES, SCENARIO } from "../work/work";

const EXTENDS = /^(\s*extends\s+)(["'])(.*?)\2/m;

export const isRules = (path: string): boolean => /\.rules$/i.test(path);
export const isSheet = (path: string): boolean => /\.(csv|tsv|txt|json|xlsx|xlsm|ods)$/i.test(path);
export const nameIn = (path: string): string => path.split(/[/\\]/).at(-1) ?? path;

/** Where `path` leads from the folder of the file `from`, with no `.` and no `..` that can go. */
function resolved(path: string, from = ""): string {
  const parts = from.split("/").slice(0, -1);
  for (const part of path.split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** The way to a file from the folder of another. */
export function relative(path: string, from: string): string {
  const [parts, folders] = [path.split("/"), from.split("/").slice(0, -1)];
  let shared = 0;
  while (shared < folders.length && parts[shared] === folders[shared]) shared++;
  return "../".repeat(folders.length - shared) + parts.slice(shared).join("/");
}

export function unusedPath(path: string, taken: string[]): string {
  let free = path;
  for (let number = 2; taken.includes(free); number++) free = path.replace(/(\.\w+)?$/, `-${number}$1`);
  return free;
}

const librariesOf = (document?: Table): Toml[] => items(get(document, "library"));
const fileOf = (library: Toml): string => resolved(textOf(get(library, "file") ?? library));

/** The edit that has the scenario use a file, unless it does already. */
export function using(document: Table | undefined, path: string): Edit[] {
  if (isRules(path)) return resolved(textOf(get(document, "rules"))) === path ? [] : [{ path: ["rules"], value: path }];
  return librariesOf(document).map(fileOf).includes(path) ? [] : [{ path: ["library", END], value: path }];
}

/** The columns that the scenario maps in a sheet: each stat with its title. */
export function columnsOf(document: Table | undefined, path: string): [string, string][] {
  const within = (table: Toml | undefined, start: string): [string, string][] =>
    Object.entries(isTable(table) ? table : {}).flatMap(([key, title]) =>
      isTable(title) ? within(title, `${start}${key}.`) : [[start + key, textOf(title)]],
    );
  const library = librariesOf(document).find((library) => fileOf(library) === path);
  return within(get(library, "columns"), "");
}

/** The same, as the engine takes them from a caller. */
export const mappedIn = (document: Table | undefined, path: string): string[] =>
  columnsOf(document, path).map((pair) => pair.join("="));

/** Has the column with some title give `stat`, or nothing. It gave `old` until now. The scenario keeps this. */
export function mapColumn(path: string, title: string, stat: string | null, old: string | null): Promise<void> {
  return edit((document) => {
    const kept = columnsOf(document, path).filter((pair) => pair[1] !== title && pair[0] !== stat);
    // Without a word on it, the old stat would find this column again by its title.
    const wasMapped = columnsOf(document, path).some((pair) => pair[1] === title);
    const freed = old === null || old === "name" || wasMapped ? [] : [[old, ""]];
    const pairs = [...kept, ...freed, ...(stat === null ? [] : [[stat, title]])] as [string, string][];
    const place = librariesOf(document).map(fileOf).indexOf(path);
    const entry = librariesOf(document)[place];
    const columns = pairs.length > 0 ? Object.fromEntries(pairs) : null;
    const value = withKey(isTable(entry) ? entry : { file: path }, "columns", columns);
    return [{ path: ["library", place < 0 ? END : place], value }];
  });
}

/** Adds a file that the scenario uses from now on. `write` gets the name of the rules that it has until then. */
export function create(wanted: string, write: (rules: string) => string | Promise<string>): Promise<void> {
  let added: Files = {};
  const edits = async (document: Table) => {
    const [rules, paths] = [textOf(get(document, "rules")), Object.keys(files.peek() ?? {})];
    if (paths.length >= MOST_FILES) throw new Error(`Work can have at most ${MOST_FILES} files.`);
    const path = (fileInView.value = unusedPath(wanted, [...paths, resolved(rules)]));
    added = { [path]: await write(rules) };
    return using(document, path);
  };
  return edit(edits, { others: (old) => ({ ...old, ...added }) });
}

/** The rules that would take the place of these: what they extend, or what they are a copy of. */
function baseOf(path: string, text: string): string | undefined {
  const isBuiltIn = (name?: string) => catalogue.peek()?.rules.some((rules) => rules.name === name);
  const [base, original] = [EXTENDS.exec(text)?.[3], /^my-(.*?)(-\d+)?\.rules$/.exec(path)?.[1]];
  if (base === undefined || resolved(base, path) === path) return isBuiltIn(original) ? original : undefined;
  return isBuiltIn(base) ? base : resolved(base, path);
}

/** Deletes a file and all that names it. Rules that extend it extend its own base instead. */
export function remove(path: string): Promise<void> {
  const base = baseOf(path, files.peek()?.[path] ?? "");
  const mended = ([other, text]: [string, string]): [string, string] => {
    if (!isRules(other) || base === undefined || resolved(EXTENDS.exec(text)?.[3] ?? "", other) !== path)
      return [other, text];
    const name = isRules(base) ? relative(base, other) : base;
    return [other, text.replace(EXTENDS, (_, start: string) => start + JSON.stringify(name))];
  };
  const others = (old: Files): Files =>
    Object.fromEntries(Object.entries(old).flatMap((file) => (file[0] === path ? [] : [mended(file)])));
  const edits = async (document: Table) => {
    const kept = librariesOf(document).filter((library) => fileOf(library) !== path);
    const all: Edit[] = [];
    if (kept.length < librariesOf(document).length) all.push({ path: ["library"], value: kept[0] ? kept : null });
    if (base !== undefined && using(document, path).length === 0) all.push({ path: ["rules"], value: base });
    const { text } = await ask("edit", { text: files.peek()?.[SCENARIO] ?? "", edits: all });
    const missing = await ask("missing", {
      files: { ...others(files.peek() ?? {}), [SCENARIO]: text },
      path: SCENARIO,
    });
    if (missing.includes(path)) throw new Error(`The fight's rules or libraries need ${path}. Change those first.`);
    return all;
  };
  return edit(edits, { others });
}
