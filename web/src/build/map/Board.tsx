/** The cells of a map, which are painted by pointer or by keys, with the `Tokens` on them. */
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";

import type { Board as Setting } from "../../engine/protocol";
import { areSame, cellAt, centre, letterAt, outlineOf, painted, stepped, type Place, type Rows } from "./drawing";
import { Tokens } from "./Tokens";

export interface Brush {
  letter: string;
  name: string;
  class: string;
  isSolid: boolean;
}

interface Props {
  rows: Rows;
  grid: string;
  brushes: Brush[];
  /** Without one, the pointer moves units. */
  brush?: Brush;
  starts: Setting["starts"];
  redraw: (change: (rows: Rows) => Rows) => Promise<void>;
}

/** From the board's edge to the centre of its first cell. */
const MARGIN = 0.6;
const MOST_LETTERED = 2500;

export function Board({ rows, grid, brushes, brush, starts, redraw }: Props): JSX.Element {
  const svg = useRef<SVGSVGElement>(null);
  const [[stroke, setStroke], [cursor, setCursor]] = [useState<Place[]>([]), useState<Place>([1, 1])];
  const last = useRef<[number, number] | null>(null);
  const shown = brush ? painted(rows, stroke, brush.letter) : rows;
  const cells = shown.flatMap((row, y) => row.map((_, x): Place => [x + 1, y + 1]));
  const extent = (axis: 0 | 1) =>
    cells.reduce((most, cell) => Math.max(most, centre(grid, cell)[axis]), 1) - 1 + 2 * MARGIN;
  const [width, height, origin] = [extent(0), extent(1), 1 - MARGIN];
  const brushAt = (cell: Place) => brushes.find(({ letter }) => letter === letterAt(shown, cell));
  const pointOf = ({ clientX, clientY }: MouseEvent): [number, number] => {
    const box = svg.current?.getBoundingClientRect() ?? new DOMRect();
    return [origin + ((clientX - box.x) / box.width) * width, origin + ((clientY - box.y) / box.height) * height];
  };
  // A quick pointer skips cells, so those on the way from its last place are painted too.
  const drag = (event: PointerEvent) => {
    if (!last.current) return;
    const [[x, y], [toX, toY]] = [last.current, (last.current = pointOf(event))];
    const count = Math.ceil(2 * Math.hypot(toX - x, toY - y)) + 1;
    const along = (_: unknown, step: number) =>
      cellAt(grid, [toX + ((x - toX) * step) / count, toY + ((y - toY) * step) / count]);
    const added = Array.from({ length: count }, along).filter((cell) => letterAt(rows, cell) !== undefined);
    setStroke((old) => [...old, ...added.filter((cell) => !areSame(cell, old.at(-1)))]);
  };
  const press = (event: PointerEvent) => {
    if (!brush || event.button !== 0) return;
    svg.current?.setPointerCapture(event.pointerId);
    last.current = pointOf(event);
    drag(event);
  };
  const lift = (event: PointerEvent) => {
    if (!brush || !last.current) return;
    const done = [...stroke, cellAt(grid, pointOf(event))].filter((cell) => letterAt(rows, cell) !== undefined);
    last.current = null;
    setCursor(done.at(-1) ?? cursor);
    void redraw((now) => painted(now, done, brush.letter)).then(() => setStroke((old) => old.slice(stroke.length)));
  };
  const cancel = () => {
    last.current = null;
    setStroke([]);
  };
  const type = (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const next = stepped(cursor, event.key);
    const typed = [" ", "Enter"].includes(event.key) ? brush : brushes.find(({ letter }) => letter === event.key);
    if (next && letterAt(rows, next) !== undefined) setCursor(next);
    if (typed && letterAt(rows, cursor) !== undefined) void redraw((now) => painted(now, [cursor], typed.letter));
    if (next ?? typed) event.preventDefault();
  };
  const ground = (it: Brush, place: number) => {
    const own = cells.filter((cell) => letterAt(shown, cell) === it.letter);
    const lettered = place > 0 && cells.length <= MOST_LETTERED ? own.map((cell) => centre(grid, cell)) : [];
    return (
      <g class={it.class} key={it.letter}>
        <path d={outlineOf(grid, own)} />
        {lettered.map(([x, y]) => (
          <text key={`${x} ${y}`} transform={`translate(${x} ${y}) scale(.05)`}>
            {it.letter}
          </text>
        ))}
      </g>
    );
  };
  return (
    <div class="easel">
      <div
        class={brush ? "canvas painting" : "canvas"}
        style={{ "--across": width, "--down": height, "--origin": origin }}
      >
        <svg
          ref={svg}
          viewBox={`${origin} ${origin} ${width} ${height}`}
          role="application"
          aria-label="The map"
          aria-describedby="map-help"
          tabindex={0}
          onPointerDown={press}
          onPointerMove={drag}
          onPointerUp={lift}
          onPointerCancel={cancel}
          onKeyDown={type}
        >
          {brushes.map(ground)}
          <path class="cursor" d={outlineOf(grid, [cursor])} />
        </svg>
        <Tokens
          grid={grid}
          starts={starts}
          board={svg}
          isIdle={brush !== undefined}
          cellOf={(event) => cellAt(grid, pointOf(event))}
          groundAt={brushAt}
        />
      </div>
      <p class="unseen" aria-live="polite">
        {brushAt(cursor)?.name} at column {cursor[0]}, row {cursor[1]}
      </p>
    </div>
  );
}
