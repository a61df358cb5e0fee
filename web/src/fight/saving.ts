/** Takes a side or a unit of the fight to the shelf, and from there into any fight of its game. */
import { computed } from "@preact/signals";

import { ask } from "../engine/pool";
import { END, type Edit, type Files, type Table, type Toml } from "../engine/protocol";
import { label } from "../parts/wording";
import { files } from "../work/current";
import { notice, tell } from "../work/notice";
import { shelve, shelved, type Shelved } from "../work/shelf";
import { SCENARIO } from "../work/work";
import { edit, outline, parsed, rulesName, sides, unitForms } from "./current";
import { inStage, stages } from "./forms";
import { sideInWords } from "./title";
import { folded, get, isTable, items, nameOf, textOf, withKey } from "./toml";

/** House rules have the forms of their game, so what is saved under one is at hand under the other. */
const game = computed(() => unitForms.value.map(({ noun }) => noun).join() || rulesName.value);

export const savedHere = (kind: Shelved["kind"]): Shelved[] =>
  shelved().filter((it) => it.kind === kind && it.game === game.value);

/** A scenario's lists of named records, and its libraries. */
export const sourcesOf = (document: Table): [string, Toml][] =>
  Object.entries(document).filter(
    ([key, value]) => folded(key) === "library" || (Array.isArray(value) && value.some((it) => get(it, "name"))),
  );

/** Saves units under a name, without their places in this fight. The fight's libraries and records go along if they need those. */
export async function save(kind: Shelved["kind"], name: string, side: string, chosen: Toml[]): Promise<void> {
  const [document, rules, all] = [parsed.peek()?.document ?? {}, rulesName.peek(), files.peek()];
  const places = outline.peek()?.rules.unit.filter(({ type }) => JSON.stringify(type).includes('"cell"')) ?? [];
  const dropped = [...places.map(({ key }) => key), ...(kind === "unit" ? ["count", stages.peek()?.stat ?? ""] : [])];
  const units = chosen.map((unit) =>
    isTable(unit) ? dropped.reduce((it, key) => withKey(it, key, null), unit) : unit,
  );
  const [variant = ""] = outline.peek()?.library.variants ?? [];
  const edition = get(get(document, "params"), variant);
  const others = sides.peek().filter((other) => other.name !== side);
  const bare: Edit[] = [
    { path: ["rules"], value: rules },
    ...(edition === undefined ? [] : [{ path: ["params", variant], value: edition }]),
    { path: ["sides", side], value: units },
    ...others.map((other) => ({ path: ["sides", other.name], value: [] })),
  ];
  const read = async (edits: Edit[]) => {
    const given = { ...all, [SCENARIO]: (await ask("edit", { text: "", edits })).text };
    const { fight } = await ask("outline", { files: given, path: SCENARIO, rules });
    return { given, stats: fight && JSON.stringify(fight.sides) };
  };
  const sources = sourcesOf(document).map(([key, value]) => ({ path: [key], value }));
  const [alone, whole] = await Promise.all([read(bare), read([...bare, ...sources])]);
  if (!whole.stats) throw new Error(`${name} cannot be saved until its errors are mended.`);
  const { given } = alone.stats === whole.stats ? alone : whole;
  const needed = [SCENARIO, ...(await ask("needs", { files: given, path: SCENARIO }))];
  const kept: Files = Object.fromEntries(Object.entries(given).filter(([path]) => needed.includes(path)));
  shelve({ kind, name, game: game.peek(), summary: sideInWords(units, unitForms.peek()), files: kept });
  tell(`Saved ${name}. It is now at hand in any fight of this game.`);
}

/** A saved side takes the place of the side's units, and a saved unit joins them at `place`. */
export async function bring(saved: Shelved, side: string, place = END, stage = 1): Promise<void> {
  const { document: source, sides: names } = await ask("edit", { text: saved.files[SCENARIO] ?? "", edits: [] });
  const units = items(get(get(source, "sides"), names[0] ?? ""));
  const libraries = Object.entries(saved.files).filter(([path]) => path !== SCENARIO && !/\.rules$/i.test(path));
  const differing = libraries.find(([path, text]) => (files.peek()?.[path] ?? text) !== text);
  const edits = (document: Table): Edit[] => {
    const idOf = (item: Toml) => folded(nameOf(item) || textOf(get(item, "file")));
    const isNew = (key: string, item: Toml) => items(get(document, key)).every((own) => idOf(own) !== idOf(item));
    const sources = sourcesOf(source).flatMap(([key, list]) =>
      items(list).flatMap((value) => (isNew(key, value) ? { path: [key, END], value } : [])),
    );
    const [first = ""] = units;
    const own: Edit =
      saved.kind === "side"
        ? { path: ["sides", side], value: units }
        : { path: ["sides", side, place], value: isTable(first) ? inStage(first, stage) : first };
    return [own, ...sources];
  };
  await edit(edits, { others: (old) => ({ ...Object.fromEntries(libraries), ...old }) });
  const [variant = "", [usual] = []] = outline.peek()?.library.variants ?? [];
  const [then, now] = [source, parsed.peek()?.document].map((it) => textOf(get(get(it, "params"), variant) ?? usual));
  if (then !== now)
    notice.value = `${saved.name} was saved for the ${label(variant)} ${then}, and here follows ${now}.`;
  if (differing)
    notice.value = `This fight has another ${differing[0]}, so ${saved.name} may differ from what you saved.`;
}
