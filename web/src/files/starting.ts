/** New work: a party with nobody in it yet, an example, or the fight for some files that came with no scenario. */
import type { Files } from "../engine/protocol";
import { catalogue } from "../fight/current";
import { leaveLink, open } from "../work/current";
import { askUser, notice } from "../work/notice";
import { asking, making, showStudy } from "../work/views";
import { newWork } from "../work/work";
import firstParty from "./first-party.toml?raw";
import { isRules } from "./own";

const UNTITLED = "A new fight";

export function startWith(scenario: string, others: Files = {}, name = UNTITLED): void {
  leaveLink();
  [notice.value, making.value, asking.value] = ["", "Fight", "Odds"];
  open({ ...newWork(name, scenario, others), follows: true });
}

export const startWithParty = (): void => startWith(firstParty);

/** Asks which game some libraries are for, unless rules are among them. Says whether there is a fight for them now. */
export async function startFor(texts: Files): Promise<boolean> {
  const own = Object.keys(texts).filter(isRules);
  const games = own.length > 0 ? own.map((name) => ({ name, summary: "" })) : (catalogue.peek()?.rules ?? []);
  const choices = games.map(({ name, summary }): [string, string] => [name, summary]);
  const game = games[(games.length > 1 ? await askUser("Which game is this for?", "", choices) : 0) ?? -1];
  if (!game) return false;
  const scenario = `rules = ${JSON.stringify(game.name)}\n\n[sides]\nheroes = []\nfoes = []\n`;
  startWith(scenario, Object.fromEntries(Object.entries(texts).filter(([path]) => isRules(path))));
  if (Object.keys(texts).some((path) => /\.(csv|tsv|xlsx|xlsm|ods)$/i.test(path))) showStudy("matrix");
  return true;
}
