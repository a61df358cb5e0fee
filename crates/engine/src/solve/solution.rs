//! What the solver finds.

use crate::program::Figures;

/// The values of one figure, over the fights that finish and meet its condition. Nothing is divided by their chance.
#[derive(Clone, Debug, Default)]
pub struct Weights {
    /// The lowest values, rising. A tally has none.
    pub histogram: Vec<(i64, f64)>,
    pub sum: f64,
    /// The greatest size that it was seen to take.
    pub largest: f64,
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub figures: Figures,
    pub finished: f64,
    pub endless: f64,
    /// Fights that go on for ever unless a die explodes further than is followed.
    pub unproved: f64,
    /// The probability that was not followed. Any figure could have it.
    pub lost: f64,
    /// What a side that plays best could gain by other play, as a score and in the measure that it may aim for.
    pub doubt: [f64; 2],
    /// The allowance for rounding, relative to each figure.
    pub rounding: f64,
    pub weights: Vec<Weights>,
    pub survives: Vec<f64>,
    pub states: u64,
}
