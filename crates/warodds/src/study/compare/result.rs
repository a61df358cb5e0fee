//! How some scenarios differ. Its JSON is these types, field for field.

use schemars::JsonSchema;
use serde::Serialize;

use crate::odds::figures::{Method, Odds, Probability};
use crate::study::base::target::Target;

/// Some scenarios side by side, on the same luck.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Comparison {
    /// How all of them were worked out.
    pub method: Method,
    /// The fights sampled of each.
    pub runs: Option<u64>,
    /// The seed that they were sampled with.
    pub seed: Option<u64>,
    /// In the order given.
    pub scenarios: Vec<Compared>,
    /// For each scenario but the first, every figure that both have a value for.
    pub differences: Vec<Difference>,
    /// Whether it was interrupted, and so has fewer runs.
    pub partial: bool,
    /// What to know before trusting it.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(crate) command: String,
}

/// One of the scenarios of a [`Comparison`].
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Compared {
    /// Its title, with what tells it from the others.
    pub title: String,
    /// Its odds.
    #[serde(serialize_with = "crate::common::format::numbered")]
    pub odds: Odds,
}

/// How one figure differs from that of the first scenario.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Difference {
    /// The scenario's place, from 0.
    pub scenario: usize,
    /// A side, a measure, `draw`, `rounds` or `unfinished`.
    pub name: String,
    /// Its value less the first's.
    pub delta: Probability,
    /// What that shows.
    pub verdict: Trend,
    #[serde(skip)]
    pub(crate) base: Target,
    #[serde(skip)]
    pub(crate) figure: Target,
}

/// What a [`Difference`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Trend {
    /// Its interval is above 0.
    Higher,
    /// Its interval is below 0.
    Lower,
    /// Its interval includes 0, so it may be only luck.
    Noise,
    /// It is 0 exactly, or in every run.
    Same,
}
