//! What the page in a browser needs beyond the public API. This is its plumbing, and no part of the stable API.
//!
//! An `outline` of a scenario has what its forms are made from, with the `declarations` of its rules. `settings` become
//! changes to its text.

mod declarations;
mod outline;
mod settings;

use serde::Serialize;

pub use super::desk::lay_out;
use super::host;
use crate::common::error::Error;
use crate::odds::figures::Odds;
use crate::replay::examples;
use crate::replay::story::Replay;
use crate::report::html;
pub use crate::sources::files::plain as plain_path;
pub use outline::outline;
pub use settings::{edits_for, params_of};

/// An error, as an editor shows it.
#[derive(Serialize)]
pub struct Fault {
    message: String,
    hints: Vec<String>,
    /// The file that it is in.
    pub file: Option<String>,
    /// The line and the column from 1, and the length, all in characters.
    pub place: Option<[usize; 3]>,
}

/// An error and the others that it holds.
pub fn faults(error: &Error) -> Vec<Fault> {
    let fault = |error: &Error| Fault {
        message: error.message().into(),
        hints: error.hints().into(),
        file: error.place().map(|(file, ..)| file.into()),
        place: error.place().map(|(_, line, column)| [line, column, error.marked().chars().count()]),
    };
    [error].into_iter().chain(error.others()).map(fault).collect()
}

/// The page of some odds without its example fights, which take a while to find.
pub fn plain_page(odds: &Odds) -> String {
    html::odds::page(odds, &[])
}

/// A fight with the likeliest outcome and the median length.
pub fn typical_fight(odds: &Odds) -> Option<Replay> {
    examples::of(odds, host::cores()).into_iter().next().map(|(_, fight)| fight)
}
