/** The studies, as questions. A form stays in place once it has been opened, so that a long study goes on. */
import type { FunctionComponent, JSX } from "preact";
import { useState } from "preact/hooks";

import { outline } from "../../fight/current";
import { plainForm, stages } from "../../fight/forms";
import { LinkButton } from "../../parts/inputs";
import { label, plural, withArticle } from "../../parts/wording";
import { studying, type Study } from "../../work/views";
import { Advise, Sweep, Tune } from "./Changes";
import { Find, Propose } from "./Find";
import { Credit, Plan, Rate, ratings, Test } from "./Insights";
import { Balance, Matrix } from "./Rosters";

interface Question {
  title: string;
  detail: string;
  Form: FunctionComponent;
  /** Why these rules cannot be asked it, if they cannot. */
  obstacle?: string;
}

function questions(): Record<Study, Question> {
  const [{ noun }, rules, stat] = [plainForm.value, outline.value?.rules, stages.value?.stat];
  const lacksList = outline.value?.library.units[0] ? undefined : `This needs a library of ${plural(noun)}.`;
  return {
    find: {
      title: `Find ${withArticle(noun)}`,
      detail: `Which ${noun}, and how many, would be as hard as I want?`,
      Form: Find,
      obstacle: lacksList,
    },
    propose: {
      title: `Suggest a whole ${stat ? label(stat) : "side"}`,
      detail: `What mix of ${plural(noun)} would be as hard as I want?`,
      Form: Propose,
      obstacle: lacksList,
    },
    tune: { title: "Reach a goal", detail: "What is the least change that gets the odds I want?", Form: Tune },
    credit: {
      title: "Who does the work?",
      detail: "Who deals the most, with what, and who would be missed?",
      Form: Credit,
    },
    rate: {
      title: `Rate ${withArticle(noun)}`,
      detail: `What ${label(rules?.rating ?? "cost")} does it really have?`,
      Form: Rate,
      obstacle: ratings()[0]
        ? undefined
        : `This needs a library of ${plural(noun)} that have a ${label(rules?.rating ?? "cost")}.`,
    },
    sweep: { title: "Try a range", detail: "How do the odds move as one number does?", Form: Sweep },
    advise: { title: "What matters most?", detail: "Which small change would move the odds the most?", Form: Advise },
    plan: {
      title: "How should a side play?",
      detail: "Which choices are best, and what are they worth?",
      Form: Plan,
      obstacle: rules?.hasDecisions ? undefined : "These rules leave nothing to choose.",
    },
    matrix: {
      title: "Who beats whom?",
      detail: `How do the ${plural(noun)} of a list fare against each other?`,
      Form: Matrix,
    },
    balance: {
      title: "Balance my roster",
      detail: "What small changes make everything on my list even?",
      Form: Balance,
    },
    test: {
      title: "Is it still balanced?",
      detail: "After my changes, does the fight still go as I expect?",
      Form: Test,
    },
  };
}

export function Ask(): JSX.Element | null {
  const [[seen], chosen] = [useState(new Set<string>()), studying.value];
  if (!outline.value) return null;
  if (chosen) seen.add(chosen);
  const all = Object.entries(questions()) as [Study, Question][];
  return (
    <>
      <ul class="questions" hidden={chosen !== null}>
        {all.map(([name, { title, detail, obstacle }]) => (
          <li key={name}>
            <button
              type="button"
              data-study={name}
              disabled={obstacle !== undefined}
              onClick={() => (studying.value = name)}
            >
              <b>{title}</b> <small>{obstacle ?? detail}</small>
            </button>
          </li>
        ))}
      </ul>
      {all.map(([name, { title, detail, Form, obstacle }]) => (
        <div key={name} hidden={name !== chosen}>
          {seen.has(name) && (
            <>
              <LinkButton onClick={() => (studying.value = null)}>← All questions</LinkButton>
              <h2>{title}</h2>
              <p class="note">{obstacle ?? detail}</p>
              {!obstacle && <Form />}
            </>
          )}
        </div>
      ))}
    </>
  );
}
