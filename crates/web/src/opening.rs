//! Tells what the files that a user opens are.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use tsify::Tsify;
use warodds::workbench::{self, Edit, Fault, Toml};
use warodds::{Scenario, War};

use crate::document;
use crate::refusal::Refusal;

const NONE: &str = "it is not a scenario, rules or a library";
/// The endings of the libraries whose own errors say why a file is none.
const FORMATS: [&str; 7] = ["json", "md", "markdown", "html", "htm", "yaml", "yml"];

/// Whatever is in neither of these is rules or a library.
#[derive(Default, Serialize, Tsify)]
pub struct Sorted {
    scenarios: Vec<Found>,
    /// By path, why each is none of the three.
    strays: BTreeMap<String, Vec<Fault>>,
}

/// A scenario among some files. A war file becomes one.
#[derive(Serialize, Tsify)]
struct Found {
    path: String,
    title: Option<String>,
    text: String,
}

pub fn sort(files: &BTreeMap<String, String>) -> Sorted {
    let mut sorted = Sorted::default();
    for (path, text) in files {
        match scenario(path, text) {
            Ok(found) => sorted.scenarios.extend(found),
            Err(refusal) => _ = sorted.strays.insert(path.clone(), refusal.faults()),
        }
    }
    sorted
}

/// `None` for rules or a library.
fn scenario(path: &str, text: &str) -> Result<Option<Found>, Refusal> {
    let extension = Path::new(path).extension().unwrap_or_default().to_ascii_lowercase();
    let toml = match extension.to_str().unwrap_or_default() {
        _ if text.trim().is_empty() => return Err(Refusal::Plain("it is empty".into())),
        // The columns of a sheet may have to be mapped before it can be read.
        "rules" | "csv" | "tsv" | "xlsx" | "xlsm" | "ods" => return Ok(None),
        "toml" => text.to_owned(),
        "json" => scenario_in_json(text).unwrap_or_default(),
        "in" => War::parse(text.into(), path)?.to_toml(true),
        // Stat blocks and sheets have this ending too.
        "txt" => War::parse(text.into(), path).map(|war| war.to_toml(true)).unwrap_or_default(),
        _ => String::new(),
    };
    let read = document::edit(&toml, &[]).map_err(Refusal::Plain)?;
    if !read.sides.is_empty() {
        return Ok(Some(Found {
            path: path.into(),
            title: read.document["title"].as_str().map(Into::into),
            text: toml,
        }));
    }
    match workbench::read_library(path) {
        // A library may name others that have not been opened.
        Err(error) if extension == "toml" && read.document.get("library").is_none() => Err(error.into()),
        Err(error) if FORMATS.iter().any(|known| extension == *known) => {
            Err(Refusal::Plain(format!("{NONE}: {}", error.message())))
        }
        Err(_) if extension != "toml" => Err(Refusal::Plain(NONE.into())),
        _ => Ok(None),
    }
}

/// The forms edit TOML, so a scenario in JSON becomes that.
fn scenario_in_json(text: &str) -> Option<String> {
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()).ok()?;
    let serde_json::Value::Object(mut keys) = parsed.value?.into() else { return None };
    let sides = keys.shift_remove("sides")?;
    let set = |path: &[&str], value: &Toml| Edit::Set {
        path: path.iter().map(|&key| key.into()).collect(),
        value: Some(value.clone()),
    };
    let own = keys.iter().filter(|(key, _)| *key != "$schema").map(|(key, value)| set(&[key], value));
    let sides = sides.as_object()?.iter().map(|(side, units)| set(&["sides", side], units));
    Some(document::edit("", &Vec::from_iter(own.chain(sides))).ok()?.text)
}

/// The paths of the files that a scenario reads.
pub fn needs(path: &str) -> Result<Vec<String>, Refusal> {
    Ok(Scenario::load(path)?.files().map(|file| workbench::plain_path(file).display().to_string()).collect())
}

/// The paths that it looks for in vain, as far as it can be read.
pub fn missing(path: &str) -> Vec<String> {
    _ = Scenario::load(path);
    workbench::missing().iter().map(|file| file.display().to_string()).collect()
}
