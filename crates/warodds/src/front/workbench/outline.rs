//! What the forms of one scenario are made from.

use std::path::Path;

use indexmap::IndexSet;
use serde_json::{Map, Value, json};
use warodds_lang::types::{RecordId, Type};

use super::declarations::{declarations, written};
use super::settings::record_lists;
use crate::common::error::Result;
use crate::front::host::Disk;
use crate::scenario::library::{Libraries, LibraryItem};
use crate::scenario::reader::Reader;
use crate::scenario::{Entry, Scenario, values};
use crate::sources::loader::Loader;
use crate::sources::rulebook::Rulebook;

/// The declarations of a scenario's rules, the items of its libraries, and its units as they will fight.
///
/// A scenario with a fault needs its forms too. So it gets those of its `rules` alone, and no `sides`.
///
/// # Errors
/// If the rules cannot be read either.
pub fn outline(path: &str, rules: &str) -> Result<Value> {
    let Ok(scenario) = Scenario::load(path) else {
        let mut loader = Loader::new(Disk);
        let rulebook = Rulebook::load(&mut loader, rules.as_ref(), Path::new(""), None)?;
        let libraries = Libraries::new(&mut loader, &rulebook);
        return Ok(json!({ "rules": declarations(&rulebook.rules), "library": library(&libraries), "fight": null }));
    };
    let sides =
        scenario.sides.iter().map(|side| Vec::from_iter(side.entries.iter().map(|entry| unit(&scenario, entry))));
    let fight = json!({
        "sides": Vec::from_iter(sides),
        "lists": lists(&scenario)?,
        "measures": Vec::from_iter(scenario.measures.iter().map(|(name, _)| name)),
    });
    Ok(
        json!({ "rules": declarations(&scenario.rules), "library": library(&scenario.catalog.libraries), "fight": fight }),
    )
}

fn unit(scenario: &Scenario, entry: &Entry) -> Value {
    let stats = values::stats(&scenario.rules, RecordId::UNIT).filter_map(|stat| {
        Some((stat.key.to_owned(), written(&scenario.rules, &stat.field.ty, &entry.stats.parts()[stat.index])?))
    });
    json!({ "stats": Map::from_iter(stats), "leftOut": entry.left_out() })
}

/// The key under which the scenario describes each record, if it does.
fn lists(scenario: &Scenario) -> Result<Map<String, Value>> {
    let named = record_lists(scenario)?.into_iter();
    Ok(named.map(|(id, list)| (scenario.rules.record(id).name.clone(), list.key.into())).collect())
}

/// By name, the stats of a record's items that differ from the defaults.
fn items(libraries: &Libraries, id: RecordId) -> Map<String, Value> {
    const MOST_ITEMS: usize = 2000;
    let mut items = Map::new();
    for item in libraries.choices(id, true).take(MOST_ITEMS) {
        let read = Reader::new(libraries).written_record(id, &item.known, Some(item)).ok();
        let stats = read.and_then(|record| written(&libraries.rules, &Type::Record(id), &record));
        items.entry(&item.name).or_insert(stats.unwrap_or_else(|| json!({})));
    }
    items
}

/// The units with their plain columns, and the names and stats of each record's items.
fn library(libraries: &Libraries) -> Value {
    let mut units = Vec::<Map<String, Value>>::new();
    let mut seen = IndexSet::new();
    for item in libraries.choices(RecordId::UNIT, true).chain(libraries.with_a_stat()) {
        let health = item.whole.get("health").and_then(|health| health.text().ok());
        // A unit that follows a formula is no namesake of one that does not.
        if seen.insert((&item.name, health.is_some_and(|health| health.starts_with('=')))) {
            units.push(columns(item));
        }
    }
    let names = |id| IndexSet::<&str>::from_iter(libraries.choices(RecordId(id), true).map(|item| item.name.as_str()));
    let records =
        libraries.rules.records.iter().enumerate().map(|(id, record)| (record.name.clone(), json!(names(id))));
    let stats = (RecordId::PARAMS.0 + 1..libraries.rules.records.len())
        .map(|id| (libraries.rules.records[id].name.clone(), items(libraries, RecordId(id)).into()));
    json!({ "units": units, "names": Map::from_iter(records), "stats": Map::from_iter(stats) })
}

fn columns(item: &LibraryItem) -> Map<String, Value> {
    let pairs = item.whole.pairs().unwrap_or_default().iter();
    pairs.filter_map(|pair| Some((pair.key.to_lowercase(), pair.node.text().ok()?.into()))).collect()
}
