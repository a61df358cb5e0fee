//! The score of some units of a library against some others.

use serde::{Deserialize, Serialize};

use super::point::point_odds;
use crate::common::error::Result;
use crate::odds::figures::Mean;
use crate::run::plan::{Plan, Request};
use crate::run::question::Question;
use crate::run::result::Play;
use crate::scenario::Scenario;
use crate::scenario::armies;
use crate::scenario::lineup::Army;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Bout {
    pub sides: [Vec<Army>; 2],
    pub settings: Vec<String>,
    /// What is added to the seed.
    pub luck: u64,
}

/// Each bout gets so many `runs`, or is solved.
#[derive(Serialize, Deserialize)]
pub(crate) struct Bouts {
    pub runs: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Outcome {
    /// That of the first side: a win is 1, and a draw or a fight with no end a half.
    pub score: Mean,
    /// The chance that neither side wins.
    pub undecided: f64,
    pub play: Option<Play>,
    pub any_cut_off: bool,
}

impl Bouts {
    /// With the plan's method, or else with the `usual` runs.
    pub fn by(plan: &Plan, usual: u64) -> Self {
        Self {
            runs: match plan.request {
                Request::Auto => Some(usual),
                Request::Exact => None,
                Request::Runs(runs) => Some(runs),
                Request::Within(margin) => Some(crate::odds::statistics::runs_for(0.5, margin)),
            },
        }
    }
}

impl Bout {
    fn fight(&self, all: &Scenario) -> Result<Scenario> {
        armies::teams(all, [&self.sides[0], &self.sides[1]]).with(&self.settings)
    }
}

impl Question for Bouts {
    const NAME: &str = "bouts";
    type Point = Bout;
    type Answer = Outcome;

    fn fight_at(&self, all: &Scenario, bout: &Bout) -> Option<Scenario> {
        bout.fight(all).ok()
    }

    fn runs(&self) -> Option<u64> {
        self.runs
    }

    fn answer(&self, all: &Scenario, bout: &Bout, plan: &Plan) -> Result<Outcome> {
        let request = self.runs.map_or(Request::Exact, Request::Runs);
        let plan = Plan { request, seed: plan.seed.wrapping_add(bout.luck), ..plan.clone() };
        let odds = point_odds(&bout.fight(all)?, 1, &plan)?;
        let (ours, theirs) = (odds.wins[0], odds.wins[1]);
        let [mean, low, high] =
            [ours.p - theirs.p, ours.low - theirs.high, ours.high - theirs.low].map(|lead| (1.0 + lead) / 2.0);
        let undecided = 1.0 - ours.p - theirs.p;
        Ok(Outcome { score: Mean { mean, low, high }, undecided, any_cut_off: odds.cut_off.p > 0.0, play: odds.play })
    }
}
