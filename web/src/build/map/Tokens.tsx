/** The units on a map. Moving one gives it an `at`. */
import type { JSX, RefObject } from "preact";
import { useEffect, useState } from "preact/hooks";

import type { Board as Setting, Path } from "../../engine/protocol";
import { edit, sides } from "../../fight/current";
import { get, nameOf } from "../../fight/toml";
import { areSame, centre, isHex, placeOf, stepped, type Place } from "./drawing";

const MOST_TOKENS = 400;

interface Token {
  key: string;
  /** That of its entry. Namesakes share one, and stand round the first. */
  path: Path;
  side: number;
  name: string;
  tag: string;
  at: Place;
  size: number;
  isPlaced: boolean;
}

interface Props {
  grid: string;
  starts: Setting["starts"];
  board: RefObject<SVGSVGElement | null>;
  /** Whether the pointer is painting, and so goes through them. */
  isIdle: boolean;
  cellOf: (event: MouseEvent) => Place;
  groundAt: (cell: Place) => { isSolid: boolean } | undefined;
}

/** The engine's places lag a moment behind the text, so a unit's own `at` comes first. */
function tokensOf(starts: Setting["starts"]): Token[] {
  const tokens = sides.value.flatMap(({ name, units }, side) =>
    units.flatMap((unit, place) => {
      const own = placeOf(get(unit, "at"));
      return (starts[side]?.[place] ?? []).flatMap(({ tag, at, size }, number) => {
        const [cell, path] = [(number === 0 && own) || at, ["sides", name, place]];
        const token = {
          key: `${side} ${place} ${number}`,
          path,
          side,
          name: nameOf(unit),
          tag,
          size,
          isPlaced: own !== undefined,
        };
        return cell ? { ...token, at: cell } : [];
      });
    }),
  );
  return tokens.slice(0, MOST_TOKENS);
}

export function Tokens({ grid, starts, board, isIdle, cellOf, groundAt }: Props): JSX.Element {
  // The one in hand, and where it is shown until the scenario has it there.
  const [[chosen, choose], [held, hold]] = [useState<string | null>(null), useState<Place | null>(null)];
  const tokens = tokensOf(starts);
  const inHand = tokens.find(({ key }) => key === chosen);
  const isFree = (token: Token, cell: Place) =>
    groundAt(cell)?.isSolid === false && !tokens.some((other) => other.key !== token.key && areSame(other.at, cell));
  const put = (token: Token, cell: Place | null) => {
    hold(cell);
    void edit([{ path: [...token.path, "at"], value: cell }], { isBurst: true }).then(() =>
      hold((now) => (areSame(now ?? undefined, cell ?? undefined) ? null : now)),
    );
  };
  useEffect(() => {
    const [cells, drop] = [
      board.current,
      (event: MouseEvent) => inHand && !isIdle && isFree(inHand, cellOf(event)) && put(inHand, cellOf(event)),
    ];
    cells?.addEventListener("click", drop);
    return () => cells?.removeEventListener("click", drop);
  });
  const button = (token: Token) => {
    const at = (token === inHand && held) || token.at;
    const [[x, y], past] = [centre(grid, at), isHex(grid) ? 0 : (token.size - 1) / 2];
    const type = (event: KeyboardEvent) => {
      let next = stepped(at, event.key);
      if (!next && !["Delete", "Backspace"].includes(event.key)) return;
      event.preventDefault();
      // It hops over walls and other units.
      while (next && groundAt(next) && !isFree(token, next)) next = stepped(next, event.key);
      if (!next || groundAt(next)) put(token, next ?? null);
    };
    return (
      <button
        type="button"
        key={token.key}
        class={`token s${token.side % 8}${token.isPlaced ? "" : " loose"}`}
        style={{ "--x": x + past, "--y": y + past, "--size": isHex(grid) ? 2 * token.size - 1 : token.size }}
        title={token.name}
        data-tag={token.tag}
        aria-label={`${token.name} at column ${at[0]}, row ${at[1]}`}
        aria-describedby="map-help"
        aria-pressed={token === inHand}
        onFocus={() => choose(token.key)}
        onKeyDown={type}
        onPointerDown={({ currentTarget, pointerId }) => {
          choose(token.key);
          currentTarget.setPointerCapture(pointerId);
        }}
        onPointerMove={(event) => {
          const isDragged = event.currentTarget.hasPointerCapture(event.pointerId);
          if (isDragged && isFree(token, cellOf(event))) hold(cellOf(event));
        }}
        onPointerUp={() => (held && !areSame(held, token.at) ? put(token, held) : hold(null))}
        onPointerCancel={() => hold(null)}
      />
    );
  };
  return <>{tokens.map(button)}</>;
}
