import type { JSX } from "preact";

import { catalogue, complain, rulesName } from "../../fight/current";
import { Captioned, FileButton, Select, TextInput } from "../../parts/inputs";
import { files, setFile } from "../../work/current";
import { textOf } from "../../work/transfer";
import { besideScenario, SCENARIO } from "../../work/work";
import { given, named, useForm } from "./rows";
import { StudyForm } from "./StudyForm";

export function Matrix(): JSX.Element {
  const { form, set, bind } = useForm({ library: "", budget: "", units: "", against: "", columns: "" });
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
    set("library", name);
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
      question={{
        ask: "matrix",
        path: library,
        scenario: SCENARIO,
        rules: rulesName.value,
        budget,
        units,
        against,
        columns,
      }}
    >
      <p class="note">Every unit of a library against every other, under the rules and options of this fight.</p>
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
      <Captioned caption="Columns with other titles (what --column takes)">
        <TextInput {...bind("columns", "Columns with other titles")} placeholder="strength=Attack; armour=Defense" />
      </Captioned>
    </StudyForm>
  );
}
