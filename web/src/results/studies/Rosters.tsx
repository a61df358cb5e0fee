/** The studies of a whole library, under the rules, options, records and best play of the fight. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Roster } from "../../engine/protocol";
import { catalogue, outline, rulesName } from "../../fight/current";
import { plainForm, unitField } from "../../fight/forms";
import { present } from "../../fight/phrases";
import { openFiles } from "../../files/opening";
import { isRules, nameIn } from "../../files/own";
import { Captioned, Check, FileButton, Select, TextInput } from "../../parts/inputs";
import { NumberInput } from "../../parts/NumberInput";
import { caption, label, plainly, plural } from "../../parts/wording";
import { files, setFile } from "../../work/current";
import { tell } from "../../work/notice";
import { download } from "../../work/transfer";
import { isTyping, matched } from "../../work/views";
import { SCENARIO } from "../../work/work";
import { Columns, useColumns, whatLacks } from "../../write/Columns";
import type { Answer } from "../Job";
import { useFilter } from "./Filter";
import { given, named, useForm, type Pair } from "./state";
import { StudyForm } from "./StudyForm";

const TEAMS: Pair[] = [
  ["1", "One against one"],
  ...["2", "3", "4", "5"].map((size): Pair => [size, `In teams of ${size}`]),
];
const LIMITS = ["10%", "20%", "30%", "50%", "75%"];
const BANDS: Pair[] = [
  ["48%..52%", "48% to 52%"],
  ["45%..55%", "45% to 55%"],
  ["40%..60%", "40% to 60%"],
  ["35%..65%", "35% to 65%"],
];
const EVENNESS: Pair[] = [
  ["matchups", "Every match"],
  ["scores", "Each one’s record against all"],
];

interface Chosen {
  roster: Roster;
  /** The stats that a sheet has columns for. */
  stats: string[];
  obstacle?: string;
  form: JSX.Element;
}

function useRoster(): Chosen {
  const [{ form, bind }, [filter, menus]] = [useForm({ budget: "", units: "", against: "" }), useFilter()];
  const own = Object.keys(files.value ?? {}).filter((name) => name !== SCENARIO && !isRules(name));
  const builtIn = (catalogue.value?.libraries ?? []).filter(
    (it) => it.hasUnits && it.name.split("/")[0] === rulesName.value,
  );
  const options = [...named(own), ...builtIn.map(({ name, summary }): Pair => [name, `Built in: ${summary}`])];
  const path = options.some(([name]) => name === matched.value) ? matched.value : (options[0]?.[0] ?? "");
  const [columns, isOwn] = [useColumns(path), own.includes(path)];
  const stats = columns.flatMap(([, stat]) => stat ?? []);
  const hasCost = columns.length === 0 || stats.includes("cost");
  const budget =
    hasCost && /^[\d.]+$/.test(form.budget) ? `cost=${form.budget}` : /=/.test(form.budget) ? form.budget : null;
  const units = given(form.units) ?? (isOwn ? null : given(filter));
  const fields = (
    <>
      <div class="drop">
        Drop your spreadsheet here, with a row for each {plainForm.value.noun}, or{" "}
        <FileButton onFiles={openFiles}>Choose it</FileButton>
      </div>
      {path !== "" && (
        <div class="item wrap">
          <Captioned caption="List">
            <Select label="List" value={path} onChange={(next) => (matched.value = next)} options={options} />
          </Captioned>
          {(hasCost || isTyping.value) && (
            <Captioned caption="Armies that each cost">
              {isTyping.value ? (
                <TextInput {...bind("budget", "Budget of each army")} placeholder="cost=100" />
              ) : (
                <NumberInput {...bind("budget", "Budget of each army")} least={1} isFractional placeholder="one each" />
              )}
            </Captioned>
          )}
        </div>
      )}
      <Columns path={path} columns={columns} />
      {!isOwn && path !== "" && menus}
      {(isTyping.value || form.units + form.against !== "") && (
        <div class="item">
          <Captioned caption="Only these">
            <TextInput {...bind("units", "Only these")} placeholder="all" />
          </Captioned>
          <Captioned caption="Against">
            <TextInput {...bind("against", "Against")} placeholder="each other" />
          </Captioned>
        </div>
      )}
    </>
  );
  const obstacle = path === "" ? `This needs a list of ${plural(plainForm.value.noun)}.` : whatLacks(columns);
  return {
    roster: { path, scenario: SCENARIO, budget, units, against: given(form.against) },
    stats,
    obstacle,
    form: fields,
  };
}

export function Matrix(): JSX.Element {
  const [{ roster, obstacle, form }, [size, setSize]] = [useRoster(), useState("1")];
  return (
    <StudyForm
      verb="Match them"
      question={size === "1" ? { ask: "matrix", roster } : { ask: "teams", roster, size: Number(size) }}
      obstacle={obstacle}
      canBeTyped
    >
      {form}
      <Captioned caption="They fight">
        <Select label="They fight" value={size} options={TEAMS} onChange={setSize} />
      </Captioned>
    </StudyForm>
  );
}

/** Those of a sheet's stats, or else of the rules' main ones, that are an amount. */
function adjustable(stats: string[]): string[] {
  const main = [
    ...plainForm.value.figures,
    ...(outline.value?.rules.unit ?? []).filter((it) => it.isRequired).map((it) => it.key),
  ];
  const isAmount = (key: string) => {
    const type = unitField(key)?.type;
    return type ? ["int", "number", "dice"].includes(present(type).kind) : key.includes("[");
  };
  const isRating = (key: string) => key === outline.value?.rules.rating || key.endsWith(".name");
  return [...new Set(stats.length > 0 ? stats : main)].filter((key) => isAmount(key) && !isRating(key));
}

function Balanced({
  answer: { forms },
  path,
  isOutdated,
}: {
  answer: Answer;
  path: string;
  isOutdated: boolean;
}): JSX.Element | null {
  const { library, unwritten } = forms;
  if (library === null) return unwritten === null ? null : <p class="note">{plainly(unwritten)}</p>;
  const isUsed = files.value?.[path] === library;
  const use = () => {
    setFile(path, library);
    tell(`${path} now has these changes.`);
  };
  return (
    <div class="bar wrap tools">
      <button
        type="button"
        class="primary"
        disabled={isOutdated && !isUsed}
        onClick={() => download(nameIn(path).replace(/(\.\w+)?$/, " balanced$1"), library)}
      >
        Download the changed list
      </button>
      {path in (files.value ?? {}) && (
        <button type="button" disabled={isOutdated} onClick={use}>
          Use it here
        </button>
      )}
    </div>
  );
}

export function Balance(): JSX.Element {
  const { roster, stats, obstacle, form: fields } = useRoster();
  const { form, bind } = useForm({ limit: "50%", evenness: "matchups", band: "45%..55%", paths: "" });
  const [[fixed, setFixed], all] = [useState<string[]>([]), adjustable(stats)];
  const chosen = all.filter((key) => !fixed.includes(key)).map((key) => `*.${key}=-${form.limit}..+${form.limit}`);
  const varied = given(form.paths) ? form.paths.split(";").filter(given) : chosen;
  return (
    <StudyForm
      verb="Balance them"
      question={{ ask: "balance", roster, varied, goal: `${form.evenness}=${form.band}` }}
      obstacle={obstacle ?? (varied.length > 0 ? undefined : "Tick something that may change.")}
      after={(answer, isOutdated) => <Balanced answer={answer} path={roster.path} isOutdated={isOutdated} />}
      canBeTyped
    >
      {fields}
      <div class="chips tools" role="group" aria-label="What may change">
        <span aria-hidden="true">What may change</span>
        {all.map((key) => (
          <Check
            key={key}
            isOn={!fixed.includes(key)}
            onChange={(isOn) => setFixed(isOn ? fixed.filter((it) => it !== key) : [...fixed, key])}
          >
            {key.includes("[") ? label(key.slice(key.lastIndexOf(".") + 1)) : caption(key)}
          </Check>
        ))}
      </div>
      {(isTyping.value || form.paths !== "") && (
        <Captioned caption="Or these paths, between semicolons">
          <TextInput {...bind("paths", "Paths to vary")} placeholder="*.health=-50%..+50%" />
        </Captioned>
      )}
      <div class="item wrap">
        <Captioned caption="By at most">
          <Select {...bind("limit", "By at most")} options={LIMITS} />
        </Captioned>
        <Captioned caption="What should be even">
          <Select {...bind("evenness", "What should be even")} options={EVENNESS} />
        </Captioned>
        <Captioned caption="Winning from">
          <Select {...bind("band", "Winning from")} options={BANDS} />
        </Captioned>
      </div>
    </StudyForm>
  );
}
