//! Tells what the files that a user opens are.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};
use warodds::{Scenario, War};

use crate::document;
use crate::refusal::Refusal;

/// The scenarios among some files. A war file becomes one.
///
/// A file that ought to be TOML or a war, and is not, is refused unless the files are a whole folder's.
pub fn scenarios(files: &BTreeMap<String, String>, is_folder: bool) -> Result<Value, Refusal> {
    let mut found = Vec::new();
    for (path, text) in files {
        match scenario(path, text) {
            Ok(scenario) => found.extend(scenario),
            Err(refusal) if !is_folder => return Err(refusal),
            Err(_) => {}
        }
    }
    Ok(found.into())
}

fn scenario(path: &str, text: &str) -> Result<Option<Value>, Refusal> {
    let extension = Path::new(path).extension().unwrap_or_default().to_ascii_lowercase();
    let text = match extension.to_str() {
        Some("toml") => text.to_owned(),
        Some("in") => War::parse(text.into(), path)?.to_toml(true),
        // Stat blocks and sheets have this ending too.
        Some("txt") => War::parse(text.into(), path).map(|war| war.to_toml(true)).unwrap_or_default(),
        _ => return Ok(None),
    };
    let read = document::edit(&text, &[]).map_err(|message| Refusal::Plain(format!("{path}: {message}")))?;
    let has_sides = read["sides"].as_array().is_some_and(|sides| !sides.is_empty());
    Ok(has_sides.then(|| json!({ "path": path, "title": read["document"]["title"].as_str(), "text": text })))
}

/// The paths of the files that a scenario reads.
pub fn needs(path: &str) -> Result<Value, Refusal> {
    Ok(Scenario::load(path)?.files().map(|file| warodds::workbench::plain_path(file).display().to_string()).collect())
}
