/** Picks one of the libraries' records by its name. A part may have a qualifier too, as `+1 Glaive` has. */
import type { JSX } from "preact";

import { outline } from "../fight/current";
import { folded } from "../fight/toml";
import { Select } from "../parts/inputs";

interface Props {
  record: string;
  label: string;
  value: string;
  names: string[];
  hasQualifiers: boolean;
  sectionOf?: (name: string) => string;
  onChange: (name: string) => void;
}

/** One in lower case is the end of a name, as `of Warning` is. */
const joined = (base: string, qualifier: string): string =>
  (/^\p{Ll}/u.test(qualifier) ? `${base} ${qualifier}` : `${qualifier} ${base}`).trim();

/** A name that the libraries have, or that cannot be told apart, is all base. */
function split(name: string, names: string[], qualifiers: string[]): [base: string, qualifier: string] {
  const known = (text: string) => names.find((it) => folded(it) === folded(text));
  const words = name.split(/[ ,()]+/).filter(Boolean);
  for (let cut = 1; cut < words.length && !known(name); cut++) {
    const halves = [words.slice(0, cut).join(" "), words.slice(cut).join(" ")];
    for (const [one = "", other = ""] of [halves, halves.toReversed()]) {
      const [qualifier, base] = [qualifiers.find((it) => folded(it) === folded(one)), known(other)];
      if (qualifier && base) return [base, qualifier];
    }
  }
  return [known(name) ?? name, ""];
}

export function NameMenu({ record, label, value, names, hasQualifiers, sectionOf, onChange }: Props): JSX.Element {
  const qualifiers = hasQualifiers ? [...new Set(outline.value?.library.qualifiers[record])] : [];
  const [base, qualifier] = split(value, names, qualifiers);
  const options = names.toSorted((a, b) => a.localeCompare(b)).map((name): [string, string] => [name, name]);
  return (
    <>
      <Select
        label={label}
        value={base}
        options={options}
        sectionOf={sectionOf}
        onChange={(next) => onChange(next === "none" ? next : joined(next, qualifier))}
      />
      {qualifiers.length > 0 && !["", "none"].includes(base) && (
        <Select
          class="qualifier"
          label={`Kind of ${label}`}
          value={qualifier}
          options={[["", `plain, or ${qualifiers[0]}…`], ...qualifiers.map((it): [string, string] => [it, it])]}
          onChange={(next) => onChange(joined(base, next))}
        />
      )}
    </>
  );
}
