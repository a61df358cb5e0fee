//! Turns fifth-edition characters, as Foundry or D&D Beyond exports them, into a library for the `d20` rules.
//!
//! Each format is a thin reader onto a `sheet`. From that, `unit` writes the names of its classes, feats, items and
//! spells, which `names` holds against the built-in libraries. The figures that a sheet may have rolled or set by hand
//! are written beside those: health, armour class and ability scores.

mod beyond;
mod foundry;
mod names;
mod sheet;
mod unit;

use serde_json::Value;

use crate::exchange::{Fault, Library, Vocabulary};
use crate::monsters::{documents, table};
use sheet::Sheet;

/// A bestiary is large, and this spares it being parsed twice.
pub fn may_have_characters(text: &str) -> bool {
    text.contains("\"character\"") || text.contains("\"baseHitPoints\"")
}

/// `None` if the text has no character.
pub fn library(text: &str, known: &Vocabulary) -> Result<Option<Library>, Fault> {
    let mut units = Vec::new();
    for document in documents::split(text)?.0 {
        let listed = ["actors", "characters"].iter().find_map(|&key| document.data[key].as_array());
        let all = document.data.as_array().or(listed).map_or(std::slice::from_ref(&document.data), Vec::as_slice);
        for sheet in all.iter().filter_map(sheet) {
            units.push(unit::unit(&sheet.map_err(|message| Fault::new(document.at, message))?, known));
        }
    }
    Ok((!units.is_empty()).then(|| Library { toml: table::library(&units), faults: Vec::new() }))
}

fn sheet(data: &Value) -> Option<Result<Sheet, String>> {
    let sheet = foundry::sheet(data).or_else(|| beyond::sheet(data))?;
    Some(sheet.check().map(|()| sheet))
}
