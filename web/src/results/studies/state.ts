/** What a study's form holds. It is no part of the work, so it has to follow new names itself. */
import { useEffect, useState } from "preact/hooks";

import { withName } from "../../fight/toml";
import { renamed, type NewName } from "../../work/current";

/** The two halves of what the command's flag takes, such as a path and its values. */
export type Pair = [string, string];

export const flags = (rows: Pair[]): string[] => rows.map(([name, value]) => `${name}=${value.trim()}`);
export const named = (names: string[]): Pair[] => names.map((name) => [name, name]);
export const given = (text: string): string | null => text.trim() || null;

/** A name that is a whole value, such as that of a goal. */
export const inName = (name: string, { from, to }: NewName): string => (name === from ? to : name);
export const inGoals = (goals: Pair[], newName: NewName): Pair[] =>
  goals.map(([name, wanted]) => [inName(name, newName), wanted]);
export const inPaths = (rows: Pair[], newName: NewName): Pair[] =>
  rows.map(([path, values]) => [withName(path, newName), values]);

/** It follows the fight until the user changes it. After that it follows only new names, by `rename`. */
export function useDefault<Value>(
  usual: Value,
  rename: (value: Value, newName: NewName) => Value,
): [Value, (value: Value) => void] {
  const [[own, setOwn], newName] = [useState<Value | undefined>(undefined), renamed.value];
  useEffect(() => void (own !== undefined && newName && setOwn(rename(own, newName))), [newName]);
  return [own ?? usual, setOwn];
}

/** One of some names. It is the `usual` one until another is chosen, and again once that is gone. */
export function useChoice(names: string[], usual = names[0] ?? ""): [string, (name: string) => void] {
  const [name, choose] = useDefault(usual, inName);
  return [names.includes(name) ? name : usual, choose];
}

/** Some texts, and what ties a control to one of them. */
export function useForm<Key extends string>(first: Record<Key, string>) {
  const [form, setForm] = useState(first);
  const set = (key: Key, text: string) => setForm((old) => ({ ...old, [key]: text }));
  const bind = (key: Key, label: string) => ({ label, value: form[key], onChange: (text: string) => set(key, text) });
  return { form, bind };
}
