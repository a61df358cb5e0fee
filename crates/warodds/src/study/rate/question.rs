//! How one unit does in the place that is being rated.

use serde::{Deserialize, Serialize};

use crate::common::error::Result;
use crate::run::plan::{Plan, Request};
use crate::run::question::Question;
use crate::run::result::Play;
use crate::scenario::Scenario;
use crate::study::base::point::point_odds;
use crate::study::base::prowess::Prowess;

#[derive(Serialize, Deserialize)]
pub(super) struct Auditions {
    /// The side, and the place of an entry in that.
    pub place: [usize; 2],
    /// Each fight gets so many, or is solved.
    pub runs: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Audition {
    /// A library's unit, unless it is the scenario's own that fights.
    pub stand_in: Option<String>,
    pub settings: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Showing {
    pub prowess: Prowess,
    /// The word of the rules' verdict.
    pub verdict: Option<String>,
    pub any_cut_off: bool,
    pub play: Option<Play>,
}

impl Auditions {
    fn fight(&self, scenario: &Scenario, Audition { stand_in, settings }: &Audition) -> Result<Scenario> {
        let measured = Prowess::measured(&scenario.without_measures(), self.place[0]);
        match stand_in {
            Some(name) => Scenario { is_judged: false, ..measured }.with_stand_in(self.place, name)?.with(settings),
            None => measured.with(settings),
        }
    }
}

impl Question for Auditions {
    const NAME: &str = "rate";
    const SPREADS_RUNS: bool = true;
    type Point = Audition;
    type Answer = Showing;

    fn fight_at(&self, scenario: &Scenario, audition: &Audition) -> Option<Scenario> {
        self.fight(scenario, audition).ok()
    }

    fn runs(&self) -> Option<u64> {
        self.runs
    }

    fn answer(&self, scenario: &Scenario, audition: &Audition, plan: &Plan) -> Result<Showing> {
        let plan = Plan { request: self.runs.map_or(Request::Exact, Request::Runs), ..plan.clone() };
        let odds = point_odds(&self.fight(scenario, audition)?, 1, &plan)?;
        Ok(Showing {
            prowess: Prowess::of(&odds, self.place[0]),
            any_cut_off: odds.cut_off.p > 0.0,
            verdict: odds.verdict.map(|verdict| verdict.word),
            play: odds.play,
        })
    }
}
