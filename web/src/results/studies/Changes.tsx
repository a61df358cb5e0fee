/** The studies that change the fight's own numbers. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { figures, outline } from "../../fight/current";
import { withName } from "../../fight/toml";
import { Captioned, Select, TextInput } from "../../parts/inputs";
import { isTyping } from "../../work/views";
import { SCENARIO } from "../../work/work";
import { nextVaried } from "./dials";
import { figureOptions, firstGoal, Goals } from "./Goals";
import { flags, given, inGoals, inPaths, useChoice, useDefault, type Pair } from "./state";
import { StudyForm } from "./StudyForm";
import { Varied } from "./Varied";

const path = SCENARIO;
const STEPS: Pair[] = [
  ["", "The smallest"],
  ["2", "By 2"],
  ["10%", "By a tenth"],
  ["25%", "By a quarter"],
];

export function Sweep(): JSX.Element {
  const [varied, setVaried] = useDefault([nextVaried()], inPaths);
  return (
    <StudyForm verb="Show me" question={{ ask: "sweep", path, varied: flags(varied) }} canBeTyped>
      <Varied rows={varied} onChange={setVaried} />
    </StudyForm>
  );
}

export function Tune(): JSX.Element {
  const hasKnobs = outline.value?.rules.hasKnobs;
  const [varied, setVaried] = useDefault(hasKnobs ? [] : [nextVaried()], inPaths);
  const [[goals, setGoals], [budget, setBudget]] = [useDefault([firstGoal()], inGoals), useDefault("", withName)];
  const budgets = budget.split(",").filter(given);
  return (
    <StudyForm
      verb="Find the change"
      question={{ ask: "tune", path, varied: flags(varied), goals: flags(goals), budgets, top: 3 }}
      canBeTyped
    >
      <Goals rows={goals} onChange={setGoals} />
      {varied.length === 0 && <p class="note">It tries the changes that these rules suggest.</p>}
      <Varied rows={varied} least={hasKnobs ? 0 : 1} onChange={setVaried} />
      {(isTyping.value || budget !== "") && (
        <Captioned caption="Budget, if any">
          <TextInput label="Budget" placeholder={`${figures.value[0]}.cost=100`} value={budget} onChange={setBudget} />
        </Captioned>
      )}
    </StudyForm>
  );
}

export function Advise(): JSX.Element {
  const [[name, setName], [step, setStep]] = [useChoice(figures.value), useState("")];
  const size = { label: "Size of each change", value: step, onChange: setStep };
  return (
    <StudyForm
      verb="Rank the changes"
      isQuickAtFirst
      question={{ ask: "advise", path, name, step: given(step) }}
      canBeTyped
    >
      <div class="item">
        <Captioned caption="For">
          <Select label="For" value={name} options={figureOptions()} onChange={setName} />
        </Captioned>
        <Captioned caption={size.label}>
          {isTyping.value ? <TextInput {...size} placeholder="2 or 10%" /> : <Select {...size} options={STEPS} />}
        </Captioned>
      </div>
    </StudyForm>
  );
}
