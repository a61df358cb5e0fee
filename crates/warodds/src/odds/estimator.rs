//! Quick estimates of a fight that is being edited. While only its numbers change, it is not compiled again.

use std::sync::Arc;

use warodds_engine::sample::Sampler;
use warodds_engine::{Adjustable, Program, Setup};
use warodds_lang::rules::Rules;

use super::figures::Odds;
use super::sampled::{self, Size};
use crate::run::plan::Plan;
use crate::scenario::Scenario;

/// Keeps the last fight that it compiled.
#[derive(Default)]
pub struct Estimator {
    kept: Option<(Arc<Rules>, Adjustable)>,
    /// How many fights it has compiled.
    pub compiled: usize,
}

impl Estimator {
    /// The very figures that sampling gives, without the warnings of values that do nothing, which take long to find.
    /// `None` if the fight needs a program of its own, as one with an error does.
    pub(crate) fn sample(&mut self, scenario: &Scenario, runs: u64, plan: &Plan) -> Option<Odds> {
        if !plan.best_in(scenario).is_empty() || scenario.measures_records() {
            return None;
        }
        let adjust = |setup: &Setup| Ok(self.program(&scenario.rules, setup));
        let (matchup, program) = scenario.with_matchup(adjust, plan.max_steps, true, &Default::default()).ok()?;
        sampled::sample(&matchup, &program?, None, Size::Runs(runs), plan).ok()
    }

    fn program(&mut self, rules: &Arc<Rules>, setup: &Setup) -> Option<Program> {
        let kept = self.kept.as_ref().filter(|(others, _)| Arc::ptr_eq(rules, others));
        kept.and_then(|(_, fight)| fight.adjusted_to(setup)).or_else(|| {
            let (_, fight) = self.kept.insert((rules.clone(), Adjustable::new(setup)?));
            // So few runs might be interpreted, but later estimates repay compiling.
            Sampler::new(fight.program(), 0).expecting(0).compile();
            self.compiled += 1;
            Some(fight.program().clone())
        })
    }
}
