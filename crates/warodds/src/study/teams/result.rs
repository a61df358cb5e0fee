//! What each unit adds to a team. Its JSON is these types, field for field.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use crate::odds::figures::Mean;
use crate::run::about::About;

/// How the units of a library fare in random teams. A score counts a win as 1, and a draw as a half.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Teams {
    /// The seed of the teams and of their fights.
    pub seed: u64,
    /// The units in a team.
    pub size: usize,
    /// The matches that were fought.
    pub matches: usize,
    /// The fights of each, unless they were solved.
    pub runs: Option<u64>,
    /// Largest effect first.
    pub units: Vec<TeamUnit>,
    /// Highest synergy first. A pair that was seldom together is left out.
    pub pairs: Vec<TeamPair>,
    /// Whether it was interrupted, and so lacks some matches.
    pub partial: bool,
    /// What to know before trusting it.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(crate) about: Arc<About>,
}

/// What one unit does for a team.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TeamUnit {
    /// Its name.
    pub name: String,
    /// The score of the teams that have it.
    pub score: Mean,
    /// That, less the score of those that have another in its place.
    pub effect: Mean,
}

/// What two units do for a team together.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TeamPair {
    /// Their names.
    pub units: [String; 2],
    /// The score of the teams that have both.
    pub score: Mean,
    /// The effect of one in teams that have the other, less its effect in those that do not.
    pub synergy: Mean,
    /// Whether that is further from 0 than luck would put any of so many pairs.
    pub is_clear: bool,
}
