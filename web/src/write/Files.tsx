/** The work's files as text: the scenario, and a user's own rules and libraries. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { ask } from "../engine/pool";
import type { Edit } from "../engine/protocol";
import { catalogue, complain, edit, parsed, rulesName } from "../fight/current";
import { get, items, textOf } from "../fight/toml";
import { Select } from "../parts/inputs";
import { lazy } from "../parts/lazy";
import { files, setFile } from "../work/current";
import { download } from "../work/transfer";
import { SCENARIO } from "../work/work";

const Editor = lazy(() => import("./Editor"));

function Download({ path }: { path: string }): JSX.Element {
  return (
    <button type="button" onClick={() => download(path.slice(path.lastIndexOf("/") + 1), files.value?.[path] ?? "")}>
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

/** The edit that has the scenario use a file, unless it does already. */
export function using(path: string): Edit[] {
  if (path.endsWith(".rules")) return rulesName.value === path ? [] : [{ path: ["rules"], value: path }];
  const libraries = items(get(parsed.value?.document, "library"));
  return libraries.some((library) => textOf(get(library, "file") ?? library) === path)
    ? []
    : [{ path: ["library"], value: [...libraries, path] }];
}

export function OwnFiles(): JSX.Element {
  const paths = Object.keys(files.value ?? {}).filter((path) => path !== SCENARIO);
  const [chosen, choose] = useState("");
  const path = paths.includes(chosen) ? chosen : paths[0];
  const create = async (stem: string, extension: string, text: string | Promise<string>) => {
    let name = `${stem}.${extension}`;
    for (let number = 2; paths.includes(name); number++) name = `${stem}-${number}.${extension}`;
    setFile(name, await text);
    choose(name);
    await edit(using(name));
  };
  const [rules, isBuiltIn] = [rulesName.value, catalogue.value?.rules.some(({ name }) => name === rulesName.value)];
  const house = `format 1\n\n## House rules.\n\nextends "${rules}"\n\n# Add stats and params here, and replace the game's open functions.\n`;
  return (
    <>
      <div class="bar wrap tools">
        <button type="button" onClick={() => void create("house", "rules", house).catch(complain)}>
          New house rules
        </button>
        {isBuiltIn && (
          <button
            type="button"
            onClick={() => void create(`my-${rules}`, "rules", ask("builtInRules", { name: rules })).catch(complain)}
          >
            Copy the {rules} rules
          </button>
        )}
        <button type="button" onClick={() => void create("units", "csv", "name,health\n").catch(complain)}>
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
            <Select label="File" value={path} options={paths.map((name) => [name, name])} onChange={choose} />
            {using(path).length > 0 && (
              <button type="button" onClick={() => void edit(using(path))}>
                Use in this fight
              </button>
            )}
            <Download path={path} />
            <button type="button" onClick={() => setFile(path, null)}>
              Delete
            </button>
          </div>
          <Editor key={path} path={path} />
        </>
      )}
    </>
  );
}
