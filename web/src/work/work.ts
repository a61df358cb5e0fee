/** What a user makes. Links, saved work and backups hold this, so every later version must read it. */
import type { Files } from "../engine/protocol";

export const SCENARIO = "fight.toml";
export const MOST_BYTES = 8 << 20;
export const MOST_FILES = 300;
/** The seed of a scenario that gives none. `crates/web` has it too. */
export const USUAL_SEED = 1;
const VERSION = 2;

export interface Work {
  name: string;
  /** By path. `SCENARIO` is always among them. A workbook's text is its bytes in base 64. */
  files: Files;
  /** Whether its name follows its sides, as it does until the user gives it one. */
  follows?: boolean;
}

export function newWork(name: string, scenario: string, others: Files = {}): Work {
  return { name, files: { [SCENARIO]: scenario, ...others } };
}

/** The path for a file that is not the scenario, whatever it is called. */
export const besideScenario = (path: string): string => (path === SCENARIO ? `units ${path}` : path);

export function areSame(one: Files = {}, other: Files = {}): boolean {
  const paths = Object.keys(one);
  return paths.length === Object.keys(other).length && paths.every((path) => one[path] === other[path]);
}

export function toText(work: Work): string {
  return JSON.stringify({ version: VERSION, ...work });
}

const isText = (value: unknown): value is string => typeof value === "string";

/** Version 1 kept best play and the seed beside the scenario. It also kept the names of sides that had since gone. */
function upgraded(scenario: string, best: unknown, seed: unknown): string | undefined {
  if (!Array.isArray(best) || !best.every(isText) || !Number.isSafeInteger(seed) || Number(seed) < 0) return undefined;
  const code = scenario.replace(/#[^"'\n]*$/gm, "");
  const isKey = (name: string) =>
    new RegExp(`(^|[\\s.{,])["']?${name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}["']?\\s*[=\\]]`).test(code);
  const sides = best.slice(0, 2).filter(isKey);
  const lines = [
    sides.length > 0 ? `best = ${JSON.stringify(sides)}\n` : "",
    seed === USUAL_SEED ? "" : `seed = ${Number(seed)}\n`,
  ];
  return lines.join("") + scenario;
}

/** The text may be a stranger's. An error's message is for the user. */
export function fromText(text: string): Work {
  const damaged = new Error("it is damaged");
  let given: Record<string, unknown>;
  try {
    given = { ...(JSON.parse(text) as object) };
  } catch {
    throw damaged;
  }
  const { version, name, files, follows, best, seed } = given;
  if (typeof version === "number" && version > VERSION) throw new Error("it was made by a newer version of warodds");
  const pairs = Object.entries(typeof files === "object" && files !== null ? files : {});
  if (!isText(name) || !pairs.every(([, text]) => isText(text))) throw damaged;
  if (pairs.length > MOST_FILES) throw new Error(`it has more than ${MOST_FILES} files`);
  const texts: Files = Object.fromEntries(pairs);
  const scenario = version === 1 && isText(texts[SCENARIO]) ? upgraded(texts[SCENARIO], best, seed) : texts[SCENARIO];
  if (scenario === undefined || (version !== 1 && version !== VERSION)) throw damaged;
  return { name: name.slice(0, 200), files: { ...texts, [SCENARIO]: scenario }, ...(follows === true && { follows }) };
}
