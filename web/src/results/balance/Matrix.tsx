import type { JSX } from "preact";

import { catalogue, rulesName } from "../../fight/current";
import { openFiles } from "../../files/opening";
import { isRules } from "../../files/own";
import { Captioned, FileButton, Select, TextInput } from "../../parts/inputs";
import { files } from "../../work/current";
import { matched } from "../../work/views";
import { SCENARIO } from "../../work/work";
import { given, named, useForm } from "./rows";
import { StudyForm } from "./StudyForm";

export function Matrix(): JSX.Element {
  const { form, bind } = useForm({ budget: "", units: "", against: "", columns: "" });
  const own = Object.keys(files.value ?? {}).filter((name) => name !== SCENARIO && !isRules(name));
  const builtIn = (catalogue.value?.libraries ?? [])
    .map(({ name }) => name)
    .filter((name) => name.split("/")[0] === rulesName.value);
  const libraries = [...own, ...builtIn];
  const library = libraries.includes(matched.value) ? matched.value : (libraries[0] ?? "");
  const [budget, units, against] = [given(form.budget), given(form.units), given(form.against)];
  const columns = form.columns.split(";").filter(given);
  return (
    <StudyForm
      verb="Match them"
      question={{
        ask: "matrix",
        path: library,
        scenario: SCENARIO,
        budget,
        units,
        against,
        columns,
      }}
    >
      <p class="note">
        Every unit of a library against every other, under the rules, options, records and best play of this fight.
      </p>
      <div class="drop">
        Drop a spreadsheet here, saved as CSV, or <FileButton onFiles={openFiles}>Choose one</FileButton>
      </div>
      <div class="item">
        <Captioned caption="Library">
          <Select
            label="Library"
            value={library}
            onChange={(path) => (matched.value = path)}
            options={named(libraries)}
          />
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
      <Captioned caption="Columns with other titles (what --column takes)">
        <TextInput {...bind("columns", "Columns with other titles")} placeholder="strength=Attack; armour=Defense" />
      </Captioned>
    </StudyForm>
  );
}
