/** The ways to start a fight: from a party, a game or a file. It is the first screen, and the dialog for a new fight. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { catalogue } from "../fight/current";
import { openFiles } from "../files/opening";
import { OWN_GAME, startWith, startWithOwnGame, startWithParty } from "../files/starting";
import { Dialog } from "../parts/Dialog";
import { FileButton, LinkButton } from "../parts/inputs";
import { inQuotes } from "../parts/wording";
import { shelved } from "../work/shelf";
import { SCENARIO } from "../work/work";

const FIRST_EXAMPLE = "white-dragon";

function Games({ start }: { start: (act: () => void) => () => void }): JSX.Element {
  const examplesOf = (rules: string) => catalogue.value?.examples.filter((it) => it.rules === rules) ?? [];
  const card = (name: string, summary: string, choices: [string, () => void][]) => (
    <section key={name} class="card">
      <h3>{name}</h3>
      <p class="note">{inQuotes(summary)}</p>
      <ul class="choices">
        {choices.map(([title, act]) => (
          <li key={title}>
            <button type="button" onClick={start(act)}>
              {title}
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
  if (!catalogue.value)
    return (
      <p class="note" role="status">
        Loading the games…
      </p>
    );
  return (
    <div class="gallery">
      {catalogue.value.rules.map(({ name, summary }) =>
        card(
          name,
          summary,
          examplesOf(name).map((it) => [it.summary, () => startWith(it.text, {}, it.summary)]),
        ),
      )}
      {card("Your own game", "A page of simple rules to change into yours. The Manual has a tutorial.", [
        [OWN_GAME, startWithOwnGame],
      ])}
    </div>
  );
}

function Ways({ onStart }: { onStart?: () => void }): JSX.Element {
  const [showsGames, setShowsGames] = useState(false);
  const example = catalogue.value?.examples.find(({ name }) => name === FIRST_EXAMPLE);
  const start = (act: () => void) => () => {
    act();
    onStart?.();
  };
  return (
    <>
      <div class="ways">
        <section class="card">
          <h2>A party</h2>
          <p>For fifth edition. Pick your characters and some monsters, and see how hard the encounter really is.</p>
          <button type="button" class="primary" onClick={start(startWithParty)}>
            Start from a party
          </button>
          {shelved().map(
            ({ kind, game, name, summary, files: { [SCENARIO]: text = "", ...others } }) =>
              kind === "side" && (
                <button key={game + name} type="button" onClick={start(() => startWith(text, others, name))}>
                  {name} <small>{summary}</small>
                </button>
              ),
          )}
          {example && (
            <LinkButton onClick={start(() => startWith(example.text, {}, example.summary))}>See an example</LinkButton>
          )}
        </section>
        <section class="card">
          <h2>A game</h2>
          <p>Card games, wargames, board games and more. Change an example, or write the rules of your own.</p>
          <button type="button" aria-expanded={showsGames} onClick={() => setShowsGames(!showsGames)}>
            Start from a game
          </button>
        </section>
        <section class="card">
          <h2>A file</h2>
          <p>A character from Foundry or D&D Beyond, a spreadsheet of units, or a fight that you have saved.</p>
          <FileButton onFiles={(chosen) => start(() => openFiles(chosen, true))()}>Start from a file</FileButton>
        </section>
      </div>
      {showsGames && <Games start={start} />}
    </>
  );
}

export function Start({ onManual }: { onManual: () => void }): JSX.Element {
  return (
    <main class="start">
      <h2 class="pitch">Who wins this fight, and how often?</h2>
      <p class="lede">
        warodds plays your fight thousands of times, tells you the odds, and finds what to change. It all happens in
        this browser, with no account.
      </p>
      <Ways />
      <LinkButton onClick={onManual}>Read a short guide</LinkButton>
    </main>
  );
}

export function NewFight({ onClose }: { onClose: () => void }): JSX.Element {
  return (
    <Dialog title="Start a new fight" onClose={onClose}>
      <Ways onStart={onClose} />
    </Dialog>
  );
}
