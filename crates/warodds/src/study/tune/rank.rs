//! Which of two points suits the goals better.

use super::goal::{Goal, GoalKind, TIE};
use crate::odds::figures::Mean;

/// How many of its 95% margins a sampled figure may be out by. That is 3.4 standard errors.
const DOUBT: f64 = 1.75;

/// The lower is the better. Each field decides only among equals in those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    /// The worst distance from the values that reach a goal.
    breach: i128,
    /// A point that may have kept within a bound only by luck comes after those that surely did.
    is_unclear: bool,
    /// The figure to make least, or minus the one to make most.
    objective: i128,
    /// The worst distance from a goal of one value.
    miss: i128,
    change: i128,
    /// The worst distance from the middle of a range.
    offset: i128,
}

impl Rank {
    /// `values` has one for each goal, and `change` is how far the point is from the scenario.
    pub fn new(goals: &[Goal], values: &[Option<Mean>], change: f64) -> Self {
        let ticks = |amount: f64| (amount / TIE).round() as i128;
        let has_bounds = goals.iter().any(|goal| goal.kind != GoalKind::Near);
        let mut rank = Self { change: ticks(change), ..Self::default() };
        for (goal, value) in goals.iter().zip(values) {
            let Some(value) = *value else { return Self { breach: i128::MAX, ..rank } };
            let (band, offset) = (goal.band(), ticks(goal.scaled(value.mean - goal.target)));
            if has_bounds && !band.holds(value.mean) {
                rank.breach = rank.breach.max(ticks(goal.scaled(value.mean - band.nearest(value.mean))).max(1));
            }
            rank.is_unclear |= goal.is_unclear(value);
            match goal.kind {
                GoalKind::Near => rank.miss = rank.miss.max(offset),
                // A word's band can be too narrow to be sure of anywhere, and its middle is then the safest.
                GoalKind::Within if goal.words.is_some() && goal.is_unclear(value) => rank.miss = rank.miss.max(offset),
                GoalKind::Within if goal.ideal().is_finite() => rank.offset = rank.offset.max(offset),
                GoalKind::Within => {}
                GoalKind::Max => rank.objective = -ticks(value.mean),
                GoalKind::Min => rank.objective = ticks(value.mean),
            }
        }
        rank
    }

    /// Whether it surely meets goals that are all bounds, so that no other point could do better.
    pub fn leaves_nothing_to_gain(self, goals: &[Goal]) -> bool {
        self.breach == 0 && !self.is_unclear && goals.iter().all(|goal| goal.kind == GoalKind::Within)
    }

    /// What it would be if more runs bore its figures out.
    pub fn if_clear(self) -> Self {
        Self { is_unclear: false, ..self }
    }

    /// The best that a point could rank whose figures lie within these ranges.
    pub fn hope(goals: &[Goal], ranges: impl Iterator<Item = (f64, f64)>, change: f64) -> Self {
        let best = goals.iter().zip(ranges).map(|(goal, (low, high))| {
            let mean = goal.ideal().clamp(low, high);
            Some(Mean { mean, low: mean, high: mean })
        });
        Self::new(goals, &best.collect::<Vec<_>>(), change)
    }
}

/// The lowest and the highest that a goal's figure could be. One that no run counted for could be anything.
pub(super) fn plausible(goal: &Goal, value: Option<Mean>) -> (f64, f64) {
    let (least, most) = if goal.figure.is_chance { (0.0, 1.0) } else { (-1e20, 1e20) };
    let Some(Mean { mean, low, high }) = value else { return (least, most) };
    (
        (mean - DOUBT * (mean - low).max(0.0)).clamp(least, most),
        (mean + DOUBT * (high - mean).max(0.0)).clamp(least, most),
    )
}
