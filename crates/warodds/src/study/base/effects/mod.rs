//! What each of some changes to a scenario does to one figure.
//!
//! Each is a point of a [`question`]: all are solved if all can be, and sampled otherwise. Where that would take long,
//! they [`race`].

pub(crate) mod question;
mod race;

use warodds_engine::Purpose;

use crate::common::error::{Error, ErrorKind, Result};
use crate::odds::effort::{ALLOWED, affordable_runs, fights_in};
use crate::odds::figures::{Mean, Method};
use crate::run::best::{self, Best};
use crate::run::plan::{Plan, Request};
use crate::run::question::Question;
use crate::run::worker::{Known, known};
use crate::scenario::Scenario;
use crate::study::base::Study;
use crate::study::base::target::Target;
use question::{Effect, Effects, Paired, Solved};

pub(crate) const QUESTIONS: &[Known] = &[known::<Solved>(), known::<Paired>()];

/// The value of each unchanged run is kept, to pair with the changed ones.
const MOST_RUNS: u64 = 50_000_000;

/// Each of `changed` is some settings. If play must be searched, the study's plan says so afterwards.
pub(crate) fn of(
    scenario: &Scenario,
    changed: &[Vec<String>],
    target: &Target,
    study: &mut Study,
) -> Result<(Method, Effects)> {
    let solved = match solved_effects(scenario, changed, target, study) {
        Err(error) if error.kind() == ErrorKind::TooLarge && study.plan.request != Request::Exact => None,
        solved => solved?,
    };
    match solved {
        Some(effects) => Ok((Method::Exact, effects)),
        None => Ok((Method::Sampled, sampled_effects(scenario, changed, target, study)?)),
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
        Effect { figure: new, ..Effect::exact(Mean { mean, low, high }, changed.unfinished) }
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
        return Err(Error::input("this study takes at most 50 million runs for each change"));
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
