//! The changes that balance a library. Its JSON is these types, field for field.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use crate::common::error::Result;
use crate::odds::figures::Mean;
use crate::run::about::About;

/// Small changes to the units of a library, and how even those then are. A score counts a win as 1, and a draw as a half.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Balance {
    /// The seed of the search. The scores are from fresh runs, with a later one.
    pub seed: u64,
    /// What is to be even.
    pub goal: BalanceGoal,
    /// Whether it is.
    pub reached: bool,
    /// In the library's order.
    pub changes: Vec<Adjustment>,
    /// Each unit's score against all the others.
    pub units: Vec<BalancedUnit>,
    /// Each pair once, over both sides of the table.
    pub matches: Vec<BalancedMatch>,
    /// The fresh fights behind each side of each match, unless they were solved.
    pub runs: Option<u64>,
    /// If the goal is missed, three units of which each beats the next, and the last the first. It may be empty.
    pub cycle: Vec<String>,
    /// What to know before trusting it.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(crate) library: Result<String>,
    #[serde(skip)]
    pub(crate) about: Arc<About>,
}

/// The scores that are wanted.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct BalanceGoal {
    /// Whether it is for every match, or else for each unit's mean.
    pub is_of_matchups: bool,
    /// The lowest.
    pub low: f64,
    /// The highest.
    pub high: f64,
}

/// A change to one stat.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Adjustment {
    /// The unit's name.
    pub unit: String,
    /// The path to the stat in it.
    pub stat: String,
    /// Its old value.
    pub from: serde_json::Value,
    /// Its new value.
    pub to: serde_json::Value,
    /// The change as a share of the old value.
    pub share: f64,
    /// Whether it is at an end of its range.
    pub is_at_limit: bool,
}

/// How one unit fares.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct BalancedUnit {
    /// Its name.
    pub name: String,
    /// Its score with no changes.
    pub before: f64,
    /// Its score with them.
    pub score: f64,
}

/// How one unit fares against another.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct BalancedMatch {
    /// The unit whose score it is.
    pub first: String,
    /// The other.
    pub second: String,
    /// The score with no changes.
    pub before: f64,
    /// The score with them.
    pub score: Mean,
}

impl Balance {
    /// The library's file with the changes made, and all else as it was.
    ///
    /// # Errors
    /// If it is no file of TOML, JSON or CSV, or has no place for a change.
    pub fn library(&self) -> Result<&str> {
        self.library.as_deref().map_err(Clone::clone)
    }
}

impl BalanceGoal {
    /// How far a score is outside it. A match is the other unit's too.
    pub(crate) fn excess(self, score: f64) -> f64 {
        let outside = |score: f64| (self.low - score).max(score - self.high).max(0.0);
        let excess = if self.is_of_matchups { outside(score).max(outside(1.0 - score)) } else { outside(score) };
        if excess < 1e-9 { 0.0 } else { excess }
    }
}
