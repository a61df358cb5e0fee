/**
 * Combat odds for any turn-based game: who wins and how often, how a fight unfolds, and what to change.
 *
 * Start from `load` or `parse`, or for dice alone from `roll`. The work is done by workers, so no call blocks.
 */
import { platform } from "#platform";

import type { Rolls } from "./generated/results.js";
import { resultOf, work, type Result } from "./running.js";
import { Scenario } from "./scenario.js";
import { gather, textOf } from "./sources.js";
import { json, type Value } from "./writing.js";

export { CompiledFight } from "./compiled.js";
export { WaroddsError } from "./engine/errors.js";
export type { Fault } from "./engine/protocol.js";
export type * from "./generated/results.js";
export type { Options, Progress, Result } from "./running.js";
export { Scenario, type ReplayOptions, type RosterOptions, type TuneOptions } from "./scenario.js";
export type { Assignments, Value } from "./writing.js";

/** Each scenario that is given as a value needs a name of its own, since two may be compared. */
let parsed = 0;

/** Reads a built-in example such as `"dragon-rescue"`, or a scenario's file with those that it names. A browser fetches them. */
export async function load(file: string | URL): Promise<Scenario> {
  const location = platform.locate(file);
  return new Scenario(await gather(location.path, {}, (path) => location.read(path)), location.path);
}

/**
 * Takes a scenario as an object, or as text in TOML or JSON. `files` has the rules and libraries that it names, by those names.
 * Nothing else is read.
 */
export async function parse(
  scenario: Readonly<Record<string, Value>> | string,
  files: Readonly<Record<string, string | Uint8Array>> = {},
): Promise<Scenario> {
  const path = `scenario-${++parsed}`;
  const texts = Object.entries(files).map(([name, content]) => [name, textOf(name, content)] as const);
  const all = { ...Object.fromEntries(texts), [path]: typeof scenario === "string" ? scenario : json(scenario) };
  return new Scenario(await gather(path, all), path);
}

/** The exact odds of dice or comparisons, such as `"4d6dl1"` or `"2d20kh1+5 >= 15"`. */
export async function roll(...dice: string[]): Promise<Result<Rolls>> {
  return resultOf(await work({}, { ask: "roll", dice }, {}, {}));
}
