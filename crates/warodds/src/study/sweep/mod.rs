//! The odds over a grid of values.
//!
//! Every point of the grid is asked for its full odds, and the [`result`] keeps all the odds.

pub(crate) mod result;

use crate::common::error::{Error, Result};
use crate::odds::figures::Measure;
use crate::run::about::About;
use crate::run::plan::{Plan, Request};
use crate::run::result::Play;
use crate::run::worker::{Known, known};
use crate::scenario::{MOST_UNITS, Scenario};
use crate::study::base::point::FullOdds;
use crate::study::base::target::Target;
use crate::study::base::vary::{Grid, assignments};
use crate::study::base::{Study, futility, unless_all_failed};
use result::{Point, Sweep};

pub(super) const QUESTIONS: &[Known] = &[known::<FullOdds>()];

const MOST_POINTS: usize = 100_000;
/// Every point keeps the figures of every unit.
const MOST_UNITS_IN_ALL: usize = 2_000_000;
const FEWER_POINTS: &str = "take larger steps, as in 10..100:10, or let `tune` search the space";

pub(crate) fn sweep(scenario: &Scenario, varied: &[impl AsRef<str>], plan: &Plan) -> Result<Sweep> {
    // What a verdict remembers of a fight could make it too large to solve.
    let scenario = &if plan.request == Request::Exact { scenario.clone() } else { scenario.judged() };
    let (study, grid) = (Study::new(plan), Grid::new(scenario, varied)?);
    study.refuse_if_too_large(grid.size(), MOST_POINTS as u128, "points", FEWER_POINTS)?;
    if has_too_many_units(scenario, &grid) {
        let error = Error::input("this study has more than 2,000,000 units over all its points, which is the limit");
        return Err(error.hint(FEWER_POINTS.to_owned()));
    }
    let unused = futility::check(scenario, &grid, &[], plan.best_in(scenario))?;
    let count = grid.size() as usize;
    let settings: Vec<_> = (0..count).map(|point| grid.assignments(&grid.point(point))).collect();
    let results = study.ask(scenario, &FullOdds { points: count }, &settings);
    unless_all_failed(&results)?;
    let points = results.into_iter().enumerate().filter_map(|(number, result)| {
        let (places, result) =
            (grid.point(number), result?.and_then(|odds| Ok(odds.of(&scenario.with(&settings[number])?, plan))));
        Some(Point {
            set: grid.settings(&places),
            places,
            error: result.as_ref().err().map(Error::summary),
            odds: result.ok(),
        })
    });
    let points: Vec<Point> = points.collect();
    let failures: Vec<_> = points
        .iter()
        .filter_map(|point| Some(format!("{}: {}", assignments(&point.set).join(", "), point.error.as_ref()?)))
        .collect();
    let all_odds = || points.iter().filter_map(|point| point.odds.as_ref());
    let is_yes_no = |(name, _): &(String, _)| {
        all_odds().any(|odds| matches!(odds.measures.get(name), Some(Some(Measure::Chance(_)))))
    };
    let is_sampled = !failures.is_empty() || all_odds().any(|odds| odds.runs.is_some());
    let inputs: Vec<_> = varied.iter().map(|vary| ("vary", vary.as_ref())).collect();
    let mut targets = Target::all(scenario, &scenario.measures.iter().map(is_yes_no).collect::<Vec<_>>());
    targets.push(Target::unfinished());
    let play = Play::of_all(all_odds().filter_map(|odds| odds.play.as_ref()));
    Ok(Sweep {
        seed: plan.seed,
        partial: study.is_partial(),
        warnings: study.warnings(
            [unused, futility::plain_warnings(all_odds().filter_map(|odds| odds.about.scenario.as_ref()))].concat(),
            play.as_ref(),
            &failures,
            all_odds().filter(|odds| odds.cut_off.p > 0.0).count(),
        ),
        targets,
        axes: grid.axes.into_iter().map(|axis| (axis.path, axis.values)).collect(),
        about: About::new(scenario, "sweep", &inputs, is_sampled.then_some(plan.seed), plan).with(play).into(),
        points,
    })
}

/// Goes through the values of just the axes that vary a count. A point that cannot be fought keeps no units.
fn has_too_many_units(scenario: &Scenario, grid: &Grid) -> bool {
    let counts = Grid { axes: grid.axes.iter().filter(|axis| axis.is_count()).cloned().collect() };
    let (repeats, mut total) = ((grid.size() / counts.size()) as usize, 0);
    (0..counts.size() as usize).any(|point| {
        let changed = scenario.with(&counts.assignments(&counts.point(point)));
        let units = changed.map_or(0, |changed| changed.entries().map(|entry| entry.count).sum());
        total += if units > MOST_UNITS { 0 } else { units * repeats };
        total > MOST_UNITS_IN_ALL
    })
}
