//! Goes through many candidates quickly: each gets a few runs, and more only while it could still be among the best.

use indexmap::IndexMap;

use super::breeder::Place;
use super::rank::plausible;
use super::search::Search;
use crate::run::plan::Request;

/// The runs of each heat before the final, which has the study's own method.
const HEATS: [u64; 2] = [96, 1000];
/// How many candidates move up at a time. It is fixed, so that threads change no result.
const BATCH: usize = 16;
/// Two fights whose first sides' chances differ by less than this go the same way.
const SAME_COURSE: f64 = 0.1;

impl Search<'_> {
    /// Gives the points that reached the final.
    pub fn heats(&mut self, candidates: Vec<Place>) -> Vec<Place> {
        let is_sampled = self.study.plan.request != Request::Exact;
        let is_few = |runs: &u64| is_sampled && 2 * runs < self.study.runs();
        let ladder: Vec<Option<u64>> = HEATS.into_iter().filter(is_few).map(Some).chain([None]).collect();
        self.first_heat(candidates, ladder[0]);
        let mut levels: IndexMap<Place, usize> = self.tried.keys().map(|place| (place.clone(), 0)).collect();
        loop {
            let is_final = |level: usize| level + 1 == ladder.len();
            let finalists =
                self.best(levels.iter().filter(|&(_, &level)| is_final(level)).map(|(place, _)| place), self.top);
            let bar = finalists.get(self.top - 1).and_then(|place| self.trial(place)).map(|trial| trial.rank);
            let mut hopeful = Vec::new();
            for (place, &level) in levels.iter().filter(|&(_, &level)| !is_final(level)) {
                let trial = self.trial(place).filter(|trial| bar.is_none_or(|bar| trial.hope < bar));
                hopeful.extend(trial.map(|trial| (trial.hope, trial.rank, place.clone(), level)));
            }
            if hopeful.is_empty() || self.study.is_partial() {
                return finalists;
            }
            hopeful.sort();
            hopeful.truncate(BATCH);
            for (next, &runs) in ladder.iter().enumerate().skip(1) {
                let moving = hopeful.iter().filter(|(.., level)| level + 1 == next);
                let moving: Vec<Place> = moving.map(|(_, _, place, _)| place.clone()).collect();
                self.try_all(&moving, runs);
                if !self.study.is_partial() {
                    levels.extend(moving.into_iter().map(|place| (place, next)));
                }
            }
        }
    }

    /// Candidates that differ only in a count make a line. Each line is tried at its ends, and halved until it is hopeless.
    fn first_heat(&mut self, candidates: Vec<Place>, runs: Option<u64>) {
        let is_rising = |values: &[String]| {
            values.iter().map(|value| value.parse::<i64>().ok()).is_sorted_by(|a, b| a.is_some() && a < b)
        };
        let count = self.grid.axes.iter().rposition(|axis| axis.is_count() && is_rising(&axis.values));
        let mut lines = IndexMap::<Place, Vec<Place>>::new();
        for place in candidates {
            let others = (0..place.len()).filter(|&axis| Some(axis) != count).map(|axis| place[axis]);
            lines.entry(others.collect()).or_default().push(place);
        }
        let mut open: Vec<&[Place]> = lines.values().map(Vec::as_slice).collect();
        while !open.is_empty() && !self.study.is_partial() {
            let ends = open.iter().flat_map(|line| [&line[0], &line[line.len() - 1]]);
            let mut ends: Vec<Place> = ends.filter(|&end| !self.tried.contains_key(end)).cloned().collect();
            ends.dedup();
            self.try_all(&ends, runs);
            open.retain(|line| line.len() > 2 && !self.is_hopeless_between(&line[0], &line[line.len() - 1]));
            open = open.into_iter().flat_map(|line| [&line[..=line.len() / 2], &line[line.len() / 2..]]).collect();
        }
    }

    /// Whether both points surely miss some goal on the same side, and so will those between them.
    ///
    /// A side's chance is taken to move one way with a count. A measure can peak where the fight turns, as its length does.
    fn is_hopeless_between(&self, first: &Place, last: &Place) -> bool {
        let (Some(first), Some(last)) = (self.trial(first), self.trial(last)) else { return false };
        let wins = [first, last].map(|trial| trial.figures[self.goals.len()].map_or(0.0, |wins| wins.mean));
        let is_steady =
            (wins[0] - wins[1]).abs() < SAME_COURSE && wins.iter().all(|wins| wins.min(1.0 - wins) < SAME_COURSE);
        self.goals.iter().enumerate().any(|(number, goal)| {
            let (band, ends) = (goal.band(), [first, last].map(|trial| plausible(goal, trial.figures[number])));
            let is_outside =
                ends.iter().all(|&(low, _)| low > band.high) || ends.iter().all(|&(_, high)| high < band.low);
            is_outside && (goal.figure.is_side() || is_steady)
        })
    }
}
