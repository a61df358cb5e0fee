//! One fight, blow by blow.
//!
//! [`tell`] fights a run and makes its [`story`] from a [`recording`], with its [`board`] and any [`choices`]. The others choose the run: [`search`] the first that ends in some way,
//! [`examples`] those that illustrate some odds, and [`war`] the one that a war file scripts. [`falls`] replays many, for a heat map.

pub(crate) mod board;
mod choices;
pub(crate) mod examples;
pub(crate) mod falls;
mod recording;
pub(crate) mod search;
pub(crate) mod standstill;
pub(crate) mod story;
pub(crate) mod tell;
pub(crate) mod war;
