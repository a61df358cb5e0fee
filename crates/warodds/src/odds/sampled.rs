//! Odds from sampled fights.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use warodds_engine::sample::{Figures, Sampler, Stop, Totals};
use warodds_engine::{Program, Purpose};

use super::estimates::Sample;
use super::figures::Odds;
use super::findings::assemble;
use super::statistics;
use crate::common::command;
use crate::common::error::{Error, Result};
use crate::common::text::{counted, grouped};
use crate::run::best::{Best, player};
use crate::run::cluster::{self, Cluster};
use crate::run::fights;
use crate::run::plan::{Plan, Progress};
use crate::run::question::Question;
use crate::run::survey::Survey;
use crate::run::tasks::Tasks;
use crate::scenario::Scenario;
use crate::scenario::fight::Matchup;

/// Hears of the odds so far.
pub(crate) type Listener = dyn Fn(&Odds) + Send + Sync;

/// How many runs to take.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Size {
    Runs(u64),
    Within(f64),
    /// Towards the margin for at most so many runs, and past those as far as the widest margin needs.
    Affordable {
        margin: f64,
        runs: u64,
        /// How many that will most likely come to.
        expected: u64,
    },
}

impl Size {
    pub fn expected(self) -> u64 {
        match self {
            Self::Runs(runs) | Self::Affordable { expected: runs, .. } => runs,
            Self::Within(margin) => statistics::runs_for(0.5, margin),
        }
    }
}

/// What an affordable sample is never worse than.
pub(crate) const WIDEST_MARGIN: f64 = 0.01;
/// Enough for the widest margin, if all end alike.
const SMALLEST_SAMPLE: u64 = 400;
/// Fewer runs say less than the first estimate of best play does.
const FEWEST_TOLD: u64 = 40;
/// How many standard errors a pilot may be out by.
const CAUTION: f64 = 4.0;

/// Who has a say while a fight is sampled.
#[derive(Clone, Copy, Default)]
pub(crate) struct Onlookers<'a> {
    /// Hears of the odds each time that their runs have grown by half.
    pub listener: Option<&'a Listener>,
    /// Is asked of the runs that are still needed, as soon as those are known. If it refuses them, there are no odds.
    pub allows: Option<&'a dyn Fn(u64) -> bool>,
}

/// `program` is the fight's, prepared for sampling.
pub(crate) fn sample(fight: &Matchup, program: &Program, best: Option<&Best>, size: Size, plan: &Plan) -> Result<Odds> {
    Ok(sample_before((fight, program, best), size, plan, Onlookers::default())?.expect("nobody can refuse its runs"))
}

pub(crate) fn sample_before(
    (fight, program, best): (&Matchup, &Program, Option<&Best>),
    size: Size,
    plan: &Plan,
    Onlookers { listener, allows }: Onlookers,
) -> Result<Option<Odds>> {
    let goes_on = |runs| allows.is_none_or(|allows| allows(runs));
    let sampler = Sampler::new(program, fight.max_steps).with(player(best)).expecting(size.expected());
    let mut totals = Totals::new(Figures::of(program));
    // A point that is better off with a program of its own has other figures than its family's.
    let member = plan.member.as_ref().filter(|_| program.is_shared());
    let checkpoints = member.and_then(|member| member.checkpoints.as_deref());
    let extend = |totals: &mut Totals, runs: u64, is_last: bool| {
        let (total, mut first) = (is_last.then_some(runs), totals.runs);
        if plan.cluster.is_none() {
            first = sampler.interpret_few(totals, plan.seed, first..runs, &|done| plan.report("runs", done, total));
        }
        let add = |totals: &mut Totals, wave: Range<u64>| {
            checkpoints.inspect(|kept| kept.advance(plan.seed, totals, wave.end));
            let (wave, before) = (totals.runs..wave.end, Progress { unit: "runs", done: totals.runs, total });
            match plan.cluster.as_deref() {
                _ if wave.is_empty() => Ok(()),
                Some(cluster) => spread(cluster, fight.scenario, totals, wave, before, plan),
                None => fights::add_up(&sampler, &Tasks::new(wave, before, plan), plan, totals)
                    .map_err(|failure| fight.scenario.failed_run(*failure, plan.seed)),
            }
        };
        sampler.in_waves(totals, first..runs, |totals, wave| {
            let Some(listener) = listener.filter(|_| plan.cluster.is_none()) else { return add(totals, wave) };
            while totals.runs < wave.end {
                let end = wave.end.min(FEWEST_TOLD.max(totals.runs + totals.runs / 2));
                add(totals, totals.runs..end)?;
                if totals.runs < end {
                    break;
                }
                listener(&report(fight, program, totals, Stop::Done, best, plan));
            }
            Ok(())
        })
    };
    let pilot = |margin| (statistics::runs_for(0.5, margin) / 100).clamp(100, 1_000_000);
    let first = match size {
        Size::Runs(runs) => runs,
        Size::Within(margin) => pilot(margin),
        Size::Affordable { margin, runs, .. } => pilot(margin).min(runs).max(SMALLEST_SAMPLE),
    };
    if !goes_on(first) {
        return Ok(None);
    }
    let needed = |totals: &Totals, margin, caution| runs_needed(fight, program, totals, margin, caution);
    let (mut stop, mut runs_wanted) = (extend(&mut totals, first, matches!(size, Size::Runs(_)))?, None);
    if let (Stop::Done, Size::Within(margin) | Size::Affordable { margin, .. }) = (stop, size) {
        let wanted = needed(&totals, margin, CAUTION).max(first);
        let most = if let Size::Affordable { runs, .. } = size { runs.max(first) } else { u64::MAX };
        if !goes_on(wanted.min(most).max(needed(&totals, WIDEST_MARGIN.max(margin), 0.0)).saturating_sub(first)) {
            return Ok(None);
        }
        stop = extend(&mut totals, wanted.min(most), true)?;
        while stop == Stop::Done && totals.runs < wanted {
            let least = needed(&totals, WIDEST_MARGIN, 0.0);
            if least <= totals.runs {
                runs_wanted = Some(needed(&totals, margin, 0.0)).filter(|&runs| runs > totals.runs);
                break;
            }
            // From few runs, the need may be overrated by a fifth, so it looks again on the way. From near the end, it takes a
            // little more than is needed, so that the next look is most likely the last.
            let is_far = least > 2 * totals.runs;
            stop = extend(&mut totals, if is_far { least / 4 * 3 } else { least + least / 128 }, !is_far)?;
        }
    }
    if totals.runs == 0 {
        return Err(Error::interrupted());
    }
    checkpoints.inspect(|kept| kept.keep(plan.seed, &totals));
    Ok(Some(Odds { runs_wanted, ..report(fight, program, &totals, stop, best, plan) }))
}

/// The totals of a range of runs.
#[derive(Serialize, Deserialize)]
pub(crate) struct Runs;

impl Question for Runs {
    const NAME: &str = "runs";
    const STOPS_AT_ERROR: bool = true;
    type Point = Range<u64>;
    type Answer = Totals;

    fn answer(&self, scenario: &Scenario, runs: &Range<u64>, plan: &Plan) -> Result<Totals> {
        let (fight, best) = (plan.fight(scenario)?, Best::find(scenario, plan)?);
        let (program, best) = (fight.draft.program(Purpose::Sample), best.as_ref());
        let (sampler, mut totals) =
            (Sampler::new(&program, fight.max_steps).with(player(best)), Totals::new(Figures::of(&program)));
        let tasks = Tasks::new(runs.clone(), Progress { unit: "runs", done: 0, total: None }, plan);
        fights::add_up(&sampler, &tasks, plan, &mut totals)
            .map_err(|failure| scenario.failed_run(*failure, plan.seed))?;
        if totals.runs == Self::weight(runs) { Ok(totals) } else { Err(Error::interrupted()) }
    }

    fn weight(runs: &Range<u64>) -> u64 {
        runs.end - runs.start
    }
}

/// Samples a wave on a cluster. As with threads, what is added is a start of it, and an error is the lowest run's.
fn spread(
    cluster: &dyn Cluster,
    scenario: &Scenario,
    totals: &mut Totals,
    wave: Range<u64>,
    before: Progress,
    plan: &Plan,
) -> Result<()> {
    /// A task must lower and compile the fight, which fewer runs than this may not repay.
    const RUNS_WORTH_A_TASK: u64 = 200_000;
    let (runs, slots) = (wave.end - wave.start, cluster.slots().max(1) as u64);
    let turns = (runs / slots / RUNS_WORTH_A_TASK).clamp(1, cluster::TASKS_FOR_EACH_SLOT as u64);
    let size = runs.div_ceil(slots * turns);
    let parts: Vec<_> = wave.clone().step_by(size as usize).map(|start| start..wave.end.min(start + size)).collect();
    let answers = Survey::new(scenario, &Runs, &parts, before, plan).on(cluster);
    for part in answers.into_iter().map_while(|answer| answer) {
        totals.merge(part?);
    }
    Ok(())
}

/// The runs that the least certain outcome or yes/no measure calls for, going by a pilot.
fn runs_needed(fight: &Matchup, program: &Program, pilot: &Totals, margin: f64, caution: f64) -> u64 {
    /// A measure counts only the fights that finish and meet its condition. Where those are rarer than 1 in this many,
    /// the margin is not chased.
    const RAREST: f64 = 20.0;
    let outcomes = pilot.counts[Figures::OUTCOME].histogram.values().copied().chain([pilot.cut_off + pilot.endless]);
    let mut needed =
        outcomes.map(|times| statistics::runs_after_pilot(times, pilot.runs, margin, caution)).max().unwrap_or(0);
    let sample = Sample::new(pilot, program);
    let own = 0..fight.scenario.measures.len();
    let conditions = own.clone().filter_map(|measure| program.frame.condition_of(pilot.figures.measure(measure)));
    let chances = own.filter(|&measure| fight.yes_no[measure]).map(|measure| pilot.figures.measure(measure));
    for figure in chances.chain(conditions) {
        let (counts, fights) = sample.counts(figure);
        if fights > 0 {
            let share = if fights == pilot.runs { 1.0 } else { statistics::proportion(fights, pilot.runs).low };
            let runs = statistics::runs_after_pilot(counts.times(1), fights, margin, caution);
            needed = needed.max((runs as f64 / share.max(1.0 / RAREST)) as u64);
        }
    }
    needed
}

pub(crate) fn report(
    fight: &Matchup,
    program: &Program,
    totals: &Totals,
    stop: Stop,
    best: Option<&Best>,
    plan: &Plan,
) -> Odds {
    let sample = Sample::new(totals, program);
    let mut odds = assemble(fight, program, &sample, Some(plan.seed), best.map(|best| best.play.clone()), plan);
    (odds.runs, odds.partial) = (Some(totals.runs), stop == Stop::Interrupted);
    if totals.cut_off > 0 {
        let (fights, steps) = (counted(totals.cut_off, "fight"), grouped(fight.max_steps));
        odds.warnings.push(format!("{fights} did not end within {steps} steps: {}", command::RAISE_STEPS_OR_SOLVE));
    }
    match stop {
        Stop::TooManyCutOff => odds
            .warnings
            .push(format!("so many fights were cut off that sampling stopped after {}", counted(totals.runs, "run"))),
        Stop::Interrupted => {
            odds.warnings.push(format!("interrupted: these are partial results, from {}", counted(totals.runs, "run")))
        }
        Stop::Done => {}
    }
    odds.warnings.extend(fight.scenario.has_details.then(|| sample.rarity_warning(fight)).flatten());
    odds
}
