//! What reports say about the fights that do not finish.

use rustc_hash::FxHashMap;

use super::numbers::{Digits, NEGLIGIBLE};
use crate::common::text::{counted, grouped};
use crate::odds::figures::Odds;
use crate::study::advise::result::Advice;
use crate::study::base::target::Target;
use crate::study::matrix::result::Matrix;
use crate::study::sweep::result::Sweep;
use crate::study::tune::goal::Goal;
use crate::study::tune::result::Tuning;

/// Follows the title of figures that leave unfinished fights out, if there are any.
pub(super) fn scope(any_unfinished: bool) -> &'static str {
    if any_unfinished { ", in the fights that finish" } else { "" }
}

/// What becomes of the unfinished fights of some odds. One that was cut off might still have ended.
pub(super) fn fate<'a>(all: impl Iterator<Item = &'a Odds> + Clone) -> &'static str {
    let any_cut_off = all.clone().any(|odds| odds.cut_off.p > NEGLIGIBLE);
    let any_endless = all.clone().any(|odds| odds.unfinished.p - odds.cut_off.p > NEGLIGIBLE);
    match (any_cut_off, any_endless) {
        (true, true) => "never end or were cut off",
        (true, false) => "were cut off before they finished",
        (false, _) => "never end",
    }
}

impl Odds {
    pub(super) fn any_unfinished(&self) -> bool {
        self.unfinished.p > NEGLIGIBLE
    }

    pub(super) fn scope(&self) -> &'static str {
        scope(self.any_unfinished())
    }
}

impl Tuning {
    pub(super) fn scope(&self, goal: &Goal) -> &'static str {
        scope(!goal.figure.is_outcome() && self.best.odds.any_unfinished())
    }
}

impl Advice {
    pub(super) fn unfinished_note(&self) -> Option<String> {
        (!self.target.is_outcome() && self.most_unfinished > NEGLIGIBLE).then(|| {
            let most = Digits::for_runs(self.runs).percent(self.most_unfinished);
            format!("Up to {most} of fights do not finish. These figures cover only the fights that finish.")
        })
    }
}

impl Sweep {
    fn unfinished_points(&self) -> impl Iterator<Item = &Odds> + Clone {
        self.points.iter().filter_map(|point| point.odds.as_ref()).filter(|odds| odds.any_unfinished())
    }

    pub(super) fn scope(&self, target: &Target) -> &'static str {
        scope(!target.is_outcome() && self.unfinished_points().next().is_some())
    }

    pub(super) fn unfinished_note(&self) -> Option<String> {
        let points = self.unfinished_points();
        let most = points.clone().map(|odds| odds.unfinished.p).reduce(f64::max)?;
        Some(format!(
            "At {} of {}, up to {} of fights {}. Measures and rounds cover only the fights that finish.",
            grouped(points.clone().count()),
            counted(self.points.len(), "point"),
            Digits::for_runs(self.runs()).percent(most),
            fate(points)
        ))
    }
}

/// The share of a matrix's fights that do not finish, for units by their ranks from 0.
pub(super) struct Stalls {
    /// By the two ranks, over both sides of the table. Pairs whose fights all finish are left out.
    pairs: FxHashMap<[usize; 2], f64>,
    /// For each unit, how many it meets.
    opponents: Vec<usize>,
}

impl Stalls {
    pub fn of(matrix: &Matrix) -> Self {
        let ranks: FxHashMap<&str, usize> = matrix.ranking.iter().map(|unit| unit.name.as_str()).zip(0..).collect();
        let mut pairs = FxHashMap::default();
        for played in matrix.matches.iter().filter(|played| played.unfinished.p > NEGLIGIBLE) {
            let (first, second) = (ranks[played.first.as_str()], ranks[played.second.as_str()]);
            for pair in [[first, second], [second, first]] {
                *pairs.entry(pair).or_default() += played.unfinished.p / 2.0;
            }
        }
        Self { pairs, opponents: matrix.ranking.iter().map(|unit| unit.against.iter().flatten().count()).collect() }
    }

    pub fn any(&self) -> bool {
        !self.pairs.is_empty()
    }

    pub fn between(&self, unit: usize, other: usize) -> Option<f64> {
        self.pairs.get(&[unit, other]).copied()
    }

    pub fn overall(&self, unit: usize) -> Option<f64> {
        let sum = (0..self.opponents.len()).filter_map(|other| self.between(unit, other)).reduce(|a, b| a + b)?;
        Some(sum / self.opponents[unit] as f64)
    }
}

impl Matrix {
    pub(super) fn unfinished_note(&self) -> Option<String> {
        let shares = self.matches.iter().map(|played| played.unfinished.p).filter(|&share| share > NEGLIGIBLE);
        let most = shares.clone().reduce(f64::max)?;
        Some(format!(
            "In {} of {}, up to {} of fights do not finish. They count as draws.",
            grouped(shares.count()),
            counted(self.matches.len(), "pairing"),
            Digits::ROUGH.percent(most)
        ))
    }
}
