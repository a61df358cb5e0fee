//! One fight, blow by blow.
//!
//! [`tell`] fights a run and gives its [`story`], with any [`choices`]. The others choose the run: [`search`] the first that ends in some way,
//! [`examples`] those that illustrate some odds, and [`war`] the one that a war file scripts.

mod choices;
pub(crate) mod examples;
pub(crate) mod search;
pub(crate) mod standstill;
pub(crate) mod story;
pub(crate) mod tell;
pub(crate) mod war;
