/** A map's text as rows of letters, and where its cells lie. A cell is 1 wide, and places count from 1 as in a scenario. */
import type { Toml } from "../../engine/protocol";
import { items, textOf } from "../../fight/toml";

export type Place = [column: number, row: number];
export type Rows = string[][];

const HEX_STEP = Math.sqrt(0.75);
const SQUARE = "m-.5-.5h1v1h-1z";
const HEXES: Record<string, string> = {
  hex_rows: "m0-.577l.5.288v.578l-.5.288-.5-.288v-.578z",
  hex_columns: "m-.577 0l.288.5h.578l.288-.5-.288-.5h-.578z",
};

export const isHex = (grid: string): boolean => grid in HEXES;
export const areSame = (a?: Place, b?: Place): boolean => a?.[0] === b?.[0] && a?.[1] === b?.[1];
export const letterAt = (rows: Rows, [column, row]: Place): string | undefined => rows[row - 1]?.[column - 1];

export function rowsOf(text: string): Rows {
  return text.split(/[\r\n]/).flatMap((line) => (line.trim() === "" ? [] : [[...line.replace(/\s|\ufe0f/g, "")]]));
}

/** Hexes in rows are written as they lie. */
export function textOfRows(rows: Rows, grid: string): string {
  return rows.map((row, place) => `${grid === "hex_rows" && place % 2 ? " " : ""}${row.join(" ")}\n`).join("");
}

export function resized(rows: Rows, [columns, count]: Place, floor: string): Rows {
  return Array.from({ length: count }, (_, y) => Array.from({ length: columns }, (_, x) => rows[y]?.[x] ?? floor));
}

export function painted(rows: Rows, cells: Place[], letter: string): Rows {
  const next = rows.map((row) => [...row]);
  for (const [column, row] of cells) next[row - 1]?.splice(column - 1, 1, letter);
  return next;
}

export function placeOf(value: Toml | null | undefined): Place | undefined {
  const found = /^\W*(\d+)[\s,;]+(\d+)\W*$/.exec(items(value).map(textOf).join(","));
  return found ? [Number(found[1]), Number(found[2])] : undefined;
}

export function centre(grid: string, [column, row]: Place): [number, number] {
  if (grid === "hex_rows") return [column + (row % 2 ? 0 : 0.5), 1 + (row - 1) * HEX_STEP];
  if (grid === "hex_columns") return [1 + (column - 1) * HEX_STEP, row + (column % 2 ? 0 : 0.5)];
  return [column, row];
}

/** The cell whose centre is nearest to a point. It may be off the map. */
export function cellAt(grid: string, [x, y]: [number, number]): Place {
  const line = (at: number, isSqueezed: boolean) => Math.round(isSqueezed ? 1 + (at - 1) / HEX_STEP : at);
  const [column, row] = [line(x, grid === "hex_columns"), line(y, grid === "hex_rows")];
  const near = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((across): Place => [column + across, row + down]));
  const gap = (cell: Place) => Math.hypot(centre(grid, cell)[0] - x, centre(grid, cell)[1] - y);
  return near.reduce((best, cell) => (gap(cell) < gap(best) ? cell : best));
}

/** The `d` of a path that covers some cells. */
export function outlineOf(grid: string, cells: Place[]): string {
  return cells
    .map(
      (cell) =>
        `M${centre(grid, cell)
          .map((at) => at.toFixed(3))
          .join()}${HEXES[grid] ?? SQUARE}`,
    )
    .join("");
}

const STEPS: Record<string, Place> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Where an arrow key leads, if it is one. */
export function stepped([column, row]: Place, key: string): Place | undefined {
  const step = STEPS[key];
  return step && [column + step[0], row + step[1]];
}
