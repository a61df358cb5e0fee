import { Fragment, type JSX } from "preact";
import { useState } from "preact/hooks";

import { END, type Edit, type Stages, type Table, type Toml } from "../engine/protocol";
import { best, edit, emptySides, faultAt, outline, parsed, rename, sides, update, wholeOf } from "../fight/current";
import { formOf, formOfSide, inStage, stageOf, stages } from "../fight/forms";
import { bring, save, savedHere } from "../fight/saving";
import { get, isTable, items, nameOf, textOf, valueAt, withKey } from "../fight/toml";
import { FaultNote } from "../parts/Faults";
import { Fold } from "../parts/Fold";
import { LinkButton, Menu, NameInput, once, Remove, Select } from "../parts/inputs";
import { caption, label, plural, withArticle } from "../parts/wording";
import { complain } from "../work/notice";
import type { Shelved } from "../work/shelf";
import { Fields } from "./Fields";
import { Picker } from "./Picker";
import { SaveSide } from "./SaveSide";
import { Unit } from "./Unit";

const MOST_SHOWN = 200;
const SIDE_STATS = "side_stats";

/** What the picker is open for: a stage to add to, or the place of a unit to replace. */
type Picking = { stage: number } | { place: number };

const areEqual = (one: Table, other: Table): boolean =>
  Object.keys(one).length === Object.keys(other).length &&
  Object.keys(one).every((key) => one[key] === get(other, key));

export function Side({ name, units, number }: { name: string; units: Toml[]; number: number }): JSX.Element {
  const [staging, list, form] = [stages.value, ["sides", name], formOfSide(number)];
  // A party that starts from nothing goes straight to its classes.
  const isNewParty = form.level !== null && emptySides.value.length === sides.value.length;
  const [picking, pick] = useState<Picking | null>(isNewParty ? { stage: 1 } : null);
  const [[openPlace, open], [isSaving, setSaving]] = [useState<number | null>(null), useState(false)];
  const stageFor = (into: Picking) => ("stage" in into ? into.stage : stageOf(units[into.place]));
  const takeSaved = (saved: Shelved, into: Picking) =>
    void bring(saved, name, "place" in into ? into.place : END, stageFor(into)).catch(complain);
  const numbers = [...new Set(units.length > 0 ? units.map(stageOf) : [1])].sort((a, b) => a - b);
  const take = (added: Table[], into: Picking) => {
    const adding = (now: Toml[], unit: Table, step: number): Edit => {
      const value = inStage(unit, stageFor(into));
      if ("place" in into && step === 0) return { path: [...list, into.place], value };
      // One more of a unit is a higher count, but only if they would be the same in every way.
      const isTwin = (other: Toml) => isTable(other) && areEqual(withKey(other, "count", null), value);
      const twin = Object.keys(unit).length === 1 ? now.findIndex(isTwin) : -1;
      if (twin < 0) return { path: [...list, END], value };
      return { path: [...list, twin, "count"], value: Number(get(now[twin], "count") ?? 1) + 1 };
    };
    void edit((document) => added.map((unit, step) => adding(items(valueAt(document, list)), unit, step)));
    if (added[0]?.name === "New") open("place" in into ? into.place : units.length);
  };
  const removeSide = () => {
    const others = best.value.filter((side) => side !== name);
    void edit([
      { path: list, value: null },
      { path: [SIDE_STATS, name], value: null },
      { path: ["best"], value: others.length > 0 ? others : null },
    ]);
  };
  const row = (unit: Toml, place: number) => {
    const fellows = [...units.keys()].filter((other) => stageOf(units[other]) === stageOf(unit));
    const mover = (word: string, step: number) => {
      const other = fellows[fellows.indexOf(place) + step];
      const move = (to: number) => void edit([{ path: list, swap: [place, to] }]).then(() => open(to));
      return other !== undefined && <LinkButton onClick={() => move(other)}>{word}</LinkButton>;
    };
    const remove = () => {
      open(null);
      void edit([{ path: [...list, place], value: null }]);
    };
    // A side cannot be empty.
    const ending =
      units.length > 1 ? (
        <Remove label={nameOf(unit)} onClick={remove} />
      ) : (
        <button
          type="button"
          class="icon"
          aria-label={`Replace ${nameOf(unit)}`}
          title="Replace"
          onClick={once(() => pick({ place }))}
        >
          ⇄
        </button>
      );
    return (
      <Unit
        key={place}
        unit={unit}
        path={[...list, place]}
        whole={wholeOf(number, place)}
        isOpen={place === openPlace}
        onToggle={() => open(place === openPlace ? null : place)}
        ending={ending}
      >
        {mover("Move up", -1)}
        {mover("Move down", 1)}
        <LinkButton onClick={() => void edit([{ path: [...list, END], value: unit }])}>Duplicate</LinkButton>
        <LinkButton onClick={() => pick({ place })}>Replace…</LinkButton>
        <LinkButton onClick={() => void save("unit", nameOf(unit), name, [unit]).catch(complain)}>
          Save to your {plural(formOf(unit, wholeOf(number, place)).noun)}
        </LinkButton>
      </Unit>
    );
  };
  const [fault, saved, last] = [faultAt(list), savedHere("side"), numbers.at(-1) ?? 1];
  const lastButtons = (
    <>
      {staging && number > 0 && units.length > 0 && (
        <LinkButton onClick={() => pick({ stage: last + 1 })}>+ Another {label(staging.stat)}</LinkButton>
      )}
      <span class="grow" />
      {saved.length > 0 && (
        <Menu
          label={`Use saved ones as ${name}`}
          prompt="Use saved…"
          options={saved.map((it) => it.name)}
          onChoose={(chosen) => saved.forEach((it) => it.name === chosen && takeSaved(it, { stage: 1 }))}
        />
      )}
      {units.length > 0 && (
        <LinkButton label={`Save ${name} for other fights`} onClick={() => setSaving(true)}>
          Save…
        </LinkButton>
      )}
    </>
  );
  return (
    <section class={`side s${number % 8}`} aria-label={`The side ${name}`}>
      <div class="bar">
        <NameInput
          label="Name of the side"
          value={name}
          taken={sides.value.map((side) => side.name)}
          onChange={(to) => void rename(list, { from: name, to })}
        />
        {sides.value.length > 2 && <Remove label={`the side ${name}`} onClick={removeSide} />}
      </div>
      {fault?.path.length === list.length && units.length > 0 && <FaultNote fault={fault} />}
      {numbers.map((stage) => (
        <Fragment key={stage}>
          {staging && numbers.length > 1 && <StageTitle {...staging} stage={stage} />}
          <ul>{units.slice(0, MOST_SHOWN).map((unit, place) => stageOf(unit) === stage && row(unit, place))}</ul>
          <div class="bar wrap">
            <button
              type="button"
              class={units.length > 0 ? "link" : "primary"}
              aria-label={`Add ${withArticle(form.noun)} to ${name}${numbers.length > 1 ? `, ${caption(staging?.stat ?? "")} ${stage}` : ""}`}
              onClick={once(() => pick({ stage }))}
            >
              + Add {withArticle(form.noun)}
            </button>
            {stage === numbers.at(-1) && lastButtons}
          </div>
        </Fragment>
      ))}
      {units.length > MOST_SHOWN && <p class="note">{units.length - MOST_SHOWN} more are only in the text.</p>}
      <SideStats name={name} />
      {isSaving && <SaveSide side={name} units={units} onClose={() => setSaving(false)} />}
      {picking && (
        <Picker
          form={"place" in picking ? formOf(units[picking.place] ?? "", wholeOf(number, picking.place)) : form}
          title={
            "stage" in picking
              ? `Add to ${picking.stage > 1 ? `${label(staging?.stat ?? "")} ${picking.stage}` : name}`
              : `In place of ${nameOf(units[picking.place] ?? "")}`
          }
          takesSeveral={"stage" in picking}
          onAdd={(added) => take(added, picking)}
          onBring={(chosen) => takeSaved(chosen, picking)}
          onClose={() => pick(null)}
        />
      )}
    </section>
  );
}

function SideStats({ name }: { name: string }): JSX.Element | null {
  const [fields, path] = [outline.value?.rules.side ?? [], [SIDE_STATS, name]];
  if (fields.length === 0) return null;
  const own = get(get(parsed.value?.document, SIDE_STATS), name);
  return (
    <Fold title={`Stats of ${name}`} isOpen={own !== undefined || faultAt(path) !== undefined}>
      {() => (
        <Fields
          fields={fields}
          own={own}
          common={() => true}
          faultOf={(key) => faultAt([...path, key])}
          onChange={(key, next) => update([...path, key], next)}
        />
      )}
    </Fold>
  );
}

/** The title of a stage, and a menu for the pause before it. */
function StageTitle({ stat, pauses, stage }: Stages & { stage: number }): JSX.Element {
  const [[between, otherwise], params] = [pauses ?? ["", ""], get(parsed.value?.document, "params")];
  const field = outline.value?.rules.params.find(({ key }) => key === otherwise);
  const [listed, usual] = [items(get(params, between)), get(params, otherwise) ?? field?.default ?? ""];
  const choose = (choice: string) => {
    const all = Array.from({ length: Math.max(listed.length, stage - 1) }, (_, place) => listed[place] ?? usual);
    void edit([{ path: ["params", between], value: all.with(stage - 2, choice) }]);
  };
  return (
    <div class="bar stage">
      <h2>
        {caption(stat)} {stage}
      </h2>
      {stage > 1 && stage <= MOST_SHOWN && field?.type.kind === "enum" && (
        <span class="stepper">
          <span aria-hidden="true">{caption(otherwise)} before it</span>
          <Select
            label={`${caption(otherwise)} before ${caption(stat)} ${stage}`}
            value={textOf(listed[stage - 2] ?? usual)}
            options={field.type.options}
            onChange={choose}
          />
        </span>
      )}
    </div>
  );
}
