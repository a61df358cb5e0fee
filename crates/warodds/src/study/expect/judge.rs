//! Whether one figure is surely within its bounds, or surely not.

use super::result::{Expectation, Verdict};
use crate::odds::figures::{Mean, Odds};
use crate::odds::statistics::{Z, clopper_pearson};
use crate::run::plan::Request;
use crate::scenario::expectations::Expected;
use crate::scenario::wanted::{Band, Wanted};
use crate::study::base::target::Target;

/// How often one look may fail a figure that is just at its bound. A test takes fewer than 15 looks, so it fails such a
/// figure less than once in 50,000 tests.
const FALSE_ALARMS: f64 = 1e-6;
/// The same for a mean, in standard errors.
const SURE: f64 = 4.753;
/// With fewer, a standard error is itself too uncertain.
const FEWEST_RUNS: f64 = 30.0;

pub(super) fn judge(expected: &Expected, target: &Target, odds: &Odds, request: Request) -> Expectation {
    let band = match expected.wanted {
        Wanted::Within(band) => band,
        Wanted::Near(value) => Band::around(value, target.tolerance(value, request)),
        Wanted::Most | Wanted::Least => unreachable!("an expectation has bounds"),
    };
    let value = target.of(odds);
    let verdict = match (value, odds.runs) {
        (Some(value), None) if band.holds(value.mean) => Verdict::Pass,
        (_, None) => Verdict::Fail,
        (None, Some(_)) => Verdict::Unclear,
        (_, Some(runs)) if counted(target, odds, runs) < FEWEST_RUNS => Verdict::Unclear,
        (Some(value), Some(runs)) => match sure_interval(value, target, counted(target, odds, runs)) {
            (low, high) if band.holds(low) && band.holds(high) => Verdict::Pass,
            (low, high) if high < band.low || low > band.high => Verdict::Fail,
            _ => Verdict::Unclear,
        },
    };
    let (name, is_chance) = (target.name.clone(), target.is_chance);
    Expectation { name, expected: expected.written.clone(), value, verdict, wanted: expected.wanted, is_chance }
}

/// The runs that count for a figure.
fn counted(target: &Target, odds: &Odds, runs: u64) -> f64 {
    match odds.conditions.get(&target.name).and_then(|condition| condition.runs) {
        _ if target.is_outcome() => runs as f64,
        Some(met) if target.is_measure() => met as f64,
        _ => runs as f64 * (1.0 - odds.unfinished.p),
    }
}

fn sure_interval(Mean { mean, low, high }: Mean, target: &Target, runs: f64) -> (f64, f64) {
    if target.is_chance {
        return clopper_pearson((mean * runs).round(), runs.round(), FALSE_ALARMS);
    }
    (mean - (mean - low) * SURE / Z, mean + (high - mean) * SURE / Z)
}
