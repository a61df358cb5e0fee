//! The odds at one point of a study.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::common::error::{Error, Result};
use crate::odds::figures::{
    Condition, Distribution, FightVerdict, Measure, Method, Odds, Probability, SummonOdds, UnitOdds,
};
use crate::odds::{self, effort::Effort};
use crate::run::about::About;
use crate::run::plan::Plan;
use crate::run::question::Question;
use crate::run::result::Play;
use crate::scenario::Scenario;

/// The odds of one of a study's `points` points.
pub(crate) fn point_odds(scenario: &Scenario, points: usize, plan: &Plan) -> Result<Odds> {
    let odds = odds::odds_with(scenario, Effort::in_study(points), plan)?;
    if odds.partial { Err(Error::interrupted()) } else { Ok(odds) }
}

/// All the odds, with some settings.
#[derive(Serialize, Deserialize)]
pub(crate) struct FullOdds {
    pub points: usize,
}

/// [`Odds`] without the scenario behind them, so that they can travel.
#[derive(Serialize, Deserialize)]
pub(crate) struct BareOdds {
    method: Method,
    runs: Option<u64>,
    seed: Option<u64>,
    play: Option<Play>,
    verdict: Option<FightVerdict>,
    wins: IndexMap<String, Probability>,
    others: [Probability; 3],
    measures: IndexMap<String, Option<Measure>>,
    conditions: IndexMap<String, Condition>,
    units: Vec<UnitOdds>,
    summons: Vec<SummonOdds>,
    rounds: Option<Distribution>,
    warnings: Vec<String>,
}

impl Question for FullOdds {
    const NAME: &str = "odds";
    const SPREADS_RUNS: bool = true;
    type Point = Vec<String>;
    type Answer = BareOdds;

    fn fight_at(&self, scenario: &Scenario, settings: &Vec<String>) -> Option<Scenario> {
        scenario.with(settings).ok()
    }

    fn answer(&self, scenario: &Scenario, settings: &Vec<String>, plan: &Plan) -> Result<BareOdds> {
        let Odds {
            method,
            runs,
            seed,
            play,
            verdict,
            wins,
            draw,
            unfinished,
            cut_off,
            measures,
            conditions,
            units,
            summons,
            rounds,
            warnings,
            ..
        } = point_odds(&scenario.with(settings)?, self.points, plan)?;
        Ok(BareOdds {
            method,
            runs,
            seed,
            play,
            verdict,
            wins,
            others: [draw, unfinished, cut_off],
            measures,
            conditions,
            units,
            summons,
            rounds,
            warnings,
        })
    }
}

impl BareOdds {
    pub(crate) fn of(self, scenario: &Scenario, plan: &Plan) -> Odds {
        let Self {
            method,
            runs,
            seed,
            play,
            verdict,
            wins,
            others: [draw, unfinished, cut_off],
            measures,
            conditions,
            units,
            summons,
            rounds,
            warnings,
        } = self;
        let (partial, about) = (false, About::of_odds(scenario, seed, play.clone(), plan).into());
        Odds {
            method,
            runs,
            seed,
            play,
            verdict,
            wins,
            draw,
            unfinished,
            cut_off,
            measures,
            conditions,
            units,
            summons,
            rounds,
            partial,
            warnings,
            about,
            tables: Vec::new(),
            assumptions: Vec::new(),
            histograms: Vec::new(),
            runs_wanted: None,
        }
    }
}
