//! The program form of a fight, lowering to it, and the engines that run it.
//!
//! [`lower`] specialises checked rules to a scenario. [`Draft::program`] prepares that for one engine: [`replay`]
//! interprets a fight, [`sample`] runs many as native code, and [`solve`] finds the exact odds. Where a side
//! is to [`play`] best, its choices come from the solver or from a search. A [`Forecast`] says what each engine would cost,
//! and [`influence`] which values of a scenario cannot affect its fight.

mod choices;
#[cfg(feature = "native")]
mod compile;
#[cfg(test)]
mod conformance;
mod execute;
mod forecast;
mod fuel;
pub mod influence;
mod lower;
pub mod map;
mod matrix;
mod optimise;
pub mod play;
mod position;
mod program;
mod random;
pub mod replay;
pub mod sample;
pub mod solve;
mod sorting;

pub use forecast::Forecast;
pub use lower::{
    Adjustable, Catalog, PASS, Setup, Side, Unit, lower, lower_family, lower_in_place_of_battle, lower_with_notes,
    lower_with_scenes,
};
pub use program::draft::Draft;
pub use program::{Aim, Ending, KeyedTally, Program, Purpose, Secrecy};
pub use random::mix;
