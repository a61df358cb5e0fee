//! Goes through many candidates quickly: each gets a few runs, and more only while it could still be among the best.

use indexmap::IndexMap;

use super::breeder::Place;
use super::lines::Lines;
use super::rank::Rank;
use super::search::Search;
use crate::run::plan::Request;

/// The runs of each heat before the final, which has the study's own method.
const HEATS: [u64; 3] = [96, 500, 2000];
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
        self.foresee(&candidates, HEATS[1] / 2);
        let (mut ladder, lines) = (Ladder { runs, levels: IndexMap::new() }, Lines::new(self, candidates));
        let mut entrants = lines.starters();
        while !entrants.is_empty() && !self.study.is_partial() {
            self.try_all(&entrants, ladder.runs[0]);
            ladder.levels.extend(entrants.into_iter().map(|place| (place, 0)));
            let bar = self.promote(&mut ladder);
            entrants = lines.worth_trying(self, bar);
        }
        self.finalists(&ladder)
    }

    fn finalists(&self, ladder: &Ladder) -> Vec<Place> {
        self.best(ladder.in_final(), self.top)
    }

    /// Moves the most hopeful up, until no other could displace a finalist. Gives the rank to beat, if there are enough.
    fn promote(&mut self, ladder: &mut Ladder) -> Option<Rank> {
        loop {
            let bar =
                self.finalists(ladder).get(self.top - 1).and_then(|place| self.trial(place)).map(|trial| trial.rank);
            let mut hopeful = Vec::new();
            for (place, &level) in ladder.levels.iter().filter(|&(_, &level)| level + 1 < ladder.runs.len()) {
                let trial = self.trial(place).filter(|trial| bar.is_none_or(|bar| trial.hope < bar));
                // Among those that could meet the goals, the ones that seem to come first, since they may settle the rest.
                hopeful.extend(trial.map(|trial| (trial.rank, place.clone(), level)));
            }
            if hopeful.is_empty() || self.study.is_partial() {
                return bar;
            }
            hopeful.sort();
            hopeful.truncate(BATCH);
            // The final takes most of the runs, and its first few entrants mostly rule the others out.
            let mut places = FEWEST_FINALISTS.max(self.top).max(ladder.in_final().count() / 2);
            hopeful.retain(|(.., level)| {
                let is_final = level + 2 == ladder.runs.len();
                !is_final || places.checked_sub(1).inspect(|&left| places = left).is_some()
            });
            for (next, &runs) in ladder.runs.iter().enumerate().skip(1) {
                let moving = hopeful.iter().filter(|(.., level)| level + 1 == next);
                let moving: Vec<Place> = moving.map(|(_, place, _)| place.clone()).collect();
                self.try_all(&moving, runs);
                if !self.study.is_partial() {
                    ladder.levels.extend(moving.into_iter().map(|place| (place, next)));
                }
            }
        }
    }
}
