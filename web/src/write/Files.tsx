/** The work's files as text: the scenario, and a user's own rules and libraries. */
import type { JSX } from "preact";

import { newUnit } from "../build/starting";
import { ask } from "../engine/pool";
import { isWorkbook } from "../engine/protocol";
import { catalogue, edit, parsed, rulesName } from "../fight/current";
import { create, isSheet, mappedIn, remove, using } from "../files/own";
import { once, Select } from "../parts/inputs";
import { lazy } from "../parts/lazy";
import { files } from "../work/current";
import { bytesOf, download } from "../work/transfer";
import { fileInView } from "../work/views";
import { SCENARIO } from "../work/work";
import { Columns, useColumns } from "./Columns";
import { Workbook } from "./Workbook";

const Editor = lazy(() => import("./Editor"));

function Download({ path }: { path: string }): JSX.Element {
  const save = () => download(path.slice(path.lastIndexOf("/") + 1), bytesOf(path, files.value?.[path] ?? ""));
  return (
    <button type="button" onClick={save}>
      Download {path}
    </button>
  );
}

export function ScenarioText(): JSX.Element {
  return (
    <>
      <Editor path={SCENARIO} />
      <p>
        <Download path={SCENARIO} />
      </p>
    </>
  );
}

const houseRules = (base: string): string =>
  `format 1\n\n## House rules.\n\nextends ${JSON.stringify(base)}\n\n# Add stats and params here, and replace the game's open functions.\n`;

/** It has one unit that the rules accept, to go on from. */
async function library(): Promise<string> {
  const texts = Object.values(files.peek() ?? {});
  let name = "New unit";
  for (let number = 2; texts.some((text) => text.includes(name)); number++) name = `New unit ${number}`;
  const edits = Object.entries({ ...newUnit(), name }).map(([key, value]) => ({
    path: ["units", 0, key],
    value,
  }));
  return (await ask("edit", { text: "format = 1\n\n[[units]]\n", edits })).text;
}

const SheetColumns = ({ path }: { path: string }): JSX.Element => <Columns path={path} columns={useColumns(path)} />;

export function OwnFiles(): JSX.Element {
  const paths = Object.keys(files.value ?? {}).filter((path) => path !== SCENARIO);
  const path = paths.includes(fileInView.value) ? fileInView.value : paths[0];
  const [rules, isBuiltIn] = [rulesName.value, catalogue.value?.rules.some(({ name }) => name === rulesName.value)];
  return (
    <>
      <div class="bar wrap tools">
        <button type="button" onClick={once(() => create("house.rules", houseRules))}>
          New house rules
        </button>
        {isBuiltIn && (
          <button
            type="button"
            onClick={once(() => create(`my-${rules}.rules`, (name) => ask("builtInRules", { name })))}
          >
            Copy the {rules} rules
          </button>
        )}
        <button type="button" onClick={once(() => create("units.toml", library))}>
          New library
        </button>
      </div>
      {path === undefined ? (
        <p class="note">
          This fight has only built-in rules and libraries. House rules change a part of a game, and a copy lets you
          change all of it. Open or drop files to bring your own.
        </p>
      ) : (
        <>
          <div class="bar wrap tools">
            <Select
              label="File"
              value={path}
              options={paths.map((name) => [name, name])}
              onChange={(next) => (fileInView.value = next)}
            />
            {using(parsed.value?.document, path).length > 0 && (
              <button type="button" onClick={() => void edit((document) => using(document, path))}>
                Use in this fight
              </button>
            )}
            <Download path={path} />
            <button type="button" onClick={once(() => remove(path))}>
              Delete
            </button>
          </div>
          {isSheet(path) && <SheetColumns path={path} />}
          {isWorkbook(path) ? (
            <Workbook path={path} />
          ) : (
            <Editor key={`${path} ${mappedIn(parsed.value?.document, path).join()}`} path={path} />
          )}
        </>
      )}
    </>
  );
}
