/** Finds a unit to add: a class, one of the libraries' or the user's own, from a file or a stat block, or made anew. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { LibraryUnit, Table, UnitForm } from "../engine/protocol";
import { outline, sides } from "../fight/current";
import { levelledForm, plainForm, unitField, valuesIn } from "../fight/forms";
import { recordIn } from "../fight/phrases";
import { savedHere } from "../fight/saving";
import { get } from "../fight/toml";
import { openFiles } from "../files/opening";
import { Choices, moveThroughChoices, type Choice } from "../parts/Choices";
import { Dialog } from "../parts/Dialog";
import { Fold } from "../parts/Fold";
import { Captioned, FileButton, Select, TextInput } from "../parts/inputs";
import { NumberInput } from "../parts/NumberInput";
import { search } from "../parts/search";
import { caption, label, listed, withArticle } from "../parts/wording";
import type { Shelved } from "../work/shelf";
import { Paste } from "./Paste";
import { newUnit } from "./starting";

const MOST_SHOWN = 60;

interface Props {
  title: string;
  /** That of the units which the side has. Others can be searched for. */
  form: UnitForm;
  /** Whether it stays open after a class, since a party has several. */
  takesSeveral: boolean;
  onAdd: (units: Table[]) => void;
  onBring: (saved: Shelved) => void;
  onClose: () => void;
}

/** The libraries' units that a level can be given to. */
function classes(): LibraryUnit[] {
  const { level, levels } = levelledForm.value ?? {};
  const built = level ? (outline.value?.library.units.filter(({ isBuilt }) => isBuilt) ?? []) : [];
  const named = outline.value?.library.names[recordIn(unitField(levels ?? "")?.type) ?? ""];
  return built.filter(({ name }) => named?.includes(name) ?? true).sort((a, b) => a.name.localeCompare(b.name));
}

/** A column of words needs no label. */
function detailOf({ columns }: LibraryUnit): string {
  const { filters, figures } = plainForm.value;
  const said = (key: string, text: string) => (/\d/.test(text) ? `${label(key)} ${text}` : text);
  return [...new Set([...filters, ...figures])]
    .flatMap((key) => (columns[key] ? said(key, columns[key]) : []))
    .join(" · ");
}

export function Picker({ title, form, takesSeveral, onAdd, onBring, onClose }: Props): JSX.Element {
  const [stat, isOfClasses] = [levelledForm.value?.level ?? "", form.level !== null];
  const usual = sides.value
    .flatMap(({ units }) => units.map((unit) => get(unit, stat)))
    .find((it) => typeof it === "number");
  const [[text, setText], [wanted, setWanted]] = [useState(""), useState<Record<string, string>>({})];
  const [[level, setLevel], [added, setAdded]] = [useState(String(usual ?? 1)), useState<string[]>([])];
  // As in `2 trolls`.
  const [, digits, sought = text] = /^\s*([1-9]\d{0,3})\s*[x×]?\s+(\D.*)/.exec(text) ?? [];
  const count = Number(digits) > 1 && { count: Number(digits) };
  const closing = (act: () => void) => () => {
    act();
    onClose();
  };
  const addClass = (like: string) => {
    onAdd([{ like, [stat]: Number(level) }]);
    if (!takesSeveral || !isOfClasses) return onClose();
    setAdded([...added, `${like} ${level}`]);
    setText("");
  };
  const own = savedHere("unit").map((it) => ({
    name: it.name,
    detail: "your own",
    choose: closing(() => onBring(it)),
  }));
  const ofClasses = classes().map(({ name }) => ({
    name,
    detail: `${label(stat)} ${level}`,
    choose: () => addClass(name),
  }));
  const isFiltered = Object.values(wanted).some(Boolean);
  const passes = ({ columns }: LibraryUnit) =>
    Object.entries(wanted).every(([key, value]) => !value || columns[key] === value);
  const others = (outline.value?.library.units ?? [])
    .filter((unit) => !classes().includes(unit) && passes(unit))
    .sort((a, b) => a.name.localeCompare(b.name))
    .map((unit) => ({
      name: unit.name,
      detail: detailOf(unit),
      choose: closing(() => onAdd([{ like: unit.name, ...count }])),
    }));
  const all: Choice[] = isFiltered
    ? others
    : isOfClasses
      ? [...own, ...ofClasses, ...others]
      : [...own, ...others, ...ofClasses];
  const found = isOfClasses && text.trim() === "" ? own : search(all, sought);
  const levelInput = (
    <span class="stepper">
      <span aria-hidden="true">{caption(stat)}</span>
      <NumberInput
        label={caption(stat)}
        value={level}
        least={1}
        most={unitField(stat)?.most}
        isNeeded
        onChange={setLevel}
      />
    </span>
  );
  const chips = (
    <div class="chips classes">
      {ofClasses.map(({ name, choose }) => (
        <button key={name} type="button" onClick={choose}>
          {name}
        </button>
      ))}
    </div>
  );
  return (
    <Dialog title={title} onClose={onClose} ending={added.length > 0 ? "Done" : "Close"}>
      {(all.length > 0 || isFiltered) && (
        <div onKeyDown={(event) => moveThroughChoices(event, event.currentTarget)}>
          <div class="bar wrap searching">
            <Captioned caption="Search">
              <TextInput
                label="Search by name"
                value={text}
                isFirst
                onChange={setText}
                onEnter={() => text.trim() !== "" && found[0]?.choose()}
              />
            </Captioned>
            {form.filters.map((key) => (
              <Captioned key={key} caption={caption(key)}>
                <Select
                  label={caption(key)}
                  value={wanted[key] ?? ""}
                  options={[["", "any"], ...valuesIn(key)]}
                  onChange={(value) => setWanted({ ...wanted, [key]: value })}
                />
              </Captioned>
            ))}
          </div>
          {found.length > 0 && <Choices label="What was found" choices={found.slice(0, MOST_SHOWN)} />}
          {!(isOfClasses && text.trim() === "") && (
            <p class="note" role="status">
              {found.length > MOST_SHOWN ? `The first ${MOST_SHOWN} of ${found.length}.` : `${found.length} found.`}
              {found.length === 0 &&
                plainForm.value.imports === "monsters" &&
                " Only openly licensed ones are built in. For another, paste its stat block below."}
            </p>
          )}
        </div>
      )}
      {isOfClasses && (
        <>
          <div class="bar">
            <h3>Pick {withArticle(label(form.levels ?? "unit"))}</h3>
            {levelInput}
          </div>
          {chips}
          <p role="status">
            {added.length > 0 && `Added ${listed(added)}. Open any of them in the fight to build it further.`}
          </p>
        </>
      )}
      {!isOfClasses && levelledForm.value && (
        <Fold title={`Or ${withArticle(levelledForm.value.noun)}`}>{() => [levelInput, chips]}</Fold>
      )}
      {plainForm.value.imports === "monsters" && !isOfClasses && (
        <Fold title="Paste a stat block">{() => <Paste add={(units) => closing(() => onAdd(units))()} />}</Fold>
      )}
      <div class="bar wrap tools">
        {form.imports === "characters" && (
          <FileButton onFiles={(chosen) => closing(() => openFiles(chosen))()}>
            Open {withArticle(form.noun)}’s file…
          </FileButton>
        )}
        <button type="button" onClick={closing(() => onAdd([newUnit()]))}>
          {isOfClasses ? "Type in its figures" : `Make ${withArticle(form.noun)} of your own`}
        </button>
      </div>
    </Dialog>
  );
}
