//! One match of a matrix.

use serde::{Deserialize, Serialize};

use super::result::Match;
use crate::common::error::Result;
use crate::odds::figures::Odds;
use crate::run::plan::Plan;
use crate::run::question::Question;
use crate::scenario::Scenario;
use crate::scenario::armies::duel;
use crate::study::base::point::point_odds;

/// The match of a pair of armies, and whether some of its fights were cut off.
#[derive(Serialize, Deserialize)]
pub(super) struct Duels {
    pub matches: usize,
}

impl Question for Duels {
    const NAME: &str = "matrix";
    const SPREADS_RUNS: bool = true;
    type Point = [usize; 2];
    type Answer = (Match, bool);

    fn answer(&self, all: &Scenario, &pair: &[usize; 2], plan: &Plan) -> Result<Self::Answer> {
        let Odds { method, runs, play, wins, draw, unfinished, cut_off, .. } =
            point_odds(&duel(all, pair), self.matches, plan)?;
        let [first, second] = pair.map(|army| all.sides[0].entries[army].name().into());
        let played =
            Match { first, second, method, runs, play, first_wins: wins[0], second_wins: wins[1], draw, unfinished };
        Ok((played, cut_off.p > 0.0))
    }
}
