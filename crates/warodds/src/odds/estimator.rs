//! Quick estimates of a fight that is being edited. While only its numbers change, it is not compiled again.

use std::sync::Arc;

use warodds_engine::sample::Sampler;
use warodds_engine::{Adjustable, Program, Setup};
use warodds_lang::rules::Rules;

use super::figures::Odds;
use super::sampled::{self, Size};
use crate::run::plan::Plan;
use crate::scenario::Scenario;

/// A fight in which units fall has a shape for each set of those that are left.
const MOST_KEPT: usize = 16;

/// Keeps the fights that it last used.
#[derive(Default)]
pub struct Estimator {
    /// The latest comes first.
    kept: Vec<(Arc<Rules>, Adjustable)>,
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
        self.kept.retain(|(others, _)| Arc::ptr_eq(rules, others));
        let adjusted =
            self.kept.iter().enumerate().find_map(|(place, (_, fight))| Some((place, fight.adjusted_to(setup)?)));
        if let Some((place, program)) = adjusted {
            self.kept[..=place].rotate_right(1);
            return Some(program);
        }
        let fight = Adjustable::new(setup)?;
        let program = fight.program().clone();
        // So few runs might be interpreted, but later estimates repay compiling.
        Sampler::new(&program, 0).expecting(0).compile();
        self.compiled += 1;
        self.kept.insert(0, (rules.clone(), fight));
        self.kept.truncate(MOST_KEPT);
        Some(program)
    }
}
