/** A form for each study. All stay in place when hidden, so that a long one goes on. */
import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { valuesIn } from "../../build/Picker";
import { catalogue, complain, figures, layout, outline, rulesName, unitPaths } from "../../fight/current";
import { Captioned, FileButton, Select, TextInput } from "../../parts/inputs";
import { Tabs } from "../../parts/Tabs";
import { files, setFile } from "../../work/current";
import { textOf } from "../../work/transfer";
import { besideScenario, SCENARIO } from "../../work/work";
import { firstGoal, firstVaried, flags, Goals, Varied, type Pair } from "./rows";
import { StudyForm } from "./StudyForm";

const STUDIES = { Sweep, Tune, Advise, "Find a monster": Find, Matrix };
const NAMES = Object.keys(STUDIES) as (keyof typeof STUDIES)[];
const path = SCENARIO;
const named = (names: string[]): Pair[] => names.map((name) => [name, name]);
const given = (text: string): string | undefined => text.trim() || undefined;

export function Balance(): JSX.Element | null {
  const chosen = useSignal<keyof typeof STUDIES>("Sweep");
  if (!outline.value) return null;
  return (
    <Tabs label="Studies" names={NAMES} chosen={chosen}>
      {Object.entries(STUDIES).map(([name, Form]) => (
        <div key={name} hidden={name !== chosen.value}>
          <Form />
        </div>
      ))}
    </Tabs>
  );
}

function Sweep(): JSX.Element {
  const [varied, setVaried] = useState([firstVaried()]);
  return (
    <StudyForm verb="Sweep" question={{ ask: "sweep", path, varied: flags(varied) }}>
      <p class="note">The odds over a whole range of values.</p>
      <Varied rows={varied} onChange={setVaried} />
    </StudyForm>
  );
}

function Tune(): JSX.Element {
  const [[varied, setVaried], [goals, setGoals], [budget, setBudget]] = [
    useState([firstVaried()]),
    useState([firstGoal()]),
    useState(""),
  ];
  const budgets = budget.split(",").filter(given);
  return (
    <StudyForm
      verb="Tune"
      question={{ ask: "tune", path, varied: flags(varied), goals: flags(goals), budgets, top: 3 }}
    >
      <p class="note">The values that meet your goals with the least change.</p>
      <Varied rows={varied} onChange={setVaried} />
      <Goals rows={goals} onChange={setGoals} />
      <Captioned caption="Budget, if any">
        <TextInput label="Budget" placeholder={`${figures.value[0]}.cost=100`} value={budget} onChange={setBudget} />
      </Captioned>
    </StudyForm>
  );
}

function Advise(): JSX.Element {
  const [[name, setName], [step, setStep]] = [useState(figures.value[0] ?? ""), useState("")];
  return (
    <StudyForm verb="Advise" question={{ ask: "advise", path, name, step: given(step) }}>
      <p class="note">Every small change, ranked by what it does.</p>
      <div class="item">
        <Captioned caption="For">
          <Select label="For" value={name} options={named(figures.value)} onChange={setName} />
        </Captioned>
        <Captioned caption="In steps of, as in 2 or 10%">
          <TextInput label="Step" placeholder="1" value={step} onChange={setStep} />
        </Captioned>
      </div>
    </StudyForm>
  );
}

function Find(): JSX.Element {
  const [form, setForm] = useState({ unit: "", category: "", lowest: "", highest: "", filter: "", counts: "1..6" });
  const [[goals, setGoals], { category, rating } = {}] = [useState([firstGoal()]), layout.value];
  const bind = (key: keyof typeof form, label: string) => ({
    label,
    value: form[key],
    onChange: (text: string) => setForm({ ...form, [key]: text }),
  });
  const unit = unitPaths.value.includes(form.unit) ? form.unit : (unitPaths.value.at(-1) ?? "");
  const conditions = [
    category && form.category && `${category.column}=${form.category}`,
    rating && `${rating.column}=${form.lowest || 0}..${form.highest}`,
    given(form.filter),
  ].filter(Boolean);
  const varied = [
    `${unit}.like=*${conditions.length > 0 ? ` where ${conditions.join(" and ")}` : ""}`,
    `${unit}.count=${form.counts}`,
  ];
  const choices = (column: string): (Pair | string)[] => [["", "any"], ...valuesIn(column)];
  return (
    <StudyForm verb="Find" question={{ ask: "tune", path, varied, goals: flags(goals), budgets: [], top: 8 }}>
      <p class="note">Which unit of the libraries, and how many, would meet your goals.</p>
      <div class="item">
        <Captioned caption="In place of">
          <Select
            {...bind("unit", "In place of")}
            value={unit}
            options={unitPaths.value.map((it) => [it, it.replaceAll('"', "")])}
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

function Matrix(): JSX.Element {
  const [form, setForm] = useState({ library: "", budget: "", units: "", against: "", columns: "" });
  const bind = (key: keyof typeof form, label: string) => ({
    label,
    value: form[key],
    onChange: (text: string) => setForm({ ...form, [key]: text }),
  });
  const own = Object.keys(files.value ?? {}).filter((name) => name !== SCENARIO && !name.endsWith(".rules"));
  const builtIn = (catalogue.value?.libraries ?? [])
    .map(({ name }) => name)
    .filter((name) => name.split("/")[0] === rulesName.value);
  const libraries = [...own, ...builtIn];
  const library = libraries.includes(form.library) ? form.library : (libraries[0] ?? "");
  const take = async ([file]: File[]) => {
    if (!file) return;
    const name = besideScenario(file.name);
    setFile(name, await textOf(file));
    setForm({ ...form, library: name });
  };
  const drop = (event: DragEvent) => {
    event.preventDefault();
    event.stopPropagation();
    take([...(event.dataTransfer?.files ?? [])]).catch(complain);
  };
  const [budget, units, against] = [form.budget, form.units, form.against].map(given);
  const columns = form.columns.split(";").filter(given);
  return (
    <StudyForm
      verb="Match them"
      question={{ ask: "matrix", path: library, rules: rulesName.value, budget, units, against, columns }}
    >
      <p class="note">Every unit of a library against every other, under the rules of this fight.</p>
      <div class="drop" onDragOver={(event) => event.preventDefault()} onDrop={drop}>
        Drop a spreadsheet here, saved as CSV, or{" "}
        <FileButton onFiles={(chosen) => void take(chosen).catch(complain)}>Choose one</FileButton>
      </div>
      <div class="item">
        <Captioned caption="Library">
          <Select {...bind("library", "Library")} value={library} options={named(libraries)} />
        </Captioned>
        <Captioned caption="Armies of equal cost">
          <TextInput {...bind("budget", "Budget of each army")} placeholder="cost=100" />
        </Captioned>
      </div>
      <div class="item">
        <Captioned caption="Only these">
          <TextInput {...bind("units", "Only these")} placeholder="all" />
        </Captioned>
        <Captioned caption="Against">
          <TextInput {...bind("against", "Against")} placeholder="each other" />
        </Captioned>
      </div>
      <Captioned caption="Columns with other titles">
        <TextInput {...bind("columns", "Columns with other titles")} placeholder="strength=Attack; armour=Defense" />
      </Captioned>
    </StudyForm>
  );
}
