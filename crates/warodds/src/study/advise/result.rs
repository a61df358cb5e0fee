//! What each change would do. Its JSON is these types, field for field.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use crate::odds::figures::{Condition, Mean, Method, Probability};
use crate::run::about::About;
use crate::run::result::Play;
use crate::study::base::target::Target;
use crate::study::base::vary::Settings;

/// What each small change to a scenario would do to one figure.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Advice {
    /// The side or the measure.
    #[serde(rename = "for")]
    pub name: String,
    /// How the effects were worked out.
    pub method: Method,
    /// The most fights that were sampled for a change.
    pub runs: Option<u64>,
    /// The seed that every change shares.
    pub seed: Option<u64>,
    /// Who played best, if anybody did. They play each changed fight afresh.
    pub play: Option<Play>,
    /// The figure with nothing changed.
    pub base: Mean,
    /// Largest gain first.
    pub changes: Vec<Change>,
    /// Whether those are only of the knobs that the rules mark.
    pub is_of_knobs: bool,
    /// Whether it was interrupted, and so lacks some changes.
    pub partial: bool,
    /// What to know before trusting it.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(crate) target: Target,
    /// The largest share of fights that do not finish, with any change or none.
    #[serde(skip)]
    pub(crate) most_unfinished: f64,
    /// That of the measure, with nothing changed.
    #[serde(skip)]
    pub(crate) condition: Option<Condition>,
    #[serde(skip)]
    pub(crate) about: Arc<About>,
}

/// One change, and its effect.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Change {
    /// The path and its new value.
    pub set: Settings,
    /// Its old value.
    pub from: serde_json::Value,
    /// What it adds to the chance or to the mean.
    pub delta: Probability,
    /// The fights that were sampled for it, if any.
    pub runs: Option<u64>,
    #[serde(skip)]
    pub(crate) is_nil: bool,
}
