//! The odds of some dice. Its JSON is these types, field for field.

use schemars::JsonSchema;
use serde::Serialize;

/// The exact odds of some dice.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Rolls {
    /// One for each expression, in the order given.
    pub rolls: Vec<Roll>,
    /// What to know before trusting the figures.
    pub warnings: Vec<String>,
}

/// What one expression comes to.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Roll {
    /// How a total is spread.
    #[non_exhaustive]
    Total {
        /// The expression, as it was given.
        dice: String,
        /// The mean.
        mean: f64,
        /// The standard deviation.
        sd: f64,
        /// Every value, rising, each with its probability. Explosions are followed until less than 10^-20 is left.
        histogram: Vec<(i64, f64)>,
    },
    /// How often a comparison holds.
    #[non_exhaustive]
    Chance {
        /// The expression, as it was given.
        dice: String,
        /// The probability.
        p: f64,
    },
}

impl Roll {
    /// The expression, as it was given.
    pub fn dice(&self) -> &str {
        let (Self::Total { dice, .. } | Self::Chance { dice, .. }) = self;
        dice
    }

    /// The mean of a total, or the probability of a comparison.
    pub fn value(&self) -> f64 {
        let (Self::Total { mean: value, .. } | Self::Chance { p: value, .. }) = self;
        *value
    }
}
