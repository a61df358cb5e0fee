/** The map of a fight: its size and its grid, the brushes, and the `Board` that they paint. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import "../../../../crates/warodds/src/report/html/board.css";
import "../../styles/map.css";
import type { Board as Setting, Toml } from "../../engine/protocol";
import { edit, faultAt, outline, parsed, sides, update } from "../../fight/current";
import { folded, get, textOf } from "../../fight/toml";
import { FaultNote } from "../../parts/Faults";
import { LinkButton, Select } from "../../parts/inputs";
import { NumberInput } from "../../parts/NumberInput";
import { Board, type Brush } from "./Board";
import { resized, rowsOf, textOfRows, type Place, type Rows } from "./drawing";

const LONGEST_SIDE = 200;
const FIRST_SIZE: Place = [12, 8];

function brushesOf({ legend }: Setting): Brush[] {
  const zones = sides.value.slice(0, 9).map(({ name }, number) => ({
    letter: String(number + 1),
    name: `Start of ${name}`,
    class: `ground zone s${number % 8}`,
    isSolid: false,
  }));
  const tiles = legend.map(({ letter, name, colour, solid }) => ({
    letter: letter.replace("\ufe0f", ""),
    name,
    class: `ground ${colour}`,
    isSolid: solid,
  }));
  // Of two with one letter, the later counts, and a tile comes before a zone.
  const isKept = ({ letter }: Brush, place: number) =>
    letter !== "" && tiles.findLastIndex((it) => it.letter === letter) === place;
  return [...tiles.filter(isKept), ...zones.filter((zone) => !tiles.some(({ letter }) => letter === zone.letter))];
}

/** A map that is only named has the drawing of that name. */
function drawingOf(map: Toml | undefined, { drawing, named }: Setting): string {
  const text = textOf(map ?? drawing);
  return named.findLast(([name]) => folded(name) === folded(text.trim()))?.[1] ?? text;
}

/** The maps that the rules have by name. To paint on one makes a copy of it. */
function NamedMaps({ map, names }: { map: string; names: string[] }): JSX.Element {
  const name = names.find((it) => folded(it) === folded(map.trim()));
  return (
    <Select
      label="Map"
      value={name ?? (map.trim() === "" ? "" : "your own")}
      options={[["", "no map"], ...names]}
      onChange={(next) => update(["params", "map"], () => (next === "" ? null : next))}
    />
  );
}

export function MapCard({ setting }: { setting: Setting }): JSX.Element {
  const [chosen, choose] = useState<string | null>(null);
  const [params, brushes] = [get(parsed.value?.document, "params"), brushesOf(setting)];
  const [grid, floor] = [
    folded(textOf(get(params, "grid") ?? setting.grid)),
    setting.legend.find((it) => !it.solid)?.letter ?? ".",
  ];
  const rows = rowsOf(drawingOf(get(params, "map"), setting));
  const names = setting.named.map(([name]) => name);
  const named = names.length > 0 && <NamedMaps map={textOf(get(params, "map") ?? setting.drawing)} names={names} />;
  const size: Place = [rows[0]?.length ?? 0, rows.length];
  // Each change is made to the map as those before it leave it.
  const redraw = (change: (rows: Rows) => Rows) =>
    edit((document) => {
      const now = rowsOf(drawingOf(get(get(document, "params"), "map"), setting));
      return [{ path: ["params", "map"], value: textOfRows(change(now), grid) }];
    });
  if (rows.length === 0)
    return (
      <div class="bar wrap">
        {named}
        <LinkButton onClick={() => void redraw(() => resized([], FIRST_SIZE, floor))}>+ Draw a map</LinkButton>
      </div>
    );
  const grids = outline.value?.rules.params.find(({ key }) => key === "grid")?.type;
  const length = (label: string, axis: number) => (
    <span class="stepper">
      <span aria-hidden="true">{label}</span>
      <NumberInput
        label={`${label} of the map`}
        value={String(size[axis])}
        least={1}
        most={LONGEST_SIDE}
        isNeeded

        onChange={(text) => {
          const lines = Math.min(LONGEST_SIDE, Math.floor(Number(text)));
          if (lines > 0) void redraw((now) => resized(now, axis ? [size[0], lines] : [lines, size[1]], floor));
        }}
      />
    </span>
  );
  const tool = (letter: string | null, content: JSX.Element | string) => (
    <button type="button" key={letter} aria-pressed={letter === chosen} onClick={() => choose(letter)}>
      {content}
    </button>
  );
  const brush = brushes.find(({ letter }) => letter === chosen);
  return (
    <>
      <div class="bar wrap brushes" role="group" aria-label="Brush">
        {tool(null, "Move units")}
        {brushes.map((it) =>
          tool(
            it.letter,
            <>
              <span class={`sample ${it.class}`} aria-hidden="true">
                {it.letter}
              </span>
              {it.name}
            </>,
          ),
        )}
      </div>
      <Board rows={rows} grid={grid} brushes={brushes} brush={brush} starts={setting.starts} redraw={redraw} />
      <FaultNote fault={faultAt(["params", "map"])} />
      <p class="note" id="map-help">
        {brush
          ? "Click or drag to paint. On the board, arrow keys move, Space paints, and so does any tile's letter."
          : "Drag a unit, or click it and then a cell. Arrow keys move it too, and Delete sends it back to its side's start."}
      </p>
      <div class="bar wrap">
        {named}
        {length("Columns", 0)}
        {length("Rows", 1)}
        {grids?.kind === "enum" && (
          <Select
            label="Grid"
            value={grid}
            options={grids.options}
            onChange={(next) => update(["params", "grid"], () => next)}
          />
        )}
      </div>
    </>
  );
}
