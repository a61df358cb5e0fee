/** Who deals the first side's damage, and who heals. */
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { ask } from "../engine/pool";
import type { Answered, Files } from "../engine/protocol";
import { hasBestPlay, sides } from "../fight/current";
import { LinkButton } from "../parts/inputs";
import { showStudy } from "../work/views";
import { SCENARIO } from "../work/work";

const FOLLOWED = { runs: 200 };
/** A search for the best play costs far more than the fight that comes of it. */
const FOLLOWED_AT_BEST = { runs: 30, think: 20 };
const MOST_SHOWN = 12;

/** `files` are those of the odds above, once those have settled. */
export function Shares({ files }: { files?: Files }): JSX.Element | null {
  const [[found, setFound], side] = [useState<{ of: Files; shares: Answered<"shares"> }>(), sides.value[0]?.name ?? ""];
  useEffect(() => {
    if (!files) return;
    const [asking, method] = [new AbortController(), hasBestPlay.peek() ? FOLLOWED_AT_BEST : FOLLOWED];
    ask("shares", { files, path: SCENARIO, side, method }, asking.signal).then(
      (shares) => setFound({ of: files, shares }),
      () => asking.signal.aborted || setFound({ of: files, shares: [] }),
    );
    return () => asking.abort();
  }, [files]);
  const shares = found?.shares.filter(([, damage, healing]) => damage + healing > 0).slice(0, MOST_SHOWN) ?? [];
  const most = Math.max(...shares.map(([, damage, healing]) => damage + healing));
  const amount = (mean: number) => (mean < 10 ? mean.toFixed(1) : Math.round(mean));
  if (found && shares.length === 0) return null;
  return (
    <section class={found?.of === files ? "card" : "card stale"} id="shares">
      <h2>Who does the work</h2>
      {(!found || found.of !== files) && (
        <p class="note">{files ? "Following some fights…" : "This waits for the odds."}</p>
      )}
      <ul class="shares">
        {shares.map(([name, damage, healing]) => (
          <li key={name}>
            <span>{name}</span>
            <span aria-hidden="true">
              <i class="s0" style={{ "--share": damage / most }} />
              <i class="s2" style={{ "--share": healing / most }} />
            </span>
            <small>
              deals {amount(damage)}
              {healing >= 0.05 && `, heals ${amount(healing)}`}
            </small>
          </li>
        ))}
      </ul>
      <LinkButton onClick={() => showStudy("credit")}>Who would be missed the most?</LinkButton>
    </section>
  );
}
