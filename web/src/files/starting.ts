/** New work: a party with nobody in it yet, an example, or the fight for some files that came with no scenario. */
import type { Files } from "../engine/protocol";
import { catalogue } from "../fight/current";
import { leaveLink, open } from "../work/current";
import { askUser, notice } from "../work/notice";
import { asking, making, showStudy } from "../work/views";
import { newWork } from "../work/work";
import firstFight from "./first-game/fight.toml?raw";
import firstRules from "./first-game/game.rules?raw";
import firstParty from "./first-party.toml?raw";
import { isRules } from "./own";

const UNTITLED = "A new fight";
export const OWN_GAME = "A game of my own";
const OWN_RULES = "game.rules";
const OF_OWN_RULES = "Plain duels with health, damage, armour and accuracy. You can change the rules later.";

export function startWith(scenario: string, others: Files = {}, name = UNTITLED): void {
  leaveLink();
  [notice.value, making.value, asking.value] = ["", "Fight", "Odds"];
  open({ ...newWork(name, scenario, others), follows: true });
}

export const startWithParty = (): void => startWith(firstParty);
export const startWithOwnGame = (): void => startWith(firstFight, { [OWN_RULES]: firstRules }, OWN_GAME);

/** Asks which game some libraries are for, unless rules are among them. Says whether there is a fight for them now. */
export async function startFor(texts: Files): Promise<boolean> {
  const own = Object.keys(texts).filter(isRules);
  const known = [{ name: OWN_RULES, summary: OF_OWN_RULES }, ...(catalogue.peek()?.rules ?? [])];
  const games = own.length > 0 ? own.map((name) => ({ name, summary: "" })) : known;
  const choices = games.map(({ name, summary }): [string, string] => [
    summary === OF_OWN_RULES ? OWN_GAME : name,
    summary,
  ]);
  const game = games[(games.length > 1 ? await askUser("Which game is this for?", "", choices) : 0) ?? -1];
  if (!game) return false;
  const scenario = `rules = ${JSON.stringify(game.name)}\n\n[sides]\nheroes = []\nfoes = []\n`;
  const rules = Object.fromEntries(Object.entries(texts).filter(([path]) => isRules(path)));
  startWith(scenario, game.summary === OF_OWN_RULES ? { [OWN_RULES]: firstRules } : rules);
  if (Object.keys(texts).some((path) => /\.(csv|tsv|xlsx|xlsm|ods)$/i.test(path))) showStudy("matrix");
  return true;
}
