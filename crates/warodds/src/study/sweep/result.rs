//! What a sweep found. Its JSON is these types, field for field.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use crate::odds::figures::{Mean, Odds};
use crate::run::about::About;
use crate::study::base::target::Target;
use crate::study::base::vary::Settings;

/// The odds at each combination of some varied values.
#[derive(Clone, Debug, Serialize, JsonSchema)]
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
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Point {
    /// The value of each varied path.
    pub set: Settings,
    /// Its odds, unless it is invalid.
    #[serde(serialize_with = "crate::common::format::optional_numbered")]
    pub odds: Option<Odds>,
    /// Why it is invalid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// Its place on each axis.
    #[serde(skip)]
    pub(crate) places: Vec<usize>,
}

impl Point {
    pub(crate) fn figure(&self, target: &Target) -> Option<Mean> {
        target.of(self.odds.as_ref()?)
    }
}

impl Sweep {
    /// The fewest runs at any sampled point.
    pub(crate) fn runs(&self) -> Option<u64> {
        self.points.iter().filter_map(|point| point.odds.as_ref()?.runs).min()
    }
}
