//! Candidates that differ only in a count make a line. The points of it that were tried tell which others are worth trying.

use std::ops::Range;

use indexmap::IndexMap;

use super::breeder::Place;
use super::rank::{Rank, plausible};
use super::result::Trial;
use super::search::Search;

/// This many lines are tried at both ends from the start, to see which way each figure moves.
const SCOUTED: usize = 12;
/// A figure has a trend once it has clearly moved one way this often, and 20 times as often as the other way.
const CLEAR_STEPS: usize = 6;
/// Fights that the first side wins or loses at least this often, both of them, go the same way.
const ONE_SIDED: f64 = 0.9;

pub(super) struct Lines {
    lines: Vec<Vec<Place>>,
    /// The axis of the count, and what each of its values adds to a point's change.
    count: Option<(usize, Vec<f64>)>,
}

impl Lines {
    pub fn new(search: &Search, candidates: Vec<Place>) -> Self {
        let (grid, base) = (search.grid, search.base);
        let is_rising = |values: &[String]| {
            values.iter().map(|value| value.parse::<i64>().ok()).is_sorted_by(|a, b| a.is_some() && a < b)
        };
        let count = grid.axes.iter().rposition(|axis| axis.is_count() && is_rising(&axis.values));
        let mut lines = IndexMap::<Place, Vec<Place>>::new();
        for place in candidates {
            let others = (0..place.len()).filter(|&axis| Some(axis) != count).map(|axis| place[axis]);
            lines.entry(others.collect()).or_default().push(place);
        }
        let changes = |axis: usize| {
            let changed =
                grid.axes[axis].values.iter().map(|value| base.with(&[format!("{}={value}", grid.axes[axis].path)]));
            changed.map(|changed| changed.map_or(0.0, |changed| grid.distance(base, &changed))).collect()
        };
        Self { lines: lines.into_values().collect(), count: count.map(|axis| (axis, changes(axis))) }
    }

    fn change(&self, place: &Place) -> f64 {
        self.count.as_ref().map_or(0.0, |(axis, changes)| changes[place[*axis]])
    }

    /// The point of each line that changes the scenario least, and the ends of a few lines.
    pub fn starters(&self) -> Vec<Place> {
        let mut starters = Vec::new();
        for (number, line) in self.lines.iter().enumerate() {
            starters.extend(line.iter().min_by(|a, b| self.change(a).total_cmp(&self.change(b))).cloned());
            if number.is_multiple_of(self.lines.len().div_ceil(SCOUTED)) {
                starters.extend([line[0].clone(), line[line.len() - 1].clone()]);
            }
        }
        starters.sort();
        starters.dedup();
        starters
    }

    /// One point from each stretch of untried ones that could beat `bar`: the end of its line, or else its middle.
    pub fn worth_trying(&self, search: &Search, bar: Option<Rank>) -> Vec<Place> {
        let trends: Vec<Option<bool>> = (0..search.goals.len()).map(|goal| self.rises(search, goal)).collect();
        let mut next = Vec::new();
        for line in &self.lines {
            let mut start = 0;
            for run in line.chunk_by(|a, b| search.tried.contains_key(a) == search.tried.contains_key(b)) {
                let gap = start..start + run.len();
                start = gap.end;
                if search.tried.contains_key(&run[0])
                    || bar.is_some_and(|bar| self.hope(search, line, &gap, &trends) >= bar)
                {
                    continue;
                }
                next.push(match gap {
                    Range { start: 0, .. } => run[0].clone(),
                    Range { end, .. } if end == line.len() => run[run.len() - 1].clone(),
                    _ => run[run.len() / 2].clone(),
                });
            }
        }
        next
    }

    /// Whether a goal's figure rises with the count, if it has a trend.
    fn rises(&self, search: &Search, goal: usize) -> Option<bool> {
        let (mut ups, mut downs) = (0, 0);
        for line in &self.lines {
            let trials = line.iter().filter_map(|place| search.trial(place));
            let ranges: Vec<_> = trials.map(|trial| plausible(&search.goals[goal], trial.figures[goal])).collect();
            ups += ranges.windows(2).filter(|pair| pair[0].1 < pair[1].0).count();
            downs += ranges.windows(2).filter(|pair| pair[0].0 > pair[1].1).count();
        }
        (ups.max(downs) >= CLEAR_STEPS.max(20 * ups.min(downs))).then_some(ups > downs)
    }

    /// The best that a point in `gap` could rank, going by the tried ones on either side.
    fn hope(&self, search: &Search, line: &[Place], gap: &Range<usize>, trends: &[Option<bool>]) -> Rank {
        let beside = [gap.start.wrapping_sub(1), gap.end].map(|place| line.get(place));
        let [before, after] = beside.map(|place| search.trial(place?));
        let wins = |trial: &Trial| trial.figures[search.goals.len()].map_or(0.5, |wins| wins.mean);
        let is_steady = before
            .zip(after)
            .is_some_and(|(a, b)| wins(a).min(wins(b)) >= ONE_SIDED || wins(a).max(wins(b)) <= 1.0 - ONE_SIDED);
        let ranges = search.goals.iter().enumerate().map(|(number, goal)| {
            let [first, last] =
                [before, after].map(|trial| plausible(goal, trial.and_then(|trial| trial.figures[number])));
            // A measure can peak where the fight turns, as its length does.
            match trends[number] {
                _ if before.is_some()
                    && after.is_some()
                    && (is_steady || goal.figure.is_side() || trends[number].is_some()) =>
                {
                    (first.0.min(last.0), first.1.max(last.1))
                }
                Some(true) => (first.0, last.1),
                Some(false) => (last.0, first.1),
                None => plausible(goal, None),
            }
        });
        let rest =
            beside.into_iter().flatten().find_map(|place| Some(search.trial(place)?.change - self.change(place)));
        let least = line[gap.clone()].iter().map(|place| self.change(place)).fold(f64::INFINITY, f64::min);
        Rank::hope(search.goals, ranges, rest.unwrap_or(0.0) + least)
    }
}
