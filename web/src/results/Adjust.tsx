/** The buttons that make a fight a step easier or harder for its first side, by the least change that `tune` finds. */
import { effect, signal, untracked } from "@preact/signals";
import type { JSX } from "preact";

import { Study } from "../engine/pool";
import type { Files, Forms, Glance, Question } from "../engine/protocol";
import { outline, sides } from "../fight/current";
import { quoted } from "../fight/toml";
import { Faults } from "../parts/Faults";
import { LinkButton } from "../parts/inputs";
import { files, opened, undo } from "../work/current";
import { showStudy } from "../work/views";
import { areSame, SCENARIO } from "../work/work";
import { Busy, Job } from "./Job";
import { apply, asSettings, Suggestions } from "./studies/Suggestions";

const RUNS = 1000;
const WAYS = 4;
/** Where the rules have no verdict, a step is so much of the first side's chance to win. */
const STEP = 0.15;
/** Where they mark no knobs, this is tried on the other sides. */
const USUAL_KNOB = "*.health=-75%..+200%:5%";

const job = new Job();
/** What was asked for, and the files as they were left. */
const outcome = signal<{ way: Way; left?: Files } | null>(null);

type Way = "easier" | "harder";

effect(() => {
  void opened.value;
  untracked(() => job.clear());
});

/** Goals to try in turn: the next word, and else any beyond it. There are none past the end of the scale. */
function goalsFor(way: Way, { verdict, chances: [wins] }: Glance): string[] {
  if (verdict) {
    const place = verdict.words.indexOf(verdict.word);
    const beyond = way === "easier" ? verdict.words.slice(0, place) : verdict.words.slice(place + 1);
    const next = verdict.words[place + (way === "easier" ? -1 : 1)];
    return [next, `${beyond[0]}..${beyond.at(-1)}`].slice(0, beyond.length).map((words) => `verdict=${words}`);
  }
  const room = !wins ? 0 : way === "easier" ? 1 - wins.p : wins.p;
  if (!wins || room < 0.01) return [];
  const step = Math.min(STEP, room / 2);
  return [`${wins.name}${way === "easier" ? `>${(wins.p + step).toFixed(3)}` : `<${(wins.p - step).toFixed(3)}`}`];
}

function adjust(way: Way, goals: string[]): void {
  const [studied, others] = [files.peek() ?? {}, sides.peek().slice(1)];
  const varied = outline.peek()?.rules.hasKnobs ? [] : others.map(({ name }) => `${quoted(name)}.${USUAL_KNOB}`);
  const search = (goal: string, signal: AbortSignal): Promise<Forms> => {
    const question: Question = { ask: "tune", path: SCENARIO, varied, goals: [goal], budgets: [], top: WAYS };
    return new Study({ files: studied, question, method: { runs: RUNS } }, (it) => (job.progress.value = it)).run(
      signal,
    );
  };
  job.clear();
  job.start({ files: studied }, async (signal, show) => {
    let forms = await search(goals[0] ?? "", signal);
    if (!forms.suggestions[0]?.reached && goals[1]) forms = await search(goals[1], signal);
    const [first] = forms.suggestions;
    if (!areSame(studied, files.peek())) throw new Error("The fight changed meanwhile, so it was left as it is.");
    if (first?.reached && first.values.length > 0) await apply(asSettings(first), studied);
    outcome.value = { way, left: files.peek() };
    show(forms);
  });
}

function Outcome(): JSX.Element | null {
  const [answer, { way, left } = { way: "", left: undefined }] = [job.answer.value, outcome.value ?? undefined];
  const [first, ...others] = answer?.forms.suggestions ?? [];
  if (!answer?.basis.files || !areSame(left, files.value)) return null;
  if (!first || areSame(left, answer.basis.files))
    return (
      <p>
        No small change makes it {way}. <LinkButton onClick={() => showStudy("find")}>Try other foes</LinkButton>
      </p>
    );
  const ways = [first, ...others].filter(({ values }) => values.length > 0);
  return (
    <>
      <p>
        Made it {way}: {asSettings(first).label}. <LinkButton onClick={undo}>Take it back</LinkButton>
      </p>
      {ways.length > 1 && (
        <Suggestions
          title="Or instead"
          suggestions={ways.slice(1)}
          studied={answer.basis.files}
          offer={asSettings}
          applied={left}
        />
      )}
    </>
  );
}

/** `glance` is that of the fight as it is now, if that is known yet. */
export function Adjust({ glance }: { glance?: Glance }): JSX.Element {
  const button = (way: Way) => {
    const goals = glance ? goalsFor(way, glance) : [];
    return (
      <button type="button" disabled={goals.length === 0 || job.isBusy.value} onClick={() => adjust(way, goals)}>
        Make it {way}
      </button>
    );
  };
  return (
    <>
      <div class="bar wrap tools" id="adjust">
        {button("easier")}
        {button("harder")}
        {job.isBusy.value && <Busy job={job} isBrief />}
      </div>
      <Faults faults={job.faults.value} />
      <div role="status">
        <Outcome />
      </div>
    </>
  );
}
