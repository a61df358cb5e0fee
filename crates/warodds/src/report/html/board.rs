//! A map in a page: its ground, and on that a fight's tokens and areas, or where units fall.
//!
//! A cell is [`CELL`] wide. What changes in a fight says in which frames it is seen, and `player.js` follows that.

use std::collections::BTreeMap;
use std::fmt::Write;

use maud::{Markup, html};

use warodds_lang::order::Order;

use super::colours::series;
use super::{short, summarised, table_view};
use crate::common::text::counted;
use crate::replay::board::{Falls, Map, Moment, Place, TileChange};
use crate::replay::story::{Replay, UnitStory};
use crate::report::board::Window;
use crate::report::numbers::significant;

const CELL: f64 = 20.0;
/// In cells. A larger map is cropped to where something happens.
const LONGEST_WHOLE: usize = 24;
/// With more cells in view, each is too small for its outline and its letter.
const MOST_DETAILED: usize = 2500;
const MOST_TOKENS: usize = 400;
/// Of marks, or of tiles that change.
const MOST_CELLS_OVERLAID: usize = 10_000;
const MOST_HEAT_MAPS: usize = 6;

/// A part of a map, as it is drawn.
struct View<'a> {
    map: &'a Map,
    window: Window,
}

impl<'a> View<'a> {
    fn new(map: &'a Map, spaces: impl Iterator<Item = (Place, usize)>) -> Self {
        Self { map, window: Window::of(map, LONGEST_WHOLE, spaces) }
    }

    fn centre(&self, (at, size): (Place, usize)) -> [i64; 2] {
        let past = if self.map.is_hex() { 0.0 } else { (size - 1) as f64 / 2.0 };
        self.map.centre(at).map(|place| ((place + past) * CELL).round() as i64)
    }

    /// The `d` of a path that covers some cells.
    fn outline(&self, cells: impl IntoIterator<Item = Place>) -> String {
        let shape = match self.map.grid.as_str() {
            "hex_rows" => "m0-11.6l10 5.8v11.6l-10 5.8-10-5.8v-11.6z",
            "hex_columns" => "m-11.6 0l5.8 10h11.6l5.8-10-5.8-10h-11.6z",
            _ => "m-10-10h20v20h-20z",
        };
        cells.into_iter().fold(String::new(), |mut path, cell| {
            let [x, y] = self.map.centre(cell).map(|place| (place * CELL * 10.0).round() / 10.0);
            _ = write!(path, "M{x} {y}{shape}");
            path
        })
    }

    fn tiles(&self, tile: usize, cells: &[Place], is_lettered: bool) -> Markup {
        let tile = &self.map.tiles[tile];
        html! { g class={ "ground " (tile.colour) } {
            path d=(self.outline(cells.iter().copied())) { title { (short(&tile.name)) } }
            @for &cell in cells.iter().filter(|_| is_lettered) {
                @let [x, y] = self.centre((cell, 1));
                text x=(x) y=(y) { (tile.sign()) }
            }
        } }
    }

    /// The ground as the fight starts, with `above` on it.
    fn svg(&self, label: &str, above: Markup) -> Markup {
        let mut by_tile = BTreeMap::<usize, Vec<Place>>::new();
        for cell @ [column, row] in self.window.cells() {
            by_tile.entry(self.map.cells[row - 1][column - 1]).or_default().push(cell);
        }
        let commonest = by_tile.iter().max_by_key(|(_, cells)| cells.len()).map_or(0, |(&tile, _)| tile);
        let is_detailed = self.window.cells().count() <= MOST_DETAILED;
        let centres = || self.window.cells().map(|cell| self.centre((cell, 1)));
        let [left, top] = [0, 1].map(|axis| centres().map(|centre| centre[axis]).min().unwrap_or(0) - 12);
        let [right, bottom] = [0, 1].map(|axis| centres().map(|centre| centre[axis]).max().unwrap_or(0) + 12);
        // Numbers grow with the map, so that they can be read at any size, and then only some fit.
        let font = 7.max((right - left).max(bottom - top) / 36);
        let every = (2 * font as usize).div_ceil(CELL as usize);
        let [width, height] = [right - left + 2 * font, bottom - top + 3 * font / 2];
        let view = format!("{} {} {width} {height}", left - 2 * font, top - 3 * font / 2);
        let size = format!("max-width:min({}px,{}vh)", 5 * width / 2, 62 * width / height);
        html! { svg.board viewBox=(view) style=(size) role="img" aria-label=(label) {
            g.lines font-size=(font) {
                @for column in self.window.lines(0).step_by(every) { text x=(self.centre(([column, 1], 1))[0]) y=(top - 2 * font / 3) { (column) } }
                @for row in self.window.lines(1).step_by(every) { text x=(left - font) y=(self.centre(([1, row], 1))[1]) { (row) } }
            }
            @if !is_detailed {
                g class={ "ground " (self.map.tiles[commonest].colour) } { path d=(format!("M{left} {top}H{right}V{bottom}H{left}z")) {} }
            }
            @for (&tile, cells) in by_tile.iter().filter(|&(&tile, _)| is_detailed || tile != commonest) {
                (self.tiles(tile, cells, is_detailed && tile != commonest))
            }
            (above)
        } }
    }

    fn key(&self) -> Markup {
        html! { ul.key.tiles-key { @for tile in self.map.tiles_in_use().into_iter().map(|tile| &self.map.tiles[tile]) {
            li { span class={ "swatch ground " (tile.colour) } { (tile.sign()) } (short(&tile.name)) }
        } } }
    }
}

/// A replay's board, at the last of the `frames`.
pub(super) fn board(replay: &Replay, map: &Map, frames: &[Moment], tags: &[String]) -> Markup {
    let moves = replay.units.iter().flat_map(|unit| &unit.moves).filter_map(|it| Some((it.at?, it.size)));
    let marked = replay.log.iter().flat_map(|line| &line.cells).map(|&cell| (cell, 1));
    let (view, sides) = (View::new(map, moves.chain(marked)), replay.side_numbers());
    let units = Vec::from_iter(replay.units.iter().enumerate().filter(|(_, unit)| !unit.moves.is_empty()));
    let above = html! {
        (changed_tiles(&view, frames))
        (marks(&view, replay, frames))
        @for &(place, unit) in units.iter().take(MOST_TOKENS) { (token(&view, unit, &tags[place], sides[place], frames)) }
    };
    html! { figure.field {
        (view.svg("The board", above))
        (view.key())
        @if units.len() > MOST_TOKENS { (summarised(&format!("the board leaves out {}.", counted(units.len() - MOST_TOKENS, "unit")))) }
    } }
}

fn changed_tiles(view: &View, frames: &[Moment]) -> Markup {
    let frame_of = |it: &TileChange| frames.partition_point(|&frame| frame < (it.round, it.line)).min(frames.len() - 1);
    // A later change is drawn over an earlier.
    let changes = &view.map.changes[..view.map.changes.len().min(MOST_CELLS_OVERLAID)];
    html! { @for alike in changes.chunk_by(|a, b| (frame_of(a), a.tile) == (frame_of(b), b.tile)) {
        g data-from=(frame_of(&alike[0])) { (view.tiles(alike[0].tile, &Vec::from_iter(alike.iter().map(|it| it.at)), true)) }
    } }
}

/// The cells of a frame's line: a path if a unit then stands at their end, an arrow if they are two, and otherwise an area.
fn marks(view: &View, replay: &Replay, frames: &[Moment]) -> Markup {
    let lines = frames.windows(2).zip(1..).filter(|(pair, _)| pair[1].1 == pair[0].1 + 1);
    let lines = lines.map(|(pair, frame)| (frame, pair, &replay.log[pair[0].1].cells)).filter(|it| !it.2.is_empty());
    let mut room = MOST_CELLS_OVERLAID;
    let mark = |(frame, pair, cells): (usize, &[Moment], &Vec<Place>)| {
        room = room.checked_sub(cells.len())?;
        let mut spaces = replay.units.iter().filter_map(|unit| unit.space_at(pair[0]).zip(unit.space_at(pair[1])));
        let walked = spaces.find(|(before, after)| before.0 != after.0 && Some(&after.0) == cells.last());
        let through = |start: Option<Place>, size: usize| {
            let points = start.iter().chain(cells).map(|&cell| view.centre((cell, size)));
            Vec::from_iter(points.map(|[x, y]| format!("{x},{y}"))).join(" ")
        };
        Some(html! { g.marked.unseen[frame + 1 < frames.len()] data-from=(frame) data-to=(frame) {
            @if let Some(((start, size), _)) = walked { polyline.way points=(through(Some(start), size)) {} }
            @else if let [_, target] = cells[..] { path d=(view.outline([target])) {} polyline points=(through(None, 1)) {} }
            @else { path d=(view.outline(cells.iter().copied())) {} }
        } })
    };
    html! { @for mark in lines.map_while(mark) { (mark) } }
}

/// `data-states` has its frame, its place, its scale and its share of health, each time that any of those changes. Off the map, its scale is 0.
fn token(view: &View, unit: &UnitStory, tag: &str, side: usize, frames: &[Moment]) -> Markup {
    let peak = unit.wounds.iter().map(|&(_, health)| health).max().unwrap_or(0).max(1) as f64;
    let state = |&moment: &Moment| {
        let space = unit.space_at(moment);
        let ([x, y], size) = space.map_or(([0, 0], 0), |space| (view.centre(space), space.1 as i64));
        let scale = if view.map.is_hex() { (2 * size - 1).max(0) } else { size };
        [x, y, scale, (100.0 * unit.health_at(moment) as f64 / peak).ceil() as i64]
    };
    let mut states = Vec::from_iter(frames.iter().map(state).enumerate());
    states.dedup_by_key(|&mut (_, state)| state);
    let listed = states.iter().map(|(frame, [x, y, scale, health])| format!("{frame} {x} {y} {scale} {health}"));
    let [x, y, scale, health] = states[states.len() - 1].1;
    let style = format!("transform:translate({x}px,{y}px) scale({scale});--health:{health}");
    html! { g class={ "token " (series(side)) @if health == 0 { " fallen" } } style=(style) data-states=(Vec::from_iter(listed).join(",")) {
        title { (short(&unit.id)) }
        circle.body r="8.4" {}
        circle.health r="8.4" pathLength="100" {}
        text { (tag) }
        path d="M-4-4l8 8m0-8l-8 8" {}
    } }
}

/// A heat map for each side that has losses.
pub(super) fn falls(falls: &Falls) -> Markup {
    let counts = || falls.sides.iter().flat_map(|(_, cells)| cells);
    let view = View::new(&falls.map, counts().map(|(&cell, _)| (cell, 1)));
    let sides = falls.sides.iter().enumerate().filter(|(_, (_, cells))| !cells.is_empty());
    let rate = |count: u64| significant(count as f64 / falls.runs as f64, 2);
    let heat = |cells: &BTreeMap<Place, u64>| {
        let most = cells.values().copied().max().unwrap_or(1) as f64;
        html! { @for (&cell, &count) in cells {
            path.heat d=(view.outline([cell])) fill-opacity=(format!("{:.2}", 0.08 + 0.92 * (count as f64 / most).sqrt())) {
                title { "[" (cell[0]) ", " (cell[1]) "]: " (rate(count)) " a fight" }
            }
        } }
    };
    let mut rows = Vec::from_iter(falls.sides.iter().flat_map(|(side, cells)| cells.iter().map(move |it| (side, it))));
    rows.order_by_key(|&(_, (_, count))| std::cmp::Reverse(count));
    let rows = rows
        .into_iter()
        .map(|(side, ([column, row], &count))| vec![side.clone(), format!("[{column}, {row}]"), rate(count)]);
    html! { section #falls {
        h2 { "Where units fall" }
        div.cards { @for (number, (side, cells)) in sides.take(MOST_HEAT_MAPS) { figure class=(series(number)) {
            @let ([column, row], &most) = cells.iter().max_by_key(|&(_, count)| count).expect("it has losses");
            figcaption { span.swatch {} b { (short(side)) } " " span.quiet { (rate(cells.values().sum())) " a fight, and most at [" (column) ", " (row) "]: " (rate(most)) } }
            (view.svg(&format!("Where the units of {} fall", short(side)), heat(cells)))
        } } }
        (view.key())
        p.quiet { "The stronger a cell's colour, the more fall there. From " (counted(falls.runs, "fight")) "." }
        (table_view(&["Side", "Cell", "Falls a fight"], rows))
    } }
}
