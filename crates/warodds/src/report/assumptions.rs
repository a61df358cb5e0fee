//! What reports say of the assumptions behind some odds.

use super::numbers::Digits;
use crate::odds::figures::{Alternative, Measure, Odds, Probability};
use crate::study::base::vary::assignments;

/// Besides the first side's wins.
const MOST_COLUMNS: usize = 4;

/// A chance in the headline of some odds.
#[derive(Clone, Copy)]
pub(super) enum Chance<'a> {
    Win(&'a str),
    Measure(&'a str),
}

impl<'a> Chance<'a> {
    pub fn name(self) -> &'a str {
        let (Self::Win(name) | Self::Measure(name)) = self;
        name
    }

    pub fn of(self, odds: &Odds) -> Option<Probability> {
        match self {
            Self::Win(side) => odds.wins.get(side).copied(),
            Self::Measure(name) if let Some(Some(Measure::Chance(chance))) = odds.measures.get(name) => Some(*chance),
            Self::Measure(_) => None,
        }
    }
}

/// The alternatives have few runs, so they are given in whole points.
pub(super) fn roughly(p: f64) -> String {
    Digits::WHOLE.percent(p)
}

impl Odds {
    /// As in `5% to 40%`, if the assumptions move it.
    pub(super) fn range_of(&self, chance: Chance) -> Option<String> {
        chance.of(self)?;
        let all = [self].into_iter().chain(self.assumptions.iter().map(|other| &other.odds));
        let (low, high) = super::numbers::extent(all.filter_map(|odds| Some(chance.of(odds)?.p)));
        (high - low >= 0.01).then(|| format!("{} to {}", roughly(low), roughly(high)))
    }

    /// The first side's wins, each other's if there are more than two, and the measures that are chances.
    pub(super) fn headline_chances(&self) -> Vec<Chance<'_>> {
        let sides = self.wins.keys().take(if self.wins.len() == 2 { 1 } else { MOST_COLUMNS });
        let measures = self.measures.keys().map(|name| Chance::Measure(name)).filter(|it| it.of(self).is_some());
        sides.map(|side| Chance::Win(side)).chain(measures).take(1 + MOST_COLUMNS).collect()
    }

    /// What the figures of the alternatives are good to.
    pub(super) fn note_on_assumptions(&self) -> Option<String> {
        let fewest = self.assumptions.iter().filter_map(|other| other.odds.runs).min();
        let margin = |runs: u64| format!(" Each is good to ±{:.0}.", (98.0 / (runs as f64).sqrt()).ceil());
        let how = "To settle one, set it as a param.";
        let note = format!(
            "A range is over the rules' assumptions, changed one at a time.{} {how}",
            fewest.map_or(String::new(), margin)
        );
        (!self.assumptions.is_empty()).then_some(note)
    }
}

impl Alternative {
    pub(super) fn setting(&self) -> String {
        assignments(&self.set).join(", ")
    }

    pub(super) fn cell(&self, chance: Chance) -> String {
        chance.of(&self.odds).map_or("–".into(), |chance| roughly(chance.p))
    }
}
