/** The studies that explain the fight as it is. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { figuresOf } from "../../build/Sheet";
import type { Edit, Toml } from "../../engine/protocol";
import { edit, faultAt, outline, parsed, sides, wholeOf } from "../../fight/current";
import { sizeOf, stages, valuesIn } from "../../fight/forms";
import { sourcesOf } from "../../fight/saving";
import { get, isTable, nameOf, textOf, withKey } from "../../fight/toml";
import { isRules } from "../../files/own";
import { FaultNote } from "../../parts/Faults";
import { Captioned, Select } from "../../parts/inputs";
import { caption } from "../../parts/wording";
import { files } from "../../work/current";
import { SCENARIO } from "../../work/work";
import { useFilter } from "./Filter";
import { Goals } from "./Goals";
import { given, named, useChoice, type Pair } from "./state";
import { StudyForm } from "./StudyForm";

const path = SCENARIO;
/** With fewer values than this, a column rates nothing. */
const FEWEST_RATINGS = 2;

const TRIALS: Pair[] = [
  ["standard", "Alone, against standard foes"],
  ["own", "In this fight"],
];

const sideNames = (): string[] => sides.value.map(({ name }) => name);

export function Credit(): JSX.Element {
  const [side, setSide] = useChoice(sideNames());
  return (
    <StudyForm verb="Find out" question={{ ask: "credit", path, side }} isQuickAtFirst>
      <Captioned caption="On which side">
        <Select label="On which side" value={side} options={named(sideNames())} onChange={setSide} />
      </Captioned>
    </StudyForm>
  );
}

/** The libraries' columns that could rate a unit, with the rules' own first. */
export function ratings(): string[] {
  const all = new Set([outline.value?.rules.rating ?? "cost", "cost"]);
  return [...all].filter((column) => valuesIn(column).filter((it) => sizeOf(it) >= 0).length >= FEWEST_RATINGS);
}

/** The edits that make the scenario a library of one unit. The engine tries that against the game's standard foes. */
function asLibrary(unit: Toml): Edit[] {
  const document = parsed.value?.document ?? {};
  const kept = ["rules", ...sourcesOf(document).map(([key]) => key)];
  const own = isTable(unit) ? unit : { like: unit };
  const alone = ["count", stages.value?.stat ?? ""].reduce((it, key) => withKey(it, key, null), own);
  const dropped = Object.keys(document).filter((key) => !kept.includes(key));
  return [
    ...dropped.map((key) => ({ path: [key], value: null })),
    { path: ["units"], value: [{ ...alone, name: nameOf(unit) }] },
  ];
}

export function Rate(): JSX.Element {
  const all = sides.value.flatMap(({ units }, side) =>
    units.map((unit, place) => ({ unit, whole: wholeOf(side, place) })),
  );
  const names = [...new Set(all.map(({ unit }) => nameOf(unit)))];
  const [[unit, setUnit], [by, setBy]] = [useChoice(names, names.at(-1)), useChoice(ratings())];
  const [[filter, menus], [foes, setFoes]] = [useFilter(by), useState("standard")];
  const [chosen, hasTrial] = [all.find((it) => nameOf(it.unit) === unit), outline.value?.fight?.hasTrial];
  const [variant = ""] = outline.value?.library.variants ?? [];
  const [edition, listed] = [
    get(get(parsed.value?.document, "params"), variant),
    figuresOf(chosen?.whole?.stats, [by]),
  ];
  const trial = chosen &&
    hasTrial &&
    foes === "standard" && {
      edits: asLibrary(chosen.unit),
      settings: edition === undefined ? [] : [`${variant}=${textOf(edition)}`],
    };
  return (
    <StudyForm
      verb="Rate it"
      question={{ ask: "rate", path, unit, by, among: given(filter) }}
      {...trial}
      after={() => listed[0] && <p>It is listed as {listed[0]}.</p>}
      canBeTyped
    >
      <div class="item wrap">
        <Captioned caption="Which">
          <Select label="Which to rate" value={unit} options={named(names)} onChange={setUnit} />
        </Captioned>
        <Captioned caption="By">
          <Select label="Rate by" value={by} options={ratings().map((it) => [it, caption(it)])} onChange={setBy} />
        </Captioned>
        {hasTrial && (
          <Captioned caption="Tried">
            <Select label="Tried" value={foes} options={TRIALS} onChange={setFoes} />
          </Captioned>
        )}
      </div>
      <p class="note">Known ones take its place, one after another. They can be narrowed down:</p>
      {menus}
    </StudyForm>
  );
}

export function Plan(): JSX.Element {
  const both = sides.value.length === 2 ? [["", "Both sides"] as Pair] : [];
  const [side, setSide] = useChoice([...sideNames(), ...both.map(([value]) => value)]);
  return (
    <StudyForm
      verb="Work it out"
      question={{ ask: "plan", path }}
      edits={[{ path: ["best"], value: side ? [side] : sideNames() }]}
    >
      <Captioned caption="For">
        <Select label="Side that plays" value={side} options={[...named(sideNames()), ...both]} onChange={setSide} />
      </Captioned>
    </StudyForm>
  );
}

/** The expectations are the scenario's own, so they are saved with it. */
export function Test(): JSX.Element {
  const table = get(parsed.value?.document, "expect");
  const rows = Object.entries(isTable(table) ? table : {}).map(([name, wanted]): Pair => [name, textOf(wanted)]);
  const setRows = (next: Pair[]) => {
    const gone = rows
      .filter(([name]) => next.every(([other]) => other !== name))
      .map(([name]) => [name, null] as const);
    const changed = next.filter(([name, wanted]) => textOf(get(table, name)) !== wanted);
    const edits = [...changed, ...gone].map(([name, value]) => ({ path: ["expect", name], value }));
    void edit(next.length > 0 ? edits : [{ path: ["expect"], value: null }], { isBurst: true });
  };
  const tested = Object.entries(files.value ?? {}).flatMap(([name, text]) =>
    isRules(name) && /^\s*test\s*["']/m.test(text) ? name : [],
  );
  const paths = [...(rows.length > 0 ? [path] : []), ...tested];
  return (
    <StudyForm
      verb="Check"
      question={{ ask: "test", paths }}
      obstacle={paths[0] ? undefined : "Say what you expect first."}
      canBeTyped
    >
      <Goals rows={rows} areExpected onChange={setRows} />
      <FaultNote fault={faultAt(["expect"])} />
      {tested.length > 0 && <p class="note">The tests in {tested.join(", ")} are run too.</p>}
    </StudyForm>
  );
}
