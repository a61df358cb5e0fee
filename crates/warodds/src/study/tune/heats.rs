//! Goes through many candidates quickly: each gets a few runs, and more only while it could still be among the best.

use indexmap::IndexMap;
use warodds_lang::order::Order;

use super::breeder::Place;
use super::lines::Lines;
use super::rank::Rank;
use super::result::Trial;
use super::search::Search;
use crate::run::plan::Request;

/// The runs of each heat before the final, which has the study's own method. Each goes on from the one before.
const HEATS: [u64; 4] = [96, 400, 1200, 3600];
/// How many candidates move up at a time. It is fixed, so that threads change no result.
const BATCH: usize = 12;

const FEWEST_FINALISTS: usize = 2;

/// The runs at each level, and the level that each point has reached.
struct Ladder {
    runs: Vec<Option<u64>>,
    levels: IndexMap<Place, usize>,
}

impl Ladder {
    fn in_final(&self) -> impl Iterator<Item = &Place> {
        self.levels.iter().filter(|&(_, &level)| level + 1 == self.runs.len()).map(|(place, _)| place)
    }
}

impl Search<'_> {
    /// Gives the best of the points that reached the final.
    pub fn heats(&mut self, candidates: Vec<Place>) -> Vec<Place> {
        let is_few = |runs: &u64| self.study.plan.request != Request::Exact && 2 * runs < self.study.runs();
        let runs = HEATS.into_iter().filter(is_few).map(Some).chain([None]).collect();
        self.foresee(&candidates, HEATS[1]);
        let (mut ladder, lines) = (Ladder { runs, levels: IndexMap::new() }, Lines::new(self, candidates));
        let mut entrants = lines.starters();
        while !self.study.is_partial() {
            self.try_all(&entrants, ladder.runs[0]);
            ladder.levels.extend(entrants.into_iter().map(|place| (place, 0)));
            // A new point costs less than more runs for an old one, and may rule that out. So those come first.
            let seeming = self.rank_to_beat(ladder.levels.keys()).map(Rank::if_clear);
            entrants = lines.worth_trying(self, seeming);
            if entrants.is_empty() && !self.promote(&mut ladder, seeming) {
                let proved = self.rank_to_beat(ladder.in_final());
                entrants = lines.worth_trying(self, proved);
                if entrants.is_empty() && !self.promote(&mut ladder, proved) {
                    break;
                }
            }
        }
        self.best(ladder.in_final(), self.top)
    }

    /// That of the last of the best among some points, if there are enough of them.
    fn rank_to_beat<'p>(&self, among: impl Iterator<Item = &'p Place>) -> Option<Rank> {
        Some(self.trial(self.best(among, self.top).get(self.top - 1)?)?.rank)
    }

    /// Gives more runs to some of the points that could reach `bar`. Says whether there were any.
    fn promote(&mut self, ladder: &mut Ladder, bar: Option<Rank>) -> bool {
        let (leaders, mut hopeful) = (self.best(ladder.levels.keys(), self.top), Vec::new());
        for (place, &level) in ladder.levels.iter().filter(|&(_, &level)| level + 1 < ladder.runs.len()) {
            let is_hopeful = |trial: &&Trial| bar.is_none_or(|bar| trial.hope < bar) || leaders.contains(place);
            hopeful.extend(self.trial(place).filter(is_hopeful).map(|trial| (level, trial.rank, place.clone())));
        }
        // Among those that could meet the goals, the ones that seem to come first, since they may settle the rest.
        hopeful.order_by_key(|&(_, rank, _)| rank);
        hopeful.truncate(BATCH);
        // Cheap heats go before dear ones, which they may spare.
        let Some(level) = hopeful.iter().map(|&(level, ..)| level).min() else { return false };
        let most = if level + 2 < ladder.runs.len() { BATCH } else { FEWEST_FINALISTS.max(self.top) };
        let moving = hopeful.into_iter().filter(|&(own, ..)| own == level).map(|(.., place)| place);
        let moving = Vec::from_iter(moving.take(most.max(ladder.in_final().count() / 2)));
        self.try_all(&moving, ladder.runs[level + 1]);
        if !self.study.is_partial() {
            ladder.levels.extend(moving.into_iter().map(|place| (place, level + 1)));
        }
        true
    }
}
