//! Tries points, and keeps track of the best.

use indexmap::IndexMap;
use warodds_lang::order::Order;

use super::breeder::Place;
use super::budget::Budgets;
use super::goal::Goal;
use super::question::GoalValues;
use super::rank::{Rank, plausible};
use super::result::Trial;
use crate::common::error::{Error, Result};
use crate::scenario::Scenario;
use crate::study::base::Study;
use crate::study::base::target::Target;
use crate::study::base::vary::Grid;

pub(super) struct Search<'a> {
    pub base: &'a Scenario,
    pub study: &'a Study,
    pub grid: &'a Grid,
    pub goals: &'a [Goal],
    pub budgets: &'a Budgets<'a>,
    pub first_side: &'a Target,
    /// How many of the best are wanted.
    pub top: usize,
    /// `None` is a point that is invalid.
    pub tried: IndexMap<Place, Option<Trial>>,
    pub failures: Vec<Option<Result<()>>>,
    pub total_runs: u64,
    /// The number of points that a whole share of solving is split among.
    pub points: usize,
}

impl Search<'_> {
    /// Has these points share programs, whichever of them come to be tried. Each is expected to take so many runs.
    pub fn foresee(&self, places: &[Place], runs: u64) {
        let settings: Vec<_> = places.iter().map(|place| self.grid.assignments(place)).collect();
        self.study.foresee(
            self.base,
            &GoalValues { figures: Vec::new(), points: self.points, runs: Some(runs) },
            &settings,
        );
    }

    /// Tries points by the study's own method, or with so many runs.
    pub fn try_all(&mut self, places: &[Place], runs: Option<u64>) {
        let figures = self.goals.iter().map(|goal| &goal.figure).chain([self.first_side]).cloned().collect();
        let settings: Vec<_> = places.iter().map(|place| self.grid.assignments(place)).collect();
        let answers = self.study.ask(self.base, &GoalValues { figures, points: self.points, runs }, &settings);
        for ((place, settings), answer) in places.iter().zip(settings).zip(answers) {
            let Some(answer) = answer else { continue };
            let trial = answer.and_then(|(figures, runs)| {
                let changed = self.base.with(&settings)?;
                self.budgets.spent(&changed)?;
                let (own, change) = (&figures[..self.goals.len()], self.grid.distance(self.base, &changed));
                let ranges = self.goals.iter().zip(own).map(|(goal, &value)| plausible(goal, value));
                let (rank, hope) = (Rank::new(self.goals, own, change), Rank::hope(self.goals, ranges, change));
                let values = own.iter().map(|figure| figure.map_or(f64::INFINITY, |value| value.mean)).collect();
                Ok(Trial { set: self.grid.settings(place), values, runs, rank, hope, change, figures })
            });
            let result = trial.map_err(|error| error.hint(format!("this is with {}", settings.join(", "))));
            self.total_runs += result.as_ref().ok().and_then(|trial| trial.runs).unwrap_or(0);
            self.failures.push(Some(result.as_ref().map(drop).map_err(Error::clone)));
            self.tried.insert(place.clone(), result.ok());
        }
    }

    pub fn trial(&self, place: &Place) -> Option<&Trial> {
        self.tried.get(place)?.as_ref()
    }

    /// The best `count` of `among`, best first.
    pub fn best<'p>(&self, among: impl IntoIterator<Item = &'p Place>, count: usize) -> Vec<Place> {
        let mut trials: Vec<_> = among.into_iter().filter_map(|place| Some((place, self.trial(place)?.rank))).collect();
        trials.order_by_key(|&(_, rank)| rank);
        trials.into_iter().take(count).map(|(place, _)| place.clone()).collect()
    }
}
