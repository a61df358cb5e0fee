//! The effect of one change: solved, or sampled in pairs.

use serde::{Deserialize, Serialize};
use warodds_engine::sample::Sampler;
use warodds_engine::{Program, Purpose};

use crate::common::error::{Error, Result};
use crate::common::text::{counted, grouped};
use crate::odds::effort::is_worth_sharing;
use crate::odds::figures::{Condition, Mean};
use crate::odds::rare::{Events, HANDFUL};
use crate::odds::{exact, statistics};
use crate::run::best::{Best, player};
use crate::run::plan::Plan;
use crate::run::question::{Once, Question};
use crate::run::result::Play;
use crate::scenario::Scenario;
use crate::scenario::fight::Matchup;
use crate::study::base::target::Target;

/// The target's exact value with a setting, if that takes no more than `work`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Solved {
    pub target: Target,
    pub work: Option<u64>,
}

impl Question for Solved {
    const NAME: &str = "solved";
    type Point = Vec<String>;
    type Answer = Effect;

    fn answer(&self, scenario: &Scenario, settings: &Vec<String>, plan: &Plan) -> Result<Effect> {
        let odds = exact::solve(&plan.fight(&self.target.fight(scenario, settings)?)?, self.work, plan)?;
        let condition = odds.conditions.get(&self.target.name).filter(|_| self.target.is_measure()).cloned();
        let size = self.target.of(&odds).ok_or_else(|| match &condition {
            Some(Condition { given, chance: Some(_), .. }) => {
                Error::input(format!("no fight ends with `{given}`, so this figure has no value"))
            }
            _ => never_finishes(),
        })?;
        Ok(Effect { condition, play: odds.play, ..Effect::exact(size, odds.unfinished.p) })
    }
}

/// What a setting adds to the target, or with no setting its own value.
///
/// Run K of each change uses the random stream of run K unchanged, so luck cancels out of their difference.
#[derive(Serialize, Deserialize)]
pub(crate) struct Paired {
    target: Target,
    runs: u64,
    /// The unchanged runs, which each process fights once.
    #[serde(skip)]
    base: Once<Values>,
}

impl Paired {
    pub fn new(target: Target, runs: u64) -> Self {
        Self { target, runs, base: Once::default() }
    }
}

impl Question for Paired {
    const NAME: &str = "paired";
    type Point = Vec<String>;
    type Answer = Effect;

    fn fight_at(&self, scenario: &Scenario, settings: &Vec<String>) -> Option<Scenario> {
        self.target.fight(scenario, settings).ok()
    }

    fn runs(&self) -> Option<u64> {
        Some(self.runs)
    }

    fn answer(&self, scenario: &Scenario, settings: &Vec<String>, plan: &Plan) -> Result<Effect> {
        let unchanged = || values(&self.target.fight(scenario, &[])?, &self.target, self.runs, None, plan);
        let base = self.base.get_or_make(unchanged)?;
        if settings.is_empty() {
            return base.effect(base.by_run.iter().copied());
        }
        // A change that makes a fight last this much longer than any did before has most likely made it endless.
        let patience = plan.max_steps.is_none().then(|| base.longest.saturating_mul(100).max(100_000));
        let (changed, runs) = (self.target.fight(scenario, settings)?, base.by_run.len() as u64);
        let shared = plan.shared_fight(&changed).filter(|(_, program)| is_worth_sharing(program, None, runs, plan));
        let new = match shared
            .map(|(fight, program)| values_in((&fight, &program, None), &self.target, runs, patience, plan))
        {
            Some(Ok(new)) => new,
            // Only a fight's own program has the words for its errors.
            _ => values(&changed, &self.target, runs, patience, plan)?,
        };
        new.effect(new.for_pairing().zip(base.for_pairing()).map(|(new, old)| new - old))
    }
}

/// The figure as it stands, and what each change adds to it.
pub(crate) type Effects = (Effect, Vec<Option<Result<Effect>>>);

#[derive(Serialize, Deserialize)]
pub(crate) struct Effect {
    pub size: Mean,
    /// The figure itself, in the changed fight.
    pub figure: Mean,
    pub runs: Option<u64>,
    pub any_cut_off: bool,
    /// The share of its fights that do not finish.
    pub unfinished: f64,
    /// Whether it is 0 in every run, or exactly.
    pub is_nil: bool,
    pub condition: Option<Condition>,
    pub play: Option<Play>,
}

impl Effect {
    pub fn exact(size: Mean, unfinished: f64) -> Self {
        let is_nil = size.mean == 0.0;
        Self { size, figure: size, runs: None, any_cut_off: false, unfinished, is_nil, condition: None, play: None }
    }
}

/// The target's value in each run, for as many runs as are worth taking.
struct Values {
    by_run: Vec<f64>,
    /// Those that were cut off count as unfinished too.
    unfinished: u64,
    cut_off: u64,
    /// The steps of the longest run.
    longest: u64,
    condition: Option<Condition>,
    play: Option<Play>,
}

/// `patience` is a lower limit on steps.
fn values(scenario: &Scenario, target: &Target, runs: u64, patience: Option<u64>, plan: &Plan) -> Result<Values> {
    let (fight, best) = (plan.fight(scenario)?, Best::find(scenario, plan)?);
    values_in((&fight, &fight.draft.program(Purpose::Sample), best.as_ref()), target, runs, patience, plan)
}

fn values_in(
    (fight, program, best): (&Matchup, &Program, Option<&Best>),
    target: &Target,
    runs: u64,
    patience: Option<u64>,
    plan: &Plan,
) -> Result<Values> {
    let scenario = fight.scenario;
    let max_steps = patience.map_or(fight.max_steps, |patience| patience.min(fight.max_steps));
    let sampler = Sampler::new(program, max_steps).with(player(best)).expecting(runs);
    sampler.compile();
    let go_on = || plan.report("runs", 0, Some(runs));
    let mut fighter = sampler.fighter_while(&go_on);
    let (mut by_run, mut unfinished, mut longest, mut next_report) = (Vec::new(), 0, 0, 0);
    for run in 0..runs {
        let cut_off = fighter.cut_off();
        if sampler.has_wasted_enough(cut_off) || patience.is_some() && has_wasted_enough(cut_off, max_steps) {
            break;
        }
        let steps = fighter.steps();
        let ending = fighter.fight(plan.seed, run).map_err(|failure| scenario.failed_run(*failure, plan.seed))?;
        unfinished += u64::from(ending.is_none());
        by_run.push(target.in_fight(ending));
        longest = longest.max(fighter.steps() - steps);
        if run >= next_report || fighter.cut_off() > cut_off {
            if fighter.was_stopped() || !plan.report("runs", run, Some(runs)) {
                return Err(Error::interrupted());
            }
            next_report = run + fighter.runs_in_a_moment().min(256);
        }
    }
    let condition = target.given(fight).map(|given| condition(given, &by_run, unfinished)).transpose()?;
    Ok(Values {
        by_run,
        unfinished,
        cut_off: fighter.cut_off(),
        longest,
        condition,
        play: best.map(|best| best.play.clone()),
    })
}

/// Fails if too few runs meet it to show how they spread.
fn condition(given: String, by_run: &[f64], unfinished: u64) -> Result<Condition> {
    let (runs, met) = (by_run.len() as u64, by_run.iter().filter(|value| !value.is_nan()).count() as u64);
    if (met as f64) < HANDFUL {
        let message = format!("`{given}` holds in {} of {}, which is too few", grouped(met), counted(runs, "run"));
        return Err(Error::input(message).hint("take more runs, or solve it exactly".to_owned()));
    }
    Ok(Condition { given, chance: Some(statistics::proportion(met, runs - unfinished)), runs: Some(met) })
}

/// One change may waste much less than a whole sample may, since there can be thousands of them.
fn has_wasted_enough(cut_off: u64, max_steps: u64) -> bool {
    cut_off >= 10 && cut_off.saturating_mul(max_steps) >= 10_000_000
}

impl Values {
    /// A value for every run, whose mean is the figure.
    ///
    /// A change moves which runs meet a condition, so those that meet it both times would be a biased pick. By the delta
    /// method, a run that meets it stands for m + (x - m) / q, with mean m and share q, and any other run for m.
    fn for_pairing(&self) -> impl Iterator<Item = f64> + Clone {
        let given = self.condition.as_ref().and_then(|condition| condition.runs).map(|met| {
            let sum: f64 = self.by_run.iter().filter(|value| !value.is_nan()).sum();
            (sum / met as f64, met as f64 / self.by_run.len() as f64)
        });
        self.by_run.iter().map(move |&value| match given {
            None => value,
            Some((mean, _)) if value.is_nan() => mean,
            Some((mean, share)) => mean + (value - mean) / share,
        })
    }

    fn effect(&self, sizes: impl Iterator<Item = f64> + Clone) -> Result<Effect> {
        let is_nil = sizes.clone().all(|size| size == 0.0 || size.is_nan());
        let runs = self.by_run.len() as u64;
        let unfinished = self.unfinished as f64 / runs as f64;
        let (any_cut_off, condition) = (self.cut_off > 0, self.condition.clone());
        Ok(Effect {
            size: mean(sizes)?,
            figure: mean(self.by_run.iter().copied())?,
            runs: Some(runs),
            any_cut_off,
            unfinished,
            is_nil,
            condition,
            play: self.play.clone(),
        })
    }
}

fn mean(values: impl Iterator<Item = f64> + Clone) -> Result<Mean> {
    let values = values.filter(|value| !value.is_nan());
    let count = Some(values.clone().count()).filter(|&count| count > 0).ok_or_else(never_finishes)?;
    let mean = values.clone().sum::<f64>() / count as f64 + 0.0;
    // A value that is usual is the nearest to the mean too.
    let usual = values.clone().min_by(|a, b| (a - mean).abs().total_cmp(&(b - mean).abs())).unwrap_or(mean);
    let mut events = Events::default();
    for value in values.clone() {
        events.add(value - usual, 1);
    }
    let interval = statistics::mean(mean, values.map(|value| (value - mean).powi(2)).sum(), count as u64);
    Ok(events.widen(interval, [events.unit(); 2], count as u64))
}

fn never_finishes() -> Error {
    Error::input("no fight finishes, so this figure has no value")
}
