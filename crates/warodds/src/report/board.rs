//! What the boards of a terminal and of a page share: which part of the map to show, and what each token is called.

use std::collections::HashSet;

use unicode_width::UnicodeWidthChar;

use crate::replay::board::{Map, Moment, Place};
use crate::replay::story::{Replay, UnitStory};

/// The cells that are kept round what happens, where a map is cropped.
const MARGIN: usize = 2;

/// A rectangle of the map, with its corners.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Window {
    pub first: Place,
    pub last: Place,
}

impl Window {
    /// The whole map, unless it has more than `most` columns or rows. Then it is the part round the `spaces`.
    pub fn of(map: &Map, most: usize, spaces: impl Iterator<Item = (Place, usize)>) -> Self {
        let whole = Self { first: [1, 1], last: [map.columns, map.rows] };
        let round = |(at, size): (Place, usize)| Self {
            first: at.map(|place| place.saturating_sub(size - 1 + MARGIN).max(1)),
            last: [0, 1].map(|axis| whole.last[axis].min(at[axis] + size - 1 + MARGIN)),
        };
        let join = |a: Self, b: Self| Self {
            first: [0, 1].map(|axis| a.first[axis].min(b.first[axis])),
            last: [0, 1].map(|axis| a.last[axis].max(b.last[axis])),
        };
        spaces.map(round).reduce(join).filter(|_| whole.longest_side() > most).unwrap_or(whole)
    }

    pub fn lines(self, axis: usize) -> std::ops::RangeInclusive<usize> {
        self.first[axis]..=self.last[axis]
    }

    pub fn longest_side(self) -> usize {
        self.lines(0).count().max(self.lines(1).count())
    }

    /// Row by row.
    pub fn cells(self) -> impl Iterator<Item = Place> {
        self.lines(1).flat_map(move |row| self.lines(0).map(move |column| [column, row]))
    }
}

impl Map {
    /// By row and then by column, as in `cells`.
    pub(super) fn cells_at(&self, moment: Moment) -> Vec<Vec<usize>> {
        let mut cells = self.cells.clone();
        for change in self.changes.iter().take_while(|change| (change.round, change.line) <= moment) {
            cells[change.at[1] - 1][change.at[0] - 1] = change.tile;
        }
        cells
    }
}

impl UnitStory {
    /// Its cell and its size, if it is on the map.
    pub(super) fn space_at(&self, moment: Moment) -> Option<(Place, usize)> {
        let last = self.moves[..self.moves.partition_point(|it| (it.round, it.line) <= moment)].last()?;
        Some((last.at?, last.size))
    }

    pub(super) fn health_at(&self, moment: Moment) -> i64 {
        self.wounds[self.wounds.partition_point(|&(changed, _)| changed <= moment).saturating_sub(1)].1
    }
}

impl Replay {
    pub(super) fn tags(&self) -> Vec<String> {
        tags(self.units.iter().map(|unit| (&*unit.name, &*unit.id)))
    }
}

/// Two characters for each name and id, such as `Kn` or `O2`. They differ, in any letter case, while such pairs last.
pub(crate) fn tags<'a>(units: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<String> {
    let mut taken = HashSet::new();
    let tag = |(name, id): (&str, &str)| {
        let own = Vec::from_iter(name.chars().filter(|c| c.is_alphanumeric() && c.width() == Some(1)));
        let first = own.first().map_or('U', char::to_ascii_uppercase);
        let initials =
            name.split_whitespace().skip(1).filter_map(|word| word.chars().next()).filter(|c| own.contains(c));
        // Namesakes go by their numbers.
        let letters = initials.chain(own.iter().skip(1).copied()).filter(|_| id == name);
        let mut seconds = letters.chain('1'..='9').chain('a'..='z');
        let second = seconds.find(|second| taken.insert([first, second.to_ascii_lowercase()]));
        format!("{first}{}", second.unwrap_or('+'))
    };
    units.map(tag).collect()
}
