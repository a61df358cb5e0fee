//! What the page in a browser needs beyond the public API. This is its plumbing, and no part of the stable API.
//!
//! An `outline` of a scenario has what its forms are made from, with the `declarations` and the `presentation` of its rules. `settings` and a
//! `renaming` become `edits` to its text, through the `writer`. A result goes to the page in its `forms`, and `differences`
//! puts two scenarios' into words. The page's types are derived from the ones here.

mod board;
mod declarations;
mod differences;
mod edits;
mod forms;
mod outline;
mod presentation;
mod renaming;
mod settings;
mod writer;

use std::path::Path;

use serde::Serialize;

pub use super::desk::{lay_out, missing, use_importers};
use super::host::{self, Disk};
use super::options::Options;
use crate::common::error::{Error, ErrorKind, Result};
use crate::odds::effort;
pub use crate::odds::estimator::Estimator;
use crate::odds::figures::Odds;
use crate::replay::examples;
use crate::replay::story::Replay;
use crate::scenario::Scenario;
use crate::scenario::library::{self, LibraryFile};
pub use crate::sources::files::plain as plain_path;
use crate::sources::loader::Loader;
use crate::sources::rulebook::Rulebook;
pub use crate::sources::texts::refuse_other_kinds;
use crate::study::credit;
pub use differences::differences;
pub use edits::{Edit, Step, Table, Toml};
pub use forms::Forms;
pub use outline::{Outline, outline};
pub use renaming::{Renaming, edits_for_renaming};
pub use settings::edits_for_settings;

/// An error, as an editor shows it.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Fault {
    /// What is wrong.
    pub message: String,
    /// Whether it is only that a search found nothing.
    pub is_not_found: bool,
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
        is_not_found: error.kind() == ErrorKind::NotFound,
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

/// Whether a fight might be solved while its user waits.
///
/// # Errors
/// If the scenario is wrong.
pub fn may_be_solved(scenario: &Scenario) -> Result<bool> {
    Ok(effort::may_be_solved(&scenario.fight(None)?))
}

/// Each name of a side's units, with the damage that they deal and what they heal, as means for one fight.
///
/// # Errors
/// As for [`Scenario::credit`].
pub fn shares(scenario: &Scenario, side: &str, options: &Options) -> Result<Vec<(String, f64, f64)>> {
    credit::shares(scenario, side, &options.plan([scenario])?)
}

/// The titles of a sheet's columns, each with the stat that it gives under `rules`. `mapped` is as for
/// [`check_with_columns`](crate::check_with_columns).
///
/// # Errors
/// If the file or the rules cannot be opened.
pub fn columns(path: &str, rules: &str, mapped: &[String]) -> Result<Vec<(String, Option<String>)>> {
    let mut loader = Loader::new(Disk);
    let rulebook = Rulebook::load(&mut loader, rules.as_ref(), Path::new(""), None)?;
    let opened = loader.open(path.as_ref(), Path::new(""), &[], None)?;
    library::titles(&mut loader, opened.span, &rulebook.rules, mapped)
}

/// A fight that ends as most do.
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
