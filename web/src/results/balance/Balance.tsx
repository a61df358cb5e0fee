/** A form for each study. All stay in place when hidden, so that a long one goes on. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { figures, outline } from "../../fight/current";
import { withName } from "../../fight/toml";
import { Captioned, Select, TextInput } from "../../parts/inputs";
import { Tabs } from "../../parts/Tabs";
import { studying } from "../../work/views";
import { SCENARIO } from "../../work/work";
import { Find } from "./Find";
import { Matrix } from "./Matrix";
import {
  firstGoal,
  firstVaried,
  flags,
  given,
  Goals,
  inGoals,
  inName,
  inPaths,
  named,
  useDefault,
  Varied,
} from "./rows";
import { StudyForm } from "./StudyForm";

const STUDIES = { Sweep, Tune, Advise, "Find a monster": Find, Matrix };
const NAMES = Object.keys(STUDIES) as (keyof typeof STUDIES)[];
const path = SCENARIO;

export function Balance(): JSX.Element | null {
  if (!outline.value) return null;
  return (
    <Tabs label="Studies" names={NAMES} chosen={studying}>
      {Object.entries(STUDIES).map(([name, Form]) => (
        <div key={name} hidden={name !== studying.value}>
          <Form />
        </div>
      ))}
    </Tabs>
  );
}

function Sweep(): JSX.Element {
  const [varied, setVaried] = useDefault([firstVaried()], inPaths);
  return (
    <StudyForm verb="Sweep" question={{ ask: "sweep", path, varied: flags(varied) }}>
      <p class="note">The odds over a whole range of values.</p>
      <Varied rows={varied} onChange={setVaried} />
    </StudyForm>
  );
}

function Tune(): JSX.Element {
  const [[varied, setVaried], [goals, setGoals], [budget, setBudget]] = [
    useDefault([firstVaried()], inPaths),
    useDefault([firstGoal()], inGoals),
    useDefault("", withName),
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
  const [[name, setName], [step, setStep]] = [useDefault(figures.value[0] ?? "", inName), useState("")];
  return (
    <StudyForm verb="Advise" isQuickAtFirst question={{ ask: "advise", path, name, step: given(step) }}>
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
