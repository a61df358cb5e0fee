//! Sides, groups and the questions asked of them.
//!
//! With S sides, group `s` is side `s`, group `S + s` is its foes and group `2S` is everybody. These hold active
//! units only. The `2S + 1` groups after them are the same with every unit, active or not. Last come the
//! subsets that lowering finds, such as the foes in the front rank. They too hold active units only.

use std::ops::Range;
use std::sync::Arc;

use super::bounds::Bounds;
use super::family::Entries;
use super::members::Members;
use super::op::Ask;
use super::vacancies::Vacancies;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Roster {
    /// The units of each side. They follow on from each other.
    pub sides: Vec<Range<usize>>,
    subsets: Vec<Subset>,
    pub vacancies: Option<Arc<Vacancies>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Subset {
    /// From its first unit to its last.
    span: Range<usize>,
    len: usize,
    /// A bit for each unit of the roster.
    words: Vec<u64>,
}

impl Roster {
    pub fn new(sides: Vec<Range<usize>>, vacancies: Option<Arc<Vacancies>>) -> Self {
        Self { sides, subsets: Vec::new(), vacancies }
    }

    pub fn units(&self) -> usize {
        self.sides.last().map_or(0, |side| side.end)
    }

    /// The words of the bit set of active units.
    pub fn words(&self) -> usize {
        self.units().div_ceil(64)
    }

    pub fn everybody(&self) -> i64 {
        2 * self.sides.len() as i64
    }

    pub fn first_roster(&self) -> i64 {
        self.everybody() + 1
    }

    /// The group of all units, active or not.
    pub fn whole_roster(&self) -> i64 {
        self.first_roster() + self.everybody()
    }

    /// Those that the rules can name.
    pub fn groups(&self) -> Bounds {
        Bounds::new(0, 2 * self.first_roster() - 1)
    }

    pub fn groups_and_subsets(&self) -> Bounds {
        Bounds::new(0, self.groups().high + self.subsets.len() as i64)
    }

    /// The groups that hold units which are not active too.
    pub fn rosters(&self) -> Bounds {
        Bounds::new(self.first_roster(), self.groups().high)
    }

    /// Gives groups with these members, and consecutive numbers. Each has its units as runs, in order.
    pub fn add_subsets(&mut self, members: &[Vec<Bounds>]) -> Bounds {
        let subset = |runs: &Vec<Bounds>| {
            let mut words = vec![0; self.words()];
            for unit in runs.iter().flat_map(|run| run.as_indexes()) {
                words[unit / 64] |= 1 << (unit % 64);
            }
            let span =
                runs.first().zip(runs.last()).map_or(0..0, |(first, last)| first.low as usize..last.high as usize + 1);
            Subset { span, len: words.iter().map(|word: &u64| word.count_ones() as usize).sum(), words }
        };
        let subsets: Vec<Subset> = members.iter().map(subset).collect();
        let place = self.subsets.windows(subsets.len()).position(|others| others == subsets).unwrap_or_else(|| {
            self.subsets.extend(subsets);
            self.subsets.len() - members.len()
        });
        let first = self.groups().high + 1 + place as i64;
        Bounds::new(first, first + members.len() as i64 - 1)
    }

    #[inline]
    fn subset(&self, group: i64) -> Option<&Subset> {
        self.subsets.get(usize::try_from(group - self.groups().high - 1).ok()?)
    }

    /// These cover every unit that can be in the group.
    #[inline]
    pub fn spans(&self, group: i64) -> [Range<usize>; 2] {
        if let Some(subset) = self.subset(group) {
            return [subset.span.clone(), 0..0];
        }
        let group = (if group < self.first_roster() { group } else { group - self.first_roster() }) as usize;
        match (self.sides.get(group), self.sides.get(group.wrapping_sub(self.sides.len()))) {
            (Some(side), _) => [side.clone(), 0..0],
            (_, Some(side)) => [0..side.start, side.end..self.units()],
            _ => [0..self.units(), 0..0],
        }
    }

    pub fn members(&self, group: i64) -> Vec<usize> {
        let is_in =
            |unit: &usize| self.subset(group).is_none_or(|subset| subset.words[unit / 64] >> (unit % 64) & 1 == 1);
        self.spans(group).into_iter().flatten().filter(is_in).collect()
    }

    /// A table or an array that follows from which rows have a unit.
    pub fn by_member(&self, mut entries: impl FnMut(&[bool]) -> Vec<i64>) -> Entries {
        match &self.vacancies {
            Some(vacancies) => Entries::of_members(vacancies.members().map(entries).collect()),
            None => entries(&vec![true; self.units()]).into(),
        }
    }

    fn has_vacancies_in(&self, group: i64) -> bool {
        let has_any =
            |all: &Arc<Vacancies>| self.spans(group).into_iter().flatten().any(|row| !all.is_filled(None, row));
        self.vacancies.as_ref().is_some_and(has_any)
    }

    pub fn largest(&self, groups: Bounds) -> usize {
        let size = |group| {
            self.subset(group).map_or_else(|| self.spans(group).iter().map(Range::len).sum(), |subset| subset.len)
        };
        (groups.low..=groups.high).map(size).max().unwrap_or(0)
    }

    pub fn bounds(&self, ask: Ask, groups: Bounds) -> Bounds {
        let whole = groups.single().filter(|&group| self.rosters().contains(group) && !self.has_vacancies_in(group));
        match (ask, whole) {
            (Ask::Count, Some(_)) => Bounds::exactly(self.largest(groups) as i64),
            (Ask::Count, None) => Bounds::new(0, self.largest(groups) as i64),
            (Ask::Any | Ask::Has, _) => Bounds::new(0, (self.largest(groups) > 0).into()),
            (Ask::After, _) => self.extent(groups).hull(Bounds::exactly(-1)),
            (Ask::First(unit) | Ask::Last(unit) | Ask::Next(unit) | Ask::Nth(unit), _) => {
                self.extent(groups).hull(Bounds::exactly(unit.into()))
            }
        }
    }

    /// The first and the last unit that any of the groups can hold.
    pub fn extent(&self, groups: Bounds) -> Bounds {
        let spans = (groups.low..=groups.high).flat_map(|group| self.spans(group)).filter(|span| !span.is_empty());
        Bounds::of(spans.flat_map(|span| [span.start as i64, span.end as i64 - 1])).unwrap_or(Bounds::exactly(0))
    }

    /// Who is in a group, given the bits of the active units and then any of the filled rows.
    #[inline]
    pub fn present<'a>(&'a self, group: i64, active: &'a [i64]) -> Members<'a> {
        let (span, gap) = match self.spans(group) {
            [span, other] | [other, span] if other.is_empty() => (span, 0..0),
            [before, after] => (before.start..after.end, before.end..after.start),
        };
        let subset = self.subset(group).map(|subset| &subset.words[..]);
        let active = match self.rosters().contains(group) {
            true => self.vacancies.as_ref().map(|_| &active[self.words()..]),
            false => Some(active),
        };
        Members { span, gap, subset, active }
    }
}
