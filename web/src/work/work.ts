/** What a user makes. Links and saved work hold this, so every later version must read it. */
import type { Files } from "../engine/protocol";

export const SCENARIO = "fight.toml";
export const MOST_BYTES = 8 << 20;
export const MOST_FILES = 300;
const VERSION = 1;

export interface Work {
  name: string;
  /** By path. `SCENARIO` is always among them. */
  files: Files;
  /** The sides that play best. */
  best: string[];
  seed: number;
}

export function newWork(name: string, scenario: string, others: Files = {}): Work {
  return { name, files: { [SCENARIO]: scenario, ...others }, best: [], seed: 1 };
}

/** The path for a file that is not the scenario, whatever it is called. */
export const besideScenario = (path: string): string => (path === SCENARIO ? `units ${path}` : path);

export function toText(work: Work): string {
  return JSON.stringify({ version: VERSION, ...work });
}

const isText = (value: unknown): value is string => typeof value === "string";

/** The text may be a stranger's. An error's message is for the user. */
export function fromText(text: string): Work {
  const damaged = new Error("it is damaged");
  let given: Record<string, unknown>;
  try {
    given = { ...(JSON.parse(text) as object) };
  } catch {
    throw damaged;
  }
  const { version, name, files, best, seed } = given;
  if (typeof version === "number" && version > VERSION) throw new Error("it was made by a newer version of warodds");
  const pairs = Object.entries(typeof files === "object" && files !== null ? files : {});
  const hasFiles = pairs.every(([, text]) => isText(text)) && pairs.some(([path]) => path === SCENARIO);
  const hasSeed = typeof seed === "number" && Number.isSafeInteger(seed) && seed >= 0;
  if (version !== VERSION || !isText(name) || !hasFiles || !hasSeed || !Array.isArray(best) || !best.every(isText))
    throw damaged;
  if (pairs.length > MOST_FILES) throw new Error(`it has more than ${MOST_FILES} files`);
  return { name: name.slice(0, 200), files: Object.fromEntries(pairs), best: best.slice(0, 2), seed };
}
