//! Stat blocks, written out as a library.

use std::path::Path;

use warodds_import::{Imported, Request};
use warodds_lang::diagnostic::Span;

use super::host::{self, Disk};
use crate::common::error::{Error, Result};
use crate::sources::files::{LARGEST_DOCUMENT, name_of};
use crate::sources::loader::Loader;
use crate::sources::shipped;

/// What [`read_monsters`] made of a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImportedMonsters {
    /// A library in TOML for the `d20` rules. Each unit's `left_out` lists what is not modelled.
    pub library: String,
    /// One for each monster that could not be read.
    pub warnings: Vec<String>,
}

/// Reads stat blocks in plain text, Markdown, HTML, or another tool's JSON or YAML. The path `-` is standard input.
///
/// # Errors
/// If the file cannot be read or has no monsters, or if half of them lack a name, an armour class or hit points.
pub fn read_monsters(path: impl AsRef<Path>) -> Result<ImportedMonsters> {
    let (path, mut loader) = (path.as_ref(), Loader::new(Disk));
    if warodds_import::is_workbook(&path.to_string_lossy()) {
        let error = Error::input(format!("{} is a workbook, and has no stat blocks", path.display()));
        return Err(error.hint("a scenario can name it as a library as it is".to_owned()));
    }
    let span = loader.sources.add(name_of(path), host::read_text(path, LARGEST_DOCUMENT)?);
    let request = Request::Monsters { text: loader.sources.text(span.file).into(), spells: shipped::spell_names() };
    let Imported::Library(library) = loader.import(&request, span)? else { unreachable!("monsters give a library") };
    for fault in library.faults {
        let at = fault.at.unwrap_or(0);
        loader.warn(Span::new(span.file, at..at).error(fault.message));
    }
    Ok(ImportedMonsters { library: library.toml, warnings: loader.warnings })
}

/// The library that [`read_monsters`] gives.
///
/// # Errors
/// As for that.
pub fn import_monsters(path: impl AsRef<Path>) -> Result<String> {
    read_monsters(path).map(|imported| imported.library)
}
