/** The studies that try the libraries' units: in the place of one of the fight's, or as a whole new side. */
import type { JSX } from "preact";

import { ask } from "../../engine/pool";
import type { Table } from "../../engine/protocol";
import { outline, parsed, sides } from "../../fight/current";
import { inStage, stageOf, stages } from "../../fight/forms";
import { get, nameOf, quoted, textOf } from "../../fight/toml";
import { Captioned, Select } from "../../parts/inputs";
import { NumberInput } from "../../parts/NumberInput";
import { label, plural } from "../../parts/wording";
import { SCENARIO } from "../../work/work";
import { useFilter } from "./Filter";
import { firstGoal, Goals } from "./Goals";
import { flags, inGoals, inName, named, useChoice, useDefault, useForm } from "./state";
import { StudyForm } from "./StudyForm";
import type { Offer } from "./Suggestions";

const STAND_IN = "Candidate";
const SHORTLIST = 5;
const MOST_OF_A_KIND = 12;
const MOST_STAGES = 6;

const anyOf = (filter: string): string => (filter ? `* where ${filter}` : "*");

export function Find(): JSX.Element {
  const [{ form, bind }, [filter, menus]] = [useForm({ most: "6" }), useFilter()];
  const [goals, setGoals] = useDefault([firstGoal()], inGoals);
  const all = sides.value.flatMap(({ name: side, units }) =>
    units.map((unit, place) => ({ side, unit, path: ["sides", side, place], key: `${side} ${place}` })),
  );
  // The choice goes by its name where it can, since units move.
  const [[side, called, key], choose] = useDefault<string[]>(["", "", ""], (texts, newName) =>
    texts.map((it) => inName(it, newName)),
  );
  const namesakes = all.filter((it) => it.side === side && nameOf(it.unit) === called);
  const there = (among: typeof all) => among.find((it) => it.key === key);
  const last = sides.value.at(-1);
  // A side that has nobody yet gets its first.
  const first = last?.units.length === 0 && { side: last.name, unit: "", path: ["sides", last.name, 0], key: "" };
  const old = first || (there(namesakes) ?? namesakes[0] ?? there(all) ?? all.at(-1));
  const model = outline.value?.library.units.find(({ isBuilt }) => !isBuilt)?.name ?? "";
  if (!old) return <></>;

  // It takes only the old unit's place, and its name if a measure needs that.
  const isMeasured = !first && JSON.stringify(get(parsed.value?.document, "measures") ?? "").includes(nameOf(old.unit));
  const name = isMeasured ? nameOf(old.unit) : STAND_IN;
  const replacing = (unit: Table) => [{ path: old.path, value: inStage(unit, stageOf(old.unit)) }];
  const offer: Offer = ({ values }) => {
    const [like = "", count = 1] = values.map(([, value]) => value);
    const label = `${textOf(count)} × ${textOf(like)}`;
    return { label, edits: () => replacing({ ...(isMeasured && { name }), like, count }) };
  };
  const path = isMeasured ? `${quoted(old.side)}.${quoted(name)}` : name;
  const varied = [`${path}.like=${anyOf(filter)}`, `${path}.count=1..${form.most}`];
  return (
    <StudyForm
      verb="Find"
      question={{ ask: "tune", path: SCENARIO, varied, goals: flags(goals), budgets: [], top: SHORTLIST }}
      edits={replacing({ name, like: model })}
      offer={offer}
      isShortlist
      isQuickAtFirst
      canBeTyped
    >
      <Goals rows={goals} onChange={setGoals} />
      {menus}
      <div class="item">
        {!first && (
          <Captioned caption="In place of">
            <Select
              label="In place of"
              value={old.key}
              onChange={(next) => all.forEach((it) => it.key === next && choose([it.side, nameOf(it.unit), next]))}
              options={all.map(({ key, unit }) => [key, nameOf(unit)])}
            />
          </Captioned>
        )}
        <Captioned caption="At most so many">
          <NumberInput {...bind("most", "At most so many")} least={1} most={MOST_OF_A_KIND} isNeeded />
        </Captioned>
      </div>
    </StudyForm>
  );
}

export function Propose(): JSX.Element {
  const names = sides.value.map(({ name }) => name);
  const [[side, setSide], [filter, menus], stat] = [useChoice(names, names.at(-1)), useFilter(), stages.value?.stat];
  const [[goals, setGoals], { form, bind }] = [useDefault([firstGoal()], inGoals), useForm({ stages: "1" })];
  const offer: Offer = ({ values, lineup }) => ({
    label: lineup ?? "",
    edits: async () => {
      const { document } = await ask("edit", { text: `units = ${textOf(values[0]?.[1])}`, edits: [] });
      return [{ path: ["sides", side], value: get(document, "units") ?? [] }];
    },
  });
  const [fill, each] = [
    `${quoted(side)}=${anyOf(filter)}`,
    stat && form.stages !== "1" ? `${stat}=1..${form.stages}` : null,
  ];
  return (
    <StudyForm
      verb="Suggest some"
      question={{ ask: "propose", path: SCENARIO, fill, each, goals: flags(goals), top: 3 }}
      offer={offer}
      isShortlist
      isQuickAtFirst
      canBeTyped
    >
      <Goals rows={goals} onChange={setGoals} />
      {menus}
      <div class="item">
        <Captioned caption="In place of all of">
          <Select label="Side to fill" value={side} options={named(names)} onChange={setSide} />
        </Captioned>
        {stat && (
          <Captioned caption={`How many ${plural(label(stat))}`}>
            <NumberInput {...bind("stages", `How many ${plural(label(stat))}`)} least={1} most={MOST_STAGES} isNeeded />
          </Captioned>
        )}
      </div>
    </StudyForm>
  );
}
