//! Who wins, and how often.
//!
//! This file chooses between [`exact`] and [`sampled`] odds, with an [`effort`] if no method is named. Either engine's
//! [`findings`] become the same [`figures`], and a sample's [`estimates`] have intervals from [`statistics`], which are wider for [`rare`] events.
//! [`histograms`] finds the figures that a caller wants drawn, a [`verdict`] puts them in a word, and an [`estimator`] follows a fight that is being edited.

pub(crate) mod effort;
mod estimates;
pub(crate) mod estimator;
pub(crate) mod exact;
pub(crate) mod figures;
mod findings;
mod histograms;
pub(crate) mod rare;
pub(crate) mod sampled;
pub(crate) mod statistics;
pub(crate) mod verdict;

use warodds_engine::Purpose;
use warodds_engine::sample::side_by_side;

use crate::common::error::{ErrorKind, Result};
use crate::run::best::{self, Best};
use crate::run::plan::{Plan, Request};
use crate::scenario::Scenario;
use crate::scenario::fight::Fight;
use effort::{Course, Effort, affordable_runs};
use figures::Odds;
use sampled::{Listener, Onlookers, Size};

pub(crate) fn odds(scenario: &Scenario, plan: &Plan, listener: Option<&Listener>) -> Result<Odds> {
    let unused_inputs = || scenario.unused_inputs(plan.best_in(scenario));
    let work_out = || match plan.request {
        Request::Auto if !plan.best_in(scenario).is_empty() => {
            with_best_play(&plan.fight(scenario)?, 1, plan, listener)
        }
        _ => odds_with(scenario, Effort::SINGLE, plan),
    };
    let (odds, unused) = side_by_side(plan.threads, work_out, unused_inputs);
    let mut odds = odds?;
    odds.warnings.splice(..0, unused.unwrap_or_else(unused_inputs));
    Ok(odds)
}

pub(crate) fn odds_with(scenario: &Scenario, effort: Effort, plan: &Plan) -> Result<Odds> {
    if let Some(odds) = in_family(scenario, effort, plan) {
        return odds;
    }
    let fight = plan.fight(scenario)?;
    let size = match plan.request {
        Request::Runs(runs) => Size::Runs(runs),
        Request::Within(margin) => Size::Within(margin),
        Request::Exact => return solve(&fight, plan),
        Request::Auto if fight.best.is_empty() => return with_default_play(&fight, effort, plan),
        Request::Auto => return with_best_play(&fight, effort.points, plan, None),
    };
    sampled::sample(&fight, &fight.draft.program(Purpose::Sample), Best::find(scenario, plan)?.as_ref(), size, plan)
}

/// Samples with the program of the point's family. `None` if it has none, or is better off with its own.
fn in_family(scenario: &Scenario, effort: Effort, plan: &Plan) -> Option<Result<Odds>> {
    let (matchup, program) = plan.shared_fight(scenario)?;
    let (size, forecast) = effort.in_family(&program, plan.request)?;
    let is_worth_it = |runs| effort::is_worth_sharing(&program, forecast.as_ref(), runs, plan);
    let onlookers = Onlookers { listener: None, allows: Some(&is_worth_it) };
    match sampled::sample_before((&matchup, &program, None), size, plan, onlookers) {
        // Only a fight's own program has the words for its errors.
        Err(error) if error.kind() != ErrorKind::Interrupted => None,
        odds => odds.transpose(),
    }
}

/// Solves if that is quick, and otherwise samples.
fn with_default_play(fight: &Fight, effort: Effort, plan: &Plan) -> Result<Odds> {
    let program = fight.draft.program(Purpose::Sample);
    let Course { attempt, sample } = effort.course(fight, &program);
    solve_within(fight, attempt, plan)?.map_or_else(|| sampled::sample(fight, &program, None, sample, plan), Ok)
}

/// Solves if that is quick, and otherwise searches in as many fights as can be afforded.
fn with_best_play(fight: &Fight, points: usize, plan: &Plan, listener: Option<&Listener>) -> Result<Odds> {
    /// A first estimate is of so many fights, with so many playouts for each choice.
    const HASTY: (u64, u32) = (30, 20);
    if fight.has_secrets() {
        return solve(fight, plan);
    }
    let program = fight.draft.program(Purpose::Sample);
    if let Some(listener) = listener {
        let plan = &Plan { think: Some(HASTY.1), cluster: None, ..plan.clone() };
        let best = Best::with_ban(fight.scenario, None, plan)?;
        listener(&sampled::sample(fight, &program, Some(&best), Size::Runs(HASTY.0), plan)?);
    }
    if let Some(odds) = solve_unless_sampled(fight, plan)? {
        return Ok(odds);
    }
    let plan = &Plan { think: plan.think.or(Some(best::USUAL_THINK)), ..plan.clone() };
    let best = Best::with_ban(fight.scenario, None, plan)?;
    let size = Size::Runs(affordable_runs(&program, &best, points));
    let odds =
        sampled::sample_before((fight, &program, Some(&best)), size, plan, Onlookers { listener, allows: None })?;
    Ok(odds.expect("nobody can refuse its runs"))
}

/// The exact odds, if the plan asks for them, or names no method and they are quick.
pub(crate) fn solve_unless_sampled(fight: &Fight, plan: &Plan) -> Result<Option<Odds>> {
    let attempt = match plan.request {
        Request::Exact => return solve(fight, plan).map(Some),
        Request::Runs(_) | Request::Within(_) => None,
        Request::Auto if fight.has_secrets() => return solve(fight, plan).map(Some),
        Request::Auto if fight.best.is_empty() => {
            Effort::in_study(1).course(fight, &fight.draft.program(Purpose::Sample)).attempt
        }
        Request::Auto => plan.think.is_none().then(|| best::attempt(fight)).flatten(),
    };
    solve_within(fight, attempt, plan)
}

fn solve_within(fight: &Fight, work: Option<u64>, plan: &Plan) -> Result<Option<Odds>> {
    match work.map(|work| exact::solve(fight, Some(work), plan)) {
        Some(Err(error)) if error.kind() == ErrorKind::TooLarge => Ok(None),
        solved => solved.transpose(),
    }
}

/// What a table remembers of a fight can multiply its states, and must not cost a fight its exact odds.
fn solve(fight: &Fight, plan: &Plan) -> Result<Odds> {
    const LONGEST_WITH_TABLES: u64 = 2_000_000_000;
    // The rules' own measures mostly remember all that their verdict needs.
    let has_signs = fight.is_judged && !fight.scenario.is_judged && fight.scenario.items_measured.is_none();
    let has_cells = has_signs || fight.tables.iter().flat_map(|table| &table.cells).any(|(_, place)| place.is_some());
    match exact::solve(fight, has_cells.then_some(LONGEST_WITH_TABLES), plan) {
        Err(error) if error.kind() == ErrorKind::TooLarge && has_cells => {
            let mut odds = exact::solve(
                &fight.scenario.fight_with(plan.max_steps, false, plan.best_in(fight.scenario))?,
                None,
                plan,
            )?;
            let what = if fight.is_judged { "verdict and any tables" } else { "tables" };
            odds.warnings.push(format!("the {what} are left out, since they are too large to solve exactly"));
            Ok(odds)
        }
        solved => solved,
    }
}
