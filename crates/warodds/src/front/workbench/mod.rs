//! What the page in a browser needs beyond the public API. This is its plumbing, and no part of the stable API.
//!
//! An `outline` of a scenario has what its forms are made from, with the `declarations` of its rules. `settings` and a
//! `renaming` become `edits` to its text, through the `writer`. A result goes to the page in its `forms`, and `differences`
//! puts two scenarios' into words. The page's types are derived from the ones here.

mod board;
mod declarations;
mod differences;
mod edits;
mod forms;
mod outline;
mod renaming;
mod settings;
mod writer;

use std::path::Path;

use serde::Serialize;

pub use super::desk::{lay_out, missing, use_importers};
use super::host::{self, Disk};
use super::options::Options;
use crate::common::error::{Error, Result};
pub use crate::odds::estimator::Estimator;
use crate::odds::figures::Odds;
use crate::replay::examples;
use crate::replay::story::Replay;
use crate::scenario::Scenario;
use crate::scenario::library::LibraryFile;
pub use crate::sources::files::plain as plain_path;
use crate::sources::loader::Loader;
pub use crate::sources::texts::refuse_other_kinds;
pub use differences::differences;
pub use edits::{Edit, Step, Table, Toml};
pub use forms::Forms;
pub use outline::{Outline, outline};
pub use renaming::{Renaming, edits_for_renaming};
pub use settings::edits_for_settings;

/// An error, as an editor shows it.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Fault {
    /// What is wrong.
    pub message: String,
    /// What may help.
    pub hints: Vec<String>,
    /// The file that it is in.
    pub file: Option<String>,
    /// The line and the column from 1, and the length, all in characters.
    pub place: Option<(usize, usize, usize)>,
    /// In a TOML file, the way to the value.
    pub path: Vec<Step>,
    /// What each of those steps is called.
    pub within: Vec<String>,
}

/// An error and the others that it holds. They have no `path` yet.
pub fn faults(error: &Error) -> Vec<Fault> {
    let fault = |error: &Error| Fault {
        message: error.message().into(),
        hints: [error.trace(), error.hints()].concat(),
        file: error.place().map(|(file, ..)| file.into()),
        place: error.place().map(|(_, line, column)| (line, column, error.marked().chars().count())),
        ..Fault::default()
    };
    [error].into_iter().chain(error.others()).map(fault).collect()
}

/// The odds from so many `runs`, as soon as they can be had. They may lack some warnings.
///
/// # Errors
/// As for [`Scenario::odds`].
pub fn estimate(estimator: &mut Estimator, scenario: &Scenario, runs: u64, options: Options) -> Result<Odds> {
    let options = options.runs(runs);
    let quick = estimator.sample(scenario, runs, &options.plan([scenario])?);
    quick.map_or_else(|| scenario.odds(&options), Ok)
}

/// A fight with the likeliest outcome and the median length.
pub fn typical_fight(odds: &Odds) -> Option<Replay> {
    examples::of(odds, &examples::Stage::of(odds, host::cores())?).into_iter().next().map(|(_, fight)| fight)
}

/// Reads a library as far as that can be done without rules.
///
/// # Errors
/// If it is none.
pub fn read_library(path: &str) -> Result<()> {
    let mut loader = Loader::new(Disk);
    let opened = loader.open(path.as_ref(), Path::new(""), &[], None)?;
    LibraryFile::read_for_caller(&mut loader, &opened, &[]).map(drop)
}
