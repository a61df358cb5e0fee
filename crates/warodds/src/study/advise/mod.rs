//! Ranks every one-step change by its effect.
//!
//! It finds the [`changes`], and then their [effects]. The [`result`] has the largest gain first.

mod changes;
pub(crate) mod result;

use warodds_lang::number;
use warodds_lang::order::Order;

use crate::common::command;
use crate::common::error::{Error, Result};
use crate::odds::figures::{Mean, Method, Probability};
use crate::run::about::About;
use crate::run::plan::Plan;
use crate::scenario::Scenario;
use crate::scenario::edit::Shift;
use crate::study::base::effects::question::Effect;
use crate::study::base::target::Target;
use crate::study::base::vary::to_json;
use crate::study::base::{Study, effects, knobs};
use changes::Candidate;
use result::{Advice, Change};

const MOST_CHANGES: u128 = 20_000;

fn parse_step(text: &str) -> Result<Shift> {
    let amount = number::parse(text).map_err(|why| Error::input(why.describe(text)))?;
    if amount <= 0.into() {
        return Err(Error::input("a step is above 0, as in 1 or 5%"));
    }
    Ok(if text.trim().ends_with('%') { Shift::Share(amount) } else { Shift::By(amount) })
}

/// Unless `is_of_all`, it keeps to the rules' knobs if the fight has any.
pub(crate) fn advise(
    scenario: &Scenario,
    name: &str,
    step: Option<&str>,
    is_of_all: bool,
    plan: &Plan,
) -> Result<Advice> {
    let mut study = Study::new(plan);
    let target = Target::find(name, &Target::all(scenario, &plan.fight(scenario)?.yes_no))?;
    let (shift, knobs) = (step.map(parse_step).transpose()?, if is_of_all { Vec::new() } else { knobs::of(scenario)? });
    let mut candidates =
        if knobs.is_empty() { changes::all(scenario, shift) } else { changes::of_knobs(scenario, &knobs, shift) };
    study.refuse_if_too_large(candidates.len() as u128, MOST_CHANGES, "changes", command::COUNT_ALIKE)?;
    let unused = changes::take_unused(scenario, &mut candidates, plan);
    let settings: Vec<_> = candidates.iter().map(Candidate::settings).collect();
    let (method, (base, effects)) = effects::of(scenario, &settings, &target, &mut study)?;
    let (mut changes, mut failures, mut cut_off) = (Vec::new(), Vec::new(), usize::from(base.any_cut_off));
    let mut most_unfinished = base.unfinished;
    let is_sound = |settings: &[String]| {
        scenario.with(settings).is_ok_and(|changed| changed.meets_requirements() && changed.fight(None).is_ok())
    };
    for ((candidate, settings), effect) in candidates.into_iter().zip(settings).zip(effects) {
        match effect {
            Some(Ok(Effect { size: Mean { mean, low, high }, any_cut_off, is_nil, unfinished, runs, .. })) => {
                cut_off += usize::from(any_cut_off);
                most_unfinished = most_unfinished.max(unfinished);
                changes.push(change(candidate, Probability { p: mean, low, high }, runs, is_nil));
            }
            // A change that the rules refuse outright is no advice, and no fault of the user's.
            Some(Err(_)) if !is_sound(&settings) => {}
            Some(Err(error)) => failures.push(format!("{}={}: {}", candidate.path, candidate.to, error.summary())),
            None => {}
        }
    }
    changes.extend(
        unused.into_iter().map(|candidate| change(candidate, Probability { p: 0.0, low: 0.0, high: 0.0 }, None, true)),
    );
    changes.order_by(|a, b| b.delta.p.total_cmp(&a.delta.p));
    let seed = (method == Method::Sampled).then_some(study.plan.seed);
    let inputs: Vec<_> = [("for", name)].into_iter().chain(step.map(|step| ("step", step))).collect();
    let about = About::new(scenario, "advise", &inputs, seed, plan).with(base.play.clone());
    Ok(Advice {
        is_of_knobs: !knobs.is_empty(),
        name: target.name.clone(),
        method,
        runs: base.runs,
        seed,
        base: base.size,
        changes,
        partial: study.is_partial(),
        warnings: study.warnings(scenario.warnings_for(plan.best_in(scenario)), base.play.as_ref(), &failures, cut_off),
        target,
        most_unfinished,
        condition: base.condition,
        about: if is_of_all { about.with_switch("all") } else { about }.into(),
        play: base.play,
    })
}

fn change(candidate: Candidate, delta: Probability, runs: Option<u64>, is_nil: bool) -> Change {
    Change {
        set: [(candidate.path, to_json(&candidate.to))].into(),
        from: to_json(&candidate.from),
        delta,
        runs,
        is_nil,
    }
}
