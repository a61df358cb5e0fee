/** The studies that explain the fight as it is. */
import type { JSX } from "preact";

import { edit, faultAt, outline, parsed, sides } from "../../fight/current";
import { sizeOf, valuesIn } from "../../fight/forms";
import { get, isTable, nameOf, textOf } from "../../fight/toml";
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

export function Rate(): JSX.Element {
  const names = [...new Set(sides.value.flatMap(({ units }) => units.map(nameOf)))];
  const [[unit, setUnit], [by, setBy]] = [useChoice(names, names.at(-1)), useChoice(ratings())];
  const [filter, menus] = useFilter(by);
  return (
    <StudyForm verb="Rate it" question={{ ask: "rate", path, unit, by, among: given(filter) }} canBeTyped>
      <div class="item">
        <Captioned caption="Which">
          <Select label="Which to rate" value={unit} options={named(names)} onChange={setUnit} />
        </Captioned>
        <Captioned caption="By">
          <Select label="Rate by" value={by} options={ratings().map((it) => [it, caption(it)])} onChange={setBy} />
        </Captioned>
      </div>
      <p class="note">Known ones take its place in this fight, one after another. They can be narrowed down:</p>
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
