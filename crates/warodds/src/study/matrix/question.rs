//! One match of a matrix.

use serde::{Deserialize, Serialize};

use super::result::Match;
use crate::common::error::Result;
use crate::odds::figures::Odds;
use crate::run::plan::Plan;
use crate::run::question::Question;
use crate::scenario::Scenario;
use crate::scenario::armies::duel;
use crate::scenario::lineup::Army;
use crate::study::base::point::point_odds;

/// The match of a pair of armies, and whether some of its fights were cut off.
#[derive(Serialize, Deserialize)]
pub(super) struct Duels {
    pub matches: usize,
}

impl Question for Duels {
    const NAME: &str = "matrix";
    const SPREADS_RUNS: bool = true;
    type Point = [Army; 2];
    type Answer = (Match, bool);

    fn fight_at(&self, all: &Scenario, &pair: &[Army; 2]) -> Option<Scenario> {
        Some(duel(all, pair))
    }

    fn answer(&self, all: &Scenario, &pair: &[Army; 2], plan: &Plan) -> Result<Self::Answer> {
        let duel = duel(all, pair);
        let Odds { method, runs, play, wins, draw, unfinished, cut_off, .. } = point_odds(&duel, self.matches, plan)?;
        let [first, second] = [0, 1].map(|side| duel.sides[side].entries[0].name().into());
        let played =
            Match { first, second, method, runs, play, first_wins: wins[0], second_wins: wins[1], draw, unfinished };
        Ok((played, cut_off.p > 0.0))
    }
}
