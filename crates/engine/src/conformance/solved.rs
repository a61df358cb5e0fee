//! Holds the solver to the oracle, with each of its reductions on and off.

use std::collections::BTreeMap;

use super::odds::Odds;
use crate::program::Frame;
use crate::solve::{Abort, Budget, Reductions, Solution, solve};
use crate::{Draft, Purpose};

const TOLERANCE: f64 = 1e-11;

pub fn check(draft: &Draft, odds: &Odds) {
    let program = draft.program(Purpose::Solve);
    for reductions in every_setting() {
        match solve(&program, reductions, &mut Budget::new(1 << 30, u64::MAX, &|_| true)) {
            Ok(solution) => compare(&solution, &program.frame, odds, reductions),
            Err(Abort::Failed(error)) => _ = odds.failure_like(&error),
            Err(Abort::TooLarge) if is_huge(draft) => {}
            Err(abort) => panic!("{abort:?} with {reductions:?}"),
        }
    }
}

/// Handlers that raise their own event, with every depth filled in, can pass the solver's limit on the size of code.
pub fn is_huge(draft: &Draft) -> bool {
    crate::program::code::size_filled_in(&draft.functions) > 40_000
}

pub fn every_setting() -> [Reductions; 9] {
    let all = Reductions::default();
    let none = Reductions {
        clear_dead: false,
        roll_late: false,
        forget_dead_units: false,
        summarise_calls: false,
        rounds_apart: false,
        tallies_apart: false,
        free_from: usize::MAX,
    };
    [
        all,
        none,
        Reductions { clear_dead: false, ..all },
        Reductions { roll_late: false, ..all },
        Reductions { forget_dead_units: false, ..all },
        Reductions { summarise_calls: false, ..all },
        Reductions { rounds_apart: false, ..all },
        Reductions { tallies_apart: false, ..all },
        Reductions { free_from: 0, ..all },
    ]
}

/// The chances of a figure's values, in the fights that meet a condition.
fn column_given(odds: &Odds, figure: usize, condition: usize) -> BTreeMap<i64, f64> {
    let mut column = BTreeMap::new();
    for (end, chance) in &odds.ends {
        if let Some(row) = end.as_ref().ok().filter(|row| row[condition] == 1) {
            *column.entry(row[figure]).or_default() += chance;
        }
    }
    column
}

fn compare(solution: &Solution, frame: &Frame, odds: &Odds, reductions: Reductions) {
    assert!(odds.failures().is_empty(), "{reductions:?} misses {:?}", odds.failures());
    assert!((solution.finished - 1.0).abs() < TOLERANCE, "{reductions:?} finishes {}", solution.finished);
    let (figures, survivals) = odds.columns.split_at(solution.weights.len());
    for (figure, (weights, expected)) in solution.weights.iter().zip(figures).enumerate() {
        let given = frame.condition_of(figure).map(|condition| column_given(odds, figure, condition));
        let expected = given.as_ref().unwrap_or(expected);
        let scale = frame.scale_of(figure);
        let mean: f64 = expected.iter().map(|(&value, chance)| scale.amount(value) * chance).sum();
        let largest = expected.keys().map(|&value| scale.amount(value).abs()).fold(1.0, f64::max);
        let is_tally = figure >= solution.figures.tally(0, 0);
        let same_histogram = weights.histogram.iter().map(|(value, _)| value).eq(expected.keys())
            && weights.histogram.iter().all(|(value, chance)| (chance - expected[value]).abs() < TOLERANCE);
        assert!(
            (weights.sum - mean).abs() <= TOLERANCE * largest && (is_tally || same_histogram),
            "figure {figure} is {weights:?} and not {expected:?}, with {reductions:?}"
        );
    }
    assert_eq!(solution.survives.len(), survivals.len());
    for (unit, (survives, expected)) in solution.survives.iter().zip(survivals).enumerate() {
        let expected = expected.get(&1).unwrap_or(&0.0);
        assert!((survives - expected).abs() < TOLERANCE, "unit {unit}: {survives} for {expected}, {reductions:?}");
    }
}
