//! The odds over a grid of values.

use std::sync::Arc;

use serde::Serialize;

use super::target::Target;
use super::vary::{Grid, Settings, assignments};
use super::{Study, unless_all_failed};
use crate::about::About;
use crate::error::Result;
use crate::odds::figures::{Measure, Odds};
use crate::options::Options;
use crate::scenario::Scenario;

const MOST_POINTS: usize = 100_000;
/// Every point keeps the figures of every unit.
const MOST_UNITS_IN_ALL: usize = 2_000_000;

/// The odds at each combination of some varied values.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Sweep {
    /// The seed of every sampled point.
    pub seed: u64,
    /// In order, with the last varied value changing fastest.
    pub points: Vec<Point>,
    /// Whether it was interrupted, and so lacks some points.
    pub partial: bool,
    /// What to know before trusting it.
    pub warnings: Vec<String>,
    /// Each path and its values.
    #[serde(skip)]
    pub(crate) axes: Vec<(String, Vec<String>)>,
    #[serde(skip)]
    pub(crate) targets: Vec<Target>,
    #[serde(skip)]
    pub(crate) about: Arc<About>,
}

/// One combination of values.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Point {
    /// The value of each varied path.
    pub set: Settings,
    /// Its odds, unless it is invalid.
    #[serde(serialize_with = "crate::report::json::optional_odds")]
    pub odds: Option<Odds>,
    /// Why it is invalid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// Its place on each axis.
    #[serde(skip)]
    pub(crate) places: Vec<usize>,
}

impl Scenario {
    /// Works the odds out at each combination of `varied`, such as `["Pirate.count=5..15"]`.
    ///
    /// # Errors
    /// If a path or its values are wrong, if the grid is too large, or if no point of it is valid.
    pub fn sweep(&self, varied: &[impl AsRef<str>], options: &Options) -> Result<Sweep> {
        let (study, grid) = (Study::new(options)?, Grid::new(self, varied)?);
        let units: usize = self.entries().map(|entry| entry.count).sum();
        study.refuse_if_too_large(grid.size(), MOST_POINTS.min(MOST_UNITS_IN_ALL / units.max(1)) as u128, "points")?;
        let count = grid.size() as usize;
        let results = study
            .each(count, |point, options| study.odds(&grid.scenario_at(self, &grid.point(point))?, count, options));
        unless_all_failed(&results)?;
        let points = results.into_iter().enumerate().filter_map(|(number, result)| {
            let (places, result) = (grid.point(number), result?);
            Some(Point {
                set: grid.settings(&places),
                places,
                error: result.as_ref().err().map(crate::Error::summary),
                odds: result.ok(),
            })
        });
        let points: Vec<Point> = points.collect();
        let failures: Vec<_> = points
            .iter()
            .filter_map(|point| Some(format!("{}: {}", assignments(&point.set).join(", "), point.error.as_ref()?)))
            .collect();
        let all_odds = || points.iter().filter_map(|point| point.odds.as_ref());
        let is_yes_no =
            |measure: usize| all_odds().any(|odds| matches!(odds.measures[measure], Some(Measure::Chance(_))));
        let arguments: Vec<&str> =
            ["sweep"].into_iter().chain(varied.iter().flat_map(|vary| ["--vary", vary.as_ref()])).collect();
        Ok(Sweep {
            seed: study.seed,
            partial: study.is_partial(),
            warnings: study.warnings(
                self.warnings(),
                &failures,
                all_odds().filter(|odds| odds.cut_off.p > 0.0).count(),
            ),
            targets: Target::all(self, &(0..self.measures.len()).map(is_yes_no).collect::<Vec<_>>()),
            axes: grid.axes.into_iter().map(|axis| (axis.path, axis.values)).collect(),
            about: About::shared(self, &arguments, Some(study.seed), options),
            points,
        })
    }
}

impl Sweep {
    /// The figures worth showing: all but a draw that never happens.
    pub(crate) fn shown_targets(&self) -> impl Iterator<Item = &Target> {
        let happens = |target: &Target| {
            self.points.iter().filter_map(|point| target.of(point.odds.as_ref()?)).any(|figure| figure.mean > 1e-9)
        };
        self.targets.iter().filter(move |target| target.is_side() || target.is_measure() || happens(target))
    }

    /// The fewest runs at any sampled point.
    pub(crate) fn runs(&self) -> Option<u64> {
        self.points.iter().filter_map(|point| point.odds.as_ref()?.runs).min()
    }
}
