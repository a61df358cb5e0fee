//! The board of a replay, for a terminal.
//!
//! A cell is three columns wide, and a hex four. The first side's tokens are in capitals, so that sides differ without colour.

use super::*;
use crate::replay::board::{Map, Moment, Place};
use crate::replay::story::Replay;
use crate::report::board::Window;

/// In cells. Units that are farther apart than this are listed with their places.
const LONGEST_SIDE: usize = 40;
const LONGEST_KEY_LINE: usize = 100;

pub struct Board<'a> {
    replay: &'a Replay,
    map: &'a Map,
    /// For each unit, styled.
    tags: Vec<String>,
}

impl<'a> Board<'a> {
    pub fn of(replay: &'a Replay) -> Option<Self> {
        let tag = |(tag, side): (String, usize)| {
            let tag = if side % 2 == 0 { tag.to_ascii_uppercase() } else { tag.to_ascii_lowercase() };
            styled(&tag, side_style(side).bold())
        };
        let map = replay.map.as_ref()?;
        Some(Self { replay, map, tags: replay.tags().into_iter().zip(replay.side_numbers()).map(tag).collect() })
    }

    /// What each token and each letter stands for.
    pub fn key(&self) -> String {
        let names = self.replay.short_names(LONGEST_NAME);
        let mut units = self.replay.units.iter().zip(&self.tags);
        let sides = self.replay.units.chunk_by(|a, b| a.side == b.side).map(|side| {
            let members = units.by_ref().take(side.len());
            let items = members.map(|(unit, tag)| format!("{tag} {}", visible(&names.unit(&unit.id, &unit.name))));
            wrapped([format!("{}:", visible(&shortened(&side[0].side, LONGEST_NAME)))].into_iter().chain(items))
        });
        let sides: String = sides.collect();
        let tiles = self.map.tiles_in_use().into_iter();
        let name = |tile: usize| visible(&shortened(&self.map.tiles[tile].name, LONGEST_NAME)).into_owned();
        sides + &wrapped(tiles.map(|tile| format!("{} {}", self.ground(tile).trim_start(), name(tile))))
    }

    pub fn at(&self, moment: Moment) -> String {
        let units = self.replay.units.iter().zip(&self.tags).filter(|(unit, _)| unit.health_at(moment) > 0);
        let tokens = Vec::from_iter(units.filter_map(|(unit, tag)| Some((unit.space_at(moment)?, tag))));
        let window = Window::of(self.map, LONGEST_SIDE, tokens.iter().map(|&(space, _)| space));
        if window.longest_side() > LONGEST_SIDE {
            return wrapped(tokens.iter().map(|(([column, row], _), tag)| format!("{tag} [{column}, {row}]")));
        }
        let tiles = self.map.cells_at(moment);
        self.drawn(window, |cell @ [column, row]| {
            match tokens.iter().find(|&&(space, _)| self.map.fills(space, cell)) {
                Some((_, tag)) => (*tag).clone(),
                None => self.ground(tiles[row - 1][column - 1]),
            }
        })
    }

    /// `look` gives two columns of text for a cell.
    fn drawn(&self, window: Window, look: impl Fn(Place) -> String) -> String {
        let gap = if self.map.is_hex() { "  " } else { " " };
        let numbers = Vec::from_iter(window.lines(0).map(|column| format!("{:>2}", column % 100)));
        let mut text = format!("      {}\n", styled(&numbers.join(gap), DIM));
        // Where even columns lie lower, a row takes two lines, and each has every other cell.
        let halves: &[_] = if self.map.grid == "hex_columns" { &[Some(1), Some(0)] } else { &[None] };
        for (row, half) in window.lines(1).flat_map(|row| halves.iter().map(move |&half| (row, half))) {
            let cell =
                |column| if half.is_none_or(|half| column % 2 == half) { look([column, row]) } else { "  ".into() };
            let number = if half == Some(0) { "     ".into() } else { styled(&format!("{row:>5}"), DIM) };
            let shift = if self.map.grid == "hex_rows" && row % 2 == 0 { "  " } else { "" };
            let line = format!("{number} {shift}{}", Vec::from_iter(window.lines(0).map(cell)).join(gap));
            text += &format!("{}\n", line.trim_end());
        }
        text
    }

    /// Two columns wide.
    fn ground(&self, tile: usize) -> String {
        let tile = &self.map.tiles[tile];
        let style = match tile.colour.as_str() {
            "grass" | "forest" => AnsiColor::Green.on_default(),
            "water" => AnsiColor::Cyan.on_default(),
            "flame" => AnsiColor::Red.on_default(),
            "ground" => DIM,
            _ => PLAIN,
        };
        let sign = visible(&tile.sign()).into_owned();
        " ".repeat(2_usize.saturating_sub(sign.width())) + &styled(&sign, style)
    }
}

/// Items that are styled already, on as few lines as they need.
fn wrapped(items: impl Iterator<Item = String>) -> String {
    let (mut text, mut width) = (String::new(), 0);
    for item in items {
        let own = anstream::adapter::strip_str(&item).to_string().width() + 2;
        if width > 0 && width + own > LONGEST_KEY_LINE {
            (text, width) = (text + "\n  ", 2);
        }
        (text, width) = (text + "  " + &item, width + own);
    }
    text + "\n"
}
