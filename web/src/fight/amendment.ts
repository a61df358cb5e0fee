/**
 * Changes to what a unit inherits, such as `attacks = { change = { Sword = { hit = 9 } } }`. They say only what differs, so
 * the rest still follows its library and its level. `scenario/amendment.rs` reads them.
 */
import type { Table, Toml } from "../engine/protocol";
import { folded, get, isTable, items, nameOf, textOf, withKey } from "./toml";

/** Gives a new value for the one that the text has by then, or `null` for none. */
export type Update = (own: Toml | undefined) => Toml | null;

const STEPS = ["remove", "change", "add_first", "add"];

/** A game may have a stat or a card that is called `add`, and that comes first. */
export function isAmendment(value: Toml | undefined, ownKeys: string[] = []): value is Table {
  const isStep = ([key, part]: [string, Toml]) =>
    STEPS.includes(folded(key)) && !ownKeys.includes(folded(key)) && typeof part !== "number";
  return isTable(value) && Object.keys(value).length > 0 && Object.entries(value).every(isStep);
}

/** Updates one key of a table. A table that is left empty goes too. */
export const within =
  (key: string, update: Update): Update =>
  (own) => {
    const table = withKey(isTable(own) ? own : {}, key, update(get(own, key)));
    return Object.keys(table).length > 0 ? table : null;
  };

const inTurn =
  (...updates: Update[]): Update =>
  (own) =>
    updates.reduce<Toml | null>((value, update) => update(value ?? undefined), own ?? null);

const unlessEmpty = (list: Toml[]): Toml[] | null => (list.length > 0 ? list : null);

export const adding = (item: Toml): Update => within("add", (list) => [...items(list), item]);

/** One item of a list, and how to change the list through it. */
export interface Item {
  own?: Toml;
  inherited?: Toml;
  change: (update: Update) => Update;
  remove: Update;
}

export function ownItems(list: Toml[], of: (own?: Toml) => Toml[] = items): Item[] {
  return list.map((own, place) => ({
    own,
    change: (update) => (now) => of(now).with(place, update(of(now)[place]) ?? ""),
    remove: (now) => of(now).toSpliced(place, 1),
  }));
}

function addedItems(amendment: Toml | undefined, step: string): Item[] {
  return ownItems(items(get(amendment, step))).map(({ own, change, remove }) => ({
    own,
    change: (update) => within(step, change(update)),
    remove: within(step, (list) => unlessEmpty(items(remove(list)))),
  }));
}

/** For each item, what means it and no other: its name, with an index if it shares that. A plain value has no name. */
function keysOf(list: Toml[], arePlain: boolean): string[] {
  const names = list.map((item) => (arePlain ? "" : nameOf(item)));
  return names.map((name, place) => {
    const count = (among: string[]) => among.filter((other) => folded(other) === folded(name)).length;
    return count(names) > 1 || name === "" ? `${name}[${count(names.slice(0, place + 1))}]` : name;
  });
}

const changesOf = (amendment: Toml | undefined, key = ""): Toml | undefined => get(get(amendment, "change"), key);

const withChanges = (key: string, changes?: Toml): Update =>
  within(
    "change",
    within(key, () => changes ?? null),
  );

/** Takes out the inherited item at `place`. The indexes of its namesakes close up. */
function removal(kept: Toml[], place: number, arePlain: boolean): Update {
  const [keys, later] = [keysOf(kept, arePlain), keysOf(kept.toSpliced(place, 1), arePlain)];
  return (own) => {
    const moves = keys.toSpliced(place, 1).map((old, other) => ({ old, next: later[other] ?? old }));
    const moved = moves.filter(({ old, next }) => old !== next && changesOf(own, old) !== undefined);
    return inTurn(
      ...[keys[place] ?? "", ...moved.map(({ old }) => old)].map((key) => withChanges(key)),
      ...moved.map(({ old, next }) => withChanges(next, changesOf(own, old))),
      within("remove", (names) => [...items(names), keys[place] ?? ""]),
    )(own);
  };
}

/** The items of a list after an amendment. What an inherited one has of its own is an amendment too, or what takes its place. */
export function amendedItems(amendment: Toml | undefined, inherited: Toml[], arePlain: boolean): Item[] {
  let kept = inherited;
  for (const name of items(get(amendment, "remove")).map((it) => folded(textOf(it)))) {
    const keys = keysOf(kept, arePlain).map(folded);
    const place = kept.findIndex((item, place) => [folded(nameOf(item)), keys[place]].includes(name));
    if (place >= 0) kept = kept.toSpliced(place, 1);
  }
  const middle = keysOf(kept, arePlain).map((key, place): Item => {
    const ownIn = (now?: Toml): Toml | undefined => {
      const changes = changesOf(now, key);
      return !arePlain && isTable(changes) && get(changes, "like") === undefined ? { change: changes } : changes;
    };
    const change =
      (update: Update): Update =>
      (now) => {
        const next = update(ownIn(now)) ?? undefined;
        return withChanges(key, !arePlain && isAmendment(next) ? get(next, "change") : next)(now);
      };
    const item = kept[place] ?? "";
    const shared = key === nameOf(item) ? undefined : changesOf(amendment, nameOf(item));
    const beneath = isTable(item) && isTable(shared) ? { ...item, ...shared } : item;
    return { own: ownIn(amendment), inherited: beneath, change, remove: removal(kept, place, arePlain) };
  });
  return [...addedItems(amendment, "add_first"), ...middle, ...addedItems(amendment, "add")];
}

/** A bag as a table of copies, however it is written. */
function copiesIn(bag: Toml | undefined): Table {
  if (isTable(bag)) return bag;
  return items(bag).reduce<Table>((all, it) => withKey(all, nameOf(it), Number(get(all, nameOf(it)) ?? 0) + 1), {});
}

export function amendedCopies(amendment: Toml | undefined, inherited: Table): Table {
  let copies = inherited;
  for (const [step, sign] of Object.entries({ remove: -1, add_first: 1, add: 1 })) {
    for (const [name, count] of Object.entries(copiesIn(get(amendment, step))))
      copies = withKey(copies, name, Math.max(0, Number(get(copies, name) ?? 0) + sign * Number(count)));
  }
  return copies;
}

/** Has an amended bag hold so many more of an item than it inherits. */
export function withMore(name: string, more: number): Update {
  const step = (key: string, count: number) =>
    within(key, (bag) => within(name, () => (count > 0 ? count : null))(copiesIn(bag)));
  return inTurn(step("remove", -more), step("add_first", 0), step("add", more));
}

/** Has an amended set hold a key or not, where it `inherits` that or not. */
export function withMember(key: string, isIn: boolean, inherits: boolean): Update {
  const step = (name: string, isNeeded: boolean) =>
    within(name, (list) =>
      unlessEmpty([...items(list).filter((other) => folded(textOf(other)) !== key), ...(isNeeded ? [key] : [])]),
    );
  return inTurn(step("remove", !isIn && inherits), step("add", isIn && !inherits));
}
