//! A range of runs, fought in every scenario in turn.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use warodds_engine::sample::{Sampler, Totals};
use warodds_engine::{Program, Purpose};

use super::moments::Moments;
use crate::common::error::{Error, Result};
use crate::run::best::{Best, player};
use crate::run::parcel::Companion;
use crate::run::plan::Plan;
use crate::run::question::{Once, Question};
use crate::scenario::Scenario;
use crate::study::base::target::Target;

/// Run K of each scenario has the same random stream, so luck cancels out of their differences.
#[derive(Serialize, Deserialize)]
pub(super) struct SameLuck {
    /// The scenarios after the first.
    pub others: Vec<Companion>,
    /// The figures of each scenario.
    pub targets: Vec<Vec<Target>>,
    pub shared: Vec<Shared>,
    /// Each process prepares them once.
    #[serde(skip)]
    pub ready: Once<Vec<Ready>>,
}

/// A figure of one scenario that the first has too, by its places among their targets.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Shared {
    pub scenario: usize,
    pub figure: usize,
    pub base: usize,
}

pub(super) struct Ready {
    pub program: Program,
    pub best: Option<Best>,
    pub max_steps: u64,
}

/// Sums of floats depend on their order, so they are kept apart in batches that do not depend on the threads.
#[derive(Serialize, Deserialize)]
pub(super) struct Runs {
    pub numbers: Range<u64>,
    pub in_batch: u64,
}

impl SameLuck {
    fn scenarios<'a>(&'a self, first: &'a Scenario) -> impl Iterator<Item = &'a Scenario> {
        [first].into_iter().chain(self.others.iter().map(|other| &other.0))
    }

    pub fn ready(&self, first: &Scenario, plan: &Plan) -> Result<Arc<Vec<Ready>>> {
        let prepare = |scenario| {
            let (fight, best) = (plan.fight(scenario)?, Best::find(scenario, plan)?);
            Ok(Ready { program: fight.draft.program(Purpose::Sample), best, max_steps: fight.max_steps })
        };
        self.ready.get_or_make(|| self.scenarios(first).map(prepare).collect())
    }
}

impl Question for SameLuck {
    const NAME: &str = "compare";
    const STOPS_AT_ERROR: bool = true;
    type Point = Runs;
    /// The totals of each scenario, and for each batch the moments of each shared figure.
    type Answer = (Vec<Totals>, Vec<Vec<Moments>>);

    fn answer(&self, first: &Scenario, runs: &Runs, plan: &Plan) -> Result<Self::Answer> {
        let (ready, go_on) = (self.ready(first, plan)?, || plan.report("runs", 0, None));
        let samplers =
            ready.iter().map(|ready| Sampler::new(&ready.program, ready.max_steps).with(player(ready.best.as_ref())));
        let (samplers, mut fighters): (Vec<Sampler>, _) = (samplers.collect(), Vec::new());
        for sampler in &samplers {
            sampler.compile();
            fighters.push(sampler.fighter_while(&go_on));
        }
        let mut values: Vec<Vec<f64>> = self.targets.iter().map(|targets| vec![0.0; targets.len()]).collect();
        let (mut batches, mut next_report) = (Vec::new(), 0);
        for start in runs.numbers.clone().step_by(runs.in_batch as usize) {
            let mut moments = vec![Moments::default(); self.shared.len()];
            for run in start..runs.numbers.end.min(start + runs.in_batch) {
                for (number, (fighter, scenario)) in fighters.iter_mut().zip(self.scenarios(first)).enumerate() {
                    let ending =
                        fighter.fight(plan.seed, run).map_err(|failure| scenario.failed_run(*failure, plan.seed))?;
                    for (value, target) in values[number].iter_mut().zip(&self.targets[number]) {
                        *value = target.in_fight(ending);
                    }
                    if fighter.was_stopped() {
                        return Err(Error::interrupted());
                    }
                }
                for (moments, shared) in moments.iter_mut().zip(&self.shared) {
                    moments.add(values[shared.scenario][shared.figure], values[0][shared.base]);
                }
                if run >= next_report {
                    go_on().then_some(()).ok_or_else(Error::interrupted)?;
                    next_report = run + fighters.iter().map(|fighter| fighter.runs_in_a_moment()).min().unwrap_or(1);
                }
            }
            batches.push(moments);
        }
        Ok((fighters.into_iter().map(|fighter| fighter.finish()).collect(), batches))
    }

    fn weight(runs: &Runs) -> u64 {
        runs.numbers.end - runs.numbers.start
    }
}
