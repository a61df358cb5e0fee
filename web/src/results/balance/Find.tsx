/** Tries the libraries' units in the place of one of the fight's. */
import type { JSX } from "preact";

import { valuesIn } from "../../build/Picker";
import type { Table } from "../../engine/protocol";
import { figures, groupOf, inGroup, layout, outline, parsed, sides } from "../../fight/current";
import { get, nameOf, quoted, textOf } from "../../fight/toml";
import { Captioned, Select, TextInput } from "../../parts/inputs";
import { SCENARIO } from "../../work/work";
import { firstGoal, flags, given, Goals, inGoals, inName, useDefault, useForm, type Pair } from "./rows";
import { StudyForm } from "./StudyForm";
import type { Offer } from "./Suggestions";

const STAND_IN = "Candidate";
const SHORTLIST = 5;

export function Find(): JSX.Element {
  const { form, bind } = useForm({ category: "", lowest: "", highest: "", filter: "", counts: "1..6" });
  const { category, rating, goals: usual = {} } = layout.value ?? {};
  const measured = Object.entries<string>(usual).filter(([name]) => figures.value.includes(name));
  const [goals, setGoals] = useDefault(measured.length > 0 ? measured : [firstGoal()], inGoals);
  const all = sides.value.flatMap(({ name: side, units }) =>
    units.map((unit, place) => ({ side, unit, path: ["sides", side, place], key: `${side} ${place}` })),
  );
  // The choice goes by its name where it can, since units move.
  const [[side, called, key], choose] = useDefault<string[]>(["", "", ""], (texts, newName) =>
    texts.map((it) => inName(it, newName)),
  );
  const namesakes = all.filter((it) => it.side === side && nameOf(it.unit) === called);
  const there = (among: typeof all) => among.find((it) => it.key === key);
  const old = there(namesakes) ?? namesakes[0] ?? there(all) ?? all.at(-1);
  const model = outline.value?.library.units[0]?.name;
  if (!old || model === undefined)
    return <p class="note">This needs a library of units. Add one under Rules and libraries.</p>;

  // It takes only the old unit's place, and its name if a measure needs that.
  const isMeasured = JSON.stringify(get(parsed.value?.document, "measures") ?? "").includes(nameOf(old.unit));
  const name = isMeasured ? nameOf(old.unit) : STAND_IN;
  const replacing = (unit: Table) => [{ path: old.path, value: inGroup(unit, groupOf(old.unit)) }];
  const offer: Offer = ({ values }) => {
    const [like = "", count = 1] = values.map(([, value]) => value);
    const label = `${textOf(count)} × ${textOf(like)}`;
    return { label, edits: () => replacing({ ...(isMeasured && { name }), like, count }) };
  };
  const conditions = [
    category && form.category && `${category.column}=${form.category}`,
    rating && `${rating.column}=${form.lowest || 0}..${form.highest}`,
    given(form.filter),
  ].filter(Boolean);
  const [path, filter] = [isMeasured ? `${quoted(old.side)}.${quoted(name)}` : name, conditions.join(" and ")];
  const varied = [`${path}.like=*${filter && ` where ${filter}`}`, `${path}.count=${form.counts}`];
  const choices = (column: string): (Pair | string)[] => [["", "any"], ...valuesIn(column)];
  return (
    <StudyForm
      verb="Find"
      question={{ ask: "tune", path: SCENARIO, varied, goals: flags(goals), budgets: [], top: SHORTLIST }}
      edits={replacing({ name, like: model })}
      offer={offer}
      isQuickAtFirst
    >
      <p class="note">Which unit of the libraries, and how many, would meet your goals.</p>
      <div class="item">
        <Captioned caption="In place of">
          <Select
            label="In place of"
            value={old.key}
            onChange={(next) => all.forEach((it) => it.key === next && choose([it.side, nameOf(it.unit), next]))}
            options={all.map(({ key, unit }) => [key, nameOf(unit)])}
          />
        </Captioned>
        <Captioned caption="How many">
          <TextInput {...bind("counts", "How many")} />
        </Captioned>
      </div>
      {category && rating && (
        <div class="item">
          <Captioned caption={category.title}>
            <Select {...bind("category", category.title)} options={choices(category.column)} />
          </Captioned>
          <Captioned caption={`${rating.title} from`}>
            <Select {...bind("lowest", `${rating.title} from`)} options={choices(rating.column)} />
          </Captioned>
          <Captioned caption="To">
            <Select {...bind("highest", `${rating.title} to`)} options={choices(rating.column)} />
          </Captioned>
        </div>
      )}
      <Captioned caption="Only where, if you like">
        <TextInput {...bind("filter", "Only where")} placeholder="health<100 and name=*giant*" />
      </Captioned>
      <Goals rows={goals} onChange={setGoals} />
    </StudyForm>
  );
}
