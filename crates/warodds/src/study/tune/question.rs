//! The figures at one point that a search tries.

use serde::{Deserialize, Serialize};

use crate::common::error::Result;
use crate::odds::figures::Mean;
use crate::run::plan::{Plan, Request};
use crate::run::question::Question;
use crate::scenario::Scenario;
use crate::study::base::point::point_odds;
use crate::study::base::target::Target;

/// The value of each goal's figure with some settings, and the runs behind them.
#[derive(Serialize, Deserialize)]
pub(super) struct GoalValues {
    pub figures: Vec<Target>,
    pub points: usize,
    pub runs: Option<u64>,
}

impl Question for GoalValues {
    const NAME: &str = "tune";
    const SPREADS_RUNS: bool = true;
    const RETURNS: bool = true;
    type Point = Vec<String>;
    type Answer = (Vec<Option<Mean>>, Option<u64>);

    fn fight_at(&self, scenario: &Scenario, settings: &Vec<String>) -> Option<Scenario> {
        scenario.with(settings).ok()
    }

    fn runs(&self) -> Option<u64> {
        self.runs
    }

    fn answer(&self, scenario: &Scenario, settings: &Vec<String>, plan: &Plan) -> Result<Self::Answer> {
        let plan = Plan { request: self.runs.map_or(plan.request, Request::Runs), ..plan.clone() };
        let odds = point_odds(&scenario.with(settings)?, self.points, &plan)?;
        Ok((self.figures.iter().map(|figure| figure.of(&odds)).collect(), odds.runs))
    }
}
