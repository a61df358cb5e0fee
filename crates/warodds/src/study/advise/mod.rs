//! Ranks every one-step change by its effect.
//!
//! Each of the [`changes`] is a point of a [`question`]: all are solved if all can be, and sampled otherwise.
//! Where that would take long, they [`race`]. The [`result`] has the largest gain first.

mod changes;
mod question;
mod race;
pub(crate) mod result;

use warodds_engine::Purpose;
use warodds_lang::number;
use warodds_lang::order::Order;

use crate::common::error::{Error, ErrorKind, Result};
use crate::odds::effort::{ALLOWED, affordable_runs, fights_in};
use crate::odds::figures::{Mean, Method, Probability};
use crate::run::about::About;
use crate::run::best::{self, Best};
use crate::run::plan::{Plan, Request};
use crate::run::question::Question;
use crate::run::worker::{Known, known};
use crate::scenario::Scenario;
use crate::scenario::edit::Shift;
use crate::study::base::target::Target;
use crate::study::base::vary::to_json;
use crate::study::base::{Study, knobs};
use changes::Candidate;
use question::{Effect, Effects, Paired, Solved};
use result::{Advice, Change};

pub(super) const QUESTIONS: &[Known] = &[known::<Solved>(), known::<Paired>()];

const MOST_CHANGES: u128 = 20_000;
/// The value of each unchanged run is kept, to pair with the changed ones.
const MOST_RUNS: u64 = 50_000_000;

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
    study.refuse_if_too_large(
        candidates.len() as u128,
        MOST_CHANGES,
        "changes",
        "give units that are alike one name and a `count`",
    )?;
    let unused = changes::take_unused(scenario, &mut candidates, plan);
    let settings: Vec<_> = candidates.iter().map(Candidate::settings).collect();
    let solved = match solved_effects(scenario, &settings, &target, &study) {
        Err(error) if error.kind() == ErrorKind::TooLarge && plan.request != Request::Exact => None,
        solved => solved?,
    };
    let method = if solved.is_some() { Method::Exact } else { Method::Sampled };
    let (base, effects) = solved.map_or_else(|| sampled_effects(scenario, &settings, &target, &mut study), Ok)?;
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

/// `None` if the options ask for sampling.
fn solved_effects(
    scenario: &Scenario,
    changed: &[Vec<String>],
    target: &Target,
    study: &Study,
) -> Result<Option<Effects>> {
    let share = match study.plan.request {
        Request::Exact => None,
        Request::Auto if study.plan.think.is_some() => return Ok(None),
        Request::Auto if !study.plan.best_in(scenario).is_empty() => Some(best::ATTEMPT),
        Request::Auto => Some(2 * ALLOWED / changed.len().max(8) as u64),
        Request::Runs(_) | Request::Within(_) => return Ok(None),
    };
    let base = Solved { target: target.clone(), work: share }.answer(scenario, &Vec::new(), &study.plan)?;
    let effect = |changed: Effect| {
        let (new, old) = (changed.size, base.size);
        let (low, high) = (new.low - old.high, new.high - old.low);
        // Within the error bound, it does nothing.
        let mean = if low <= 0.0 && high >= 0.0 { 0.0 } else { new.mean - old.mean };
        Effect::exact(Mean { mean, low, high }, changed.unfinished)
    };
    let solved = study.ask(scenario, &Solved { target: target.clone(), work: share.map(|share| 8 * share) }, changed);
    let effects: Vec<_> = solved.into_iter().map(|new| Some(new?.map(effect))).collect();
    let too_large =
        effects.iter().flatten().any(|effect| effect.as_ref().is_err_and(|error| error.kind() == ErrorKind::TooLarge));
    Ok((share.is_none() || !too_large).then_some((base, effects)))
}

fn sampled_effects(
    scenario: &Scenario,
    changed: &[Vec<String>],
    target: &Target,
    study: &mut Study,
) -> Result<Effects> {
    if study.runs() > MOST_RUNS {
        return Err(Error::input("`advise` takes at most 50 million runs for each change"));
    }
    let (mut runs, best) = (study.runs(), Best::find(scenario, &study.plan)?);
    let program = |plan: &Plan| plan.fight(scenario).map(|fight| fight.draft.program(Purpose::Sample));
    if let Some(best) = &best {
        // If the fight as it stands must be searched, so are all that are compared with it.
        study.plan.think = best.play.think;
        if study.plan.request == Request::Auto {
            runs = affordable_runs(&program(&study.plan)?, best, changed.len() + 1);
        }
    } else if study.plan.request == Request::Auto {
        let affordable = fights_in(race::SHARES, &program(&study.plan)?);
        if changed.len() as u64 * runs > affordable {
            return race::effects(scenario, changed, target, affordable, study);
        }
    }
    let paired = Paired::new(target.clone(), runs);
    let base = paired.answer(scenario, &Vec::new(), &study.plan)?;
    Ok((base, study.ask(scenario, &paired, changed)))
}
