//! The oracle's paths, added up in the terms that the engines answer in.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use warodds_lang::diagnostic::Diagnostic;

use super::oracle::{Failure, Line, Measured, Outcome, Path};
use crate::program::op::RATIO_SCALE;
use crate::program::{Ending, Figures, Frame, Scale, real};

/// The figures of a fight in the order of [`Figures`], and then whether each unit survives.
pub type Row = Vec<i64>;

pub type End = Result<Row, Failure>;

#[derive(Default)]
pub struct Odds {
    pub ends: FxHashMap<End, f64>,
    pub stories: FxHashSet<(End, Vec<Line>)>,
    /// For each place in a row, the chance that a fight finishes with each value there.
    pub columns: Vec<BTreeMap<i64, f64>>,
    /// The steps of the longest path.
    pub steps: u64,
}

impl Odds {
    pub fn new(paths: &[Path], frame: &Frame) -> Self {
        let mut odds = Self::default();
        for path in paths {
            let end = path.end.as_ref().map(|outcome| row_of_outcome(outcome, frame)).map_err(Failure::clone);
            if let Ok(row) = &end {
                odds.columns.resize(row.len(), BTreeMap::new());
                for (column, &value) in odds.columns.iter_mut().zip(row) {
                    *column.entry(value).or_default() += path.chance;
                }
            }
            *odds.ends.entry(end.clone()).or_default() += path.chance;
            odds.stories.insert((end, path.log.clone()));
            odds.steps = odds.steps.max(path.steps);
        }
        odds
    }

    pub fn failures(&self) -> Vec<&Failure> {
        self.ends.keys().filter_map(|end| end.as_ref().err()).collect()
    }

    /// The failure that an engine's error stands for. There must be one.
    pub fn failure_like(&self, error: &Diagnostic) -> &Failure {
        let fits = |failure: &&Failure| failure.span == error.span && error.message.contains(&failure.words);
        let closest = self.failures().into_iter().filter(fits).max_by_key(|failure| failure.words.len());
        closest.unwrap_or_else(|| panic!("{error:?} is none of the oracle's failures: {:?}", self.failures()))
    }
}

fn row_of_outcome(outcome: &Outcome, frame: &Frame) -> Row {
    let mut row = vec![outcome.rounds, outcome.winner.unwrap_or(frame.roster.sides.len()) as i64];
    for (measure, &scale) in outcome.measures.iter().zip(&frame.measure_scales) {
        let (measure, scale) = match (*measure, scale) {
            (Measured::Real(value), _) => {
                assert_eq!(scale, Scale::Real);
                row.push(real::word(value));
                continue;
            }
            (Measured::Exact(measure), Scale::Parts(parts)) => (measure, parts),
            // It is 0, since its condition is not met.
            (Measured::Exact(measure), Scale::Real) => (measure, 1),
        };
        let (parts, bottom) = (i128::from(*measure.numer()) * i128::from(scale), i128::from(*measure.denom()));
        assert!(parts % bottom == 0 || scale == RATIO_SCALE, "{measure} is measured in parts of 1/{scale}");
        row.push((2 * parts + bottom).div_euclid(2 * bottom) as i64);
    }
    row.extend(outcome.health.iter().chain(&outcome.tallies));
    row.extend(outcome.survives.iter().map(|&survives| i64::from(survives)));
    row
}

pub fn row_of_ending(ending: Ending) -> Row {
    let Figures { sides, measures, units, tallies } = Figures::of(ending.program);
    let mut row = vec![ending.rounds(), ending.winner().unwrap_or(sides) as i64];
    row.extend((0..measures).map(|measure| ending.measure(measure)));
    row.extend((0..units).map(|unit| ending.health(unit)));
    for tally in 0..tallies {
        row.extend((0..units).map(|unit| ending.tally(tally, unit)));
    }
    row.extend((0..units).map(|unit| i64::from(ending.health(unit) > 0 || ending.is_out(unit))));
    row
}

/// `None` is a run that was cut off.
pub type Fought = Result<Option<Row>, Diagnostic>;
