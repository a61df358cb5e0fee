//! What a search found. Its JSON is these types, field for field.

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::goal::Goal;
use super::rank::Rank;
use crate::odds::figures::{Mean, Odds};
use crate::run::about::About;
use crate::study::base::target::Target;
use crate::study::base::vary::Settings;

/// The answer of a search for values.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Tuning {
    /// The seed of the search. The answer's odds are from fresh runs, with the next seed.
    pub seed: u64,
    /// The values that come nearest.
    pub best: Best,
    /// As many of the best as were asked for, with `best` first.
    pub top: Vec<Best>,
    /// Whether `best` meets every goal.
    pub reached: bool,
    /// Each goal, and how near the answer comes.
    pub goals: Vec<Goal>,
    /// How many points the space has.
    pub space: f64,
    /// How many of those are within the budgets, if there are any and the space is small enough to count them.
    pub affordable: Option<usize>,
    /// The points that were tried, in order.
    pub tried: Vec<Trial>,
    /// The fights sampled in all.
    pub total_runs: u64,
    /// Whether the search was interrupted.
    pub partial: bool,
    /// What to know before trusting it.
    pub warnings: Vec<String>,
    /// Whether every point was tried or ruled out.
    #[serde(skip)]
    pub(crate) is_thorough: bool,
    #[serde(skip)]
    pub(crate) targets: Vec<Target>,
    /// The settings that would leave the knobs as they are, if it turned those.
    #[serde(skip)]
    pub(crate) unturned: Vec<String>,
    /// Each path and its values.
    #[serde(skip)]
    pub(crate) axes: Vec<(String, Vec<String>)>,
    #[serde(skip)]
    pub(crate) about: Arc<About>,
}

/// The values that a search settles on.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Best {
    /// The value of each varied path.
    pub set: Settings,
    /// The odds with those values.
    #[serde(serialize_with = "crate::common::format::numbered")]
    pub odds: Odds,
    /// Whether those meet every goal.
    pub reached: bool,
    /// What is spent of each budget, by names such as `attacker.cost`.
    pub spent: IndexMap<String, f64>,
    /// If a side was filled, its units in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lineup: Option<String>,
}

/// A point that a search tried.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Trial {
    /// The value of each varied path.
    pub set: Settings,
    /// Its last estimate for each goal.
    pub values: Vec<f64>,
    /// The fights behind that estimate, unless it is exact.
    pub runs: Option<u64>,
    #[serde(skip)]
    pub(super) rank: Rank,
    /// The best that more runs could make of it.
    #[serde(skip)]
    pub(super) hope: Rank,
    #[serde(skip)]
    pub(super) change: f64,
    /// The figure of each goal, and then the first side's chance.
    #[serde(skip)]
    pub(super) figures: Vec<Option<Mean>>,
}
