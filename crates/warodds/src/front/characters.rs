//! Players' characters from other tools, written out as a library.

use std::path::Path;

use warodds_import::{Imported, Request};
use warodds_lang::diagnostic::Span;

use super::host::{self, Disk};
use crate::common::error::Result;
use crate::common::text::visible;
use crate::scenario::document::Node;
use crate::scenario::library::Libraries;
use crate::scenario::unit;
use crate::sources::files::{LARGEST_DOCUMENT, name_of};
use crate::sources::loader::Loader;
use crate::sources::rulebook::Rulebook;
use crate::sources::vocabulary;

/// What [`read_characters`] made of a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImportedCharacters {
    /// A library in TOML for the `d20` rules.
    pub library: String,
    /// For each character that has any, what is not modelled of it.
    pub warnings: Vec<String>,
}

/// Reads characters as Foundry or D&D Beyond exports them, in JSON. The path `-` is standard input.
///
/// # Errors
/// If the file cannot be read or has no character, or if one lacks a class or an ability score.
pub fn read_characters(path: impl AsRef<Path>) -> Result<ImportedCharacters> {
    let (path, mut loader) = (path.as_ref(), Loader::new(Disk));
    let span = loader.sources.add(name_of(path), host::read_text(path, LARGEST_DOCUMENT)?);
    let text = loader.sources.text(span.file).into();
    let Imported::Library(library) =
        loader.import(&Request::Characters { text, known: vocabulary::of_characters() }, span)?
    else {
        let error = Span { end: 0, ..span }.error("this file has no character");
        return loader
            .check(Err(error.help("in Foundry, choose Export Data on the actor; for D&D Beyond, save its JSON")));
    };
    let rulebook = Rulebook::load(&mut loader, "d20".as_ref(), Path::new(""), None)?;
    let libraries = Libraries::new(&mut loader, &rulebook);
    let span = loader.sources.add(format!("{} (as imported)", path.display()), library.toml.clone());
    let (document, mut warnings) = (loader.check(Node::document(&library.toml, span))?, Vec::new());
    for written in document.get("units").map(Node::items).unwrap_or_default().iter() {
        let entry = loader.check(unit::of_scenario(&libraries, written))?;
        let (name, left_out) = (entry.name(), entry.left_out().join("; "));
        warnings.extend(
            (!left_out.is_empty()).then(|| visible(&format!("{name} fights without: {left_out}")).into_owned()),
        );
    }
    Ok(ImportedCharacters { library: library.toml, warnings })
}
