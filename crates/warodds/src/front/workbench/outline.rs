//! What the forms of one scenario are made from.

use std::collections::BTreeSet;
use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use serde_json::json;
use warodds_lang::datum::Datum;
use warodds_lang::types::{RecordId, Type};

use super::board::{Board, board};
use super::declarations::{Declarations, declarations, written};
use super::edits::{Table, Toml};
use super::writer::record_lists;
use crate::common::error::Result;
use crate::common::text::folded;
use crate::front::host::Disk;
use crate::scenario::library::{Libraries, LibraryItem};
use crate::scenario::reader::Reader;
use crate::scenario::values::{self, StatField};
use crate::scenario::{Entry, Scenario};
use crate::sources::loader::Loader;
use crate::sources::rulebook::Rulebook;
use crate::sources::shipped::{self, Shipped};

/// The declarations of a scenario's rules, the items of its libraries, and its units as they will fight.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Outline {
    rules: Declarations,
    library: Library,
    /// A scenario with a fault has none.
    fight: Option<Fight>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
struct Library {
    units: Vec<LibraryUnit>,
    /// These are by record, and the last two then by name.
    names: IndexMap<String, Vec<String>>,
    stats: IndexMap<String, Table>,
    /// The stats of what each of the scenario's own records is like.
    models: IndexMap<String, Table>,
    /// For each trait that has a name, which of the rules' traits it is.
    traits: IndexMap<String, String>,
    /// For each record, the names that go with another, as `+1` does.
    qualifiers: IndexMap<String, Vec<String>>,
    /// The param that says which edition a name means, and its values.
    variants: Option<(String, Vec<String>)>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
struct LibraryUnit {
    name: String,
    /// Those that are plain values.
    columns: IndexMap<String, String>,
    /// Whether its health follows from a formula or from its parts, as that of a class does from its level.
    is_built: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
struct Fight {
    sides: Vec<Vec<Whole>>,
    /// Each name with its formula.
    measures: Vec<(String, String)>,
    /// The key under which the scenario describes each record, if it does.
    lists: IndexMap<String, String>,
    board: Option<Board>,
    /// Whether its rules are a game that has standard foes to rate a unit against.
    has_trial: bool,
}

/// A unit as it will fight.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
struct Whole {
    stats: Table,
    /// What its own lists, tables and records would be if it did not give them.
    beneath: Table,
    left_out: Vec<String>,
}

/// A scenario with a fault needs its forms too. So it gets those of its `rules` alone.
///
/// # Errors
/// If the rules cannot be read either.
pub fn outline(path: &str, rules: &str) -> Result<Outline> {
    let Ok(scenario) = Scenario::load(path) else {
        let mut loader = Loader::new(Disk);
        let rulebook = Rulebook::load(&mut loader, rules.as_ref(), Path::new(""), None)?;
        let libraries = Libraries::new(&mut loader, &rulebook);
        return Ok(Outline { rules: declarations(&rulebook.rules), library: library(&libraries), fight: None });
    };
    let sides = scenario.sides.iter().map(|side| side.entries.iter().map(|entry| unit(&scenario, entry)).collect());
    let lists =
        record_lists(&scenario)?.into_iter().map(|(id, list)| (scenario.rules.record(id).name.clone(), list.key));
    let fight = Fight {
        sides: sides.collect(),
        measures: scenario.measure_texts(),
        lists: lists.collect(),
        board: board(&scenario),
        has_trial: Shipped::named(shipped::TRIALS, rules).is_some(),
    };
    Ok(Outline {
        rules: declarations(&scenario.rules),
        library: library(&scenario.catalog.libraries),
        fight: Some(fight),
    })
}

fn unit(scenario: &Scenario, entry: &Entry) -> Whole {
    let all = || values::stats(&scenario.rules, RecordId::UNIT);
    let value = |stat: StatField, stats: &Datum| {
        Some((stat.key.to_owned(), written(&scenario.rules, &stat.field.ty, &stats.parts()[stat.index])?))
    };
    let has_parts =
        |ty: &Type| matches!(ty.present(), Type::List(_) | Type::Bag(_) | Type::Table(..) | Type::Record(_));
    let own = all().filter(|stat| has_parts(&stat.field.ty) && entry.written().get(&folded(stat.key)).is_some());
    Whole {
        stats: all().filter_map(|stat| value(stat, &entry.stats)).collect(),
        beneath: own.filter_map(|stat| value(stat, &scenario.without_own(entry, stat.key)?)).collect(),
        left_out: entry.left_out(),
    }
}

fn items(libraries: &Libraries, id: RecordId) -> Table {
    const MOST_ITEMS: usize = 2000;
    let mut items = Table::new();
    for item in libraries.choices(id, true).take(MOST_ITEMS) {
        items.entry(&item.name).or_insert_with(|| stats_of(libraries, item).unwrap_or_else(|| json!({})));
    }
    items
}

fn library(libraries: &Libraries) -> Library {
    let mut units = Vec::new();
    let mut seen = IndexSet::new();
    for item in libraries.choices(RecordId::UNIT, true).chain(libraries.with_a_stat()) {
        let columns = columns(item);
        let is_built = columns.get("health").map_or(item.whole.get("like").is_none(), |health| health.starts_with('='));
        // A unit that is built is no namesake of one that is not.
        if seen.insert((&item.name, is_built)) {
            units.push(LibraryUnit { name: item.name.clone(), columns, is_built });
        }
    }
    let (mut names, mut stats, mut models) = (IndexMap::new(), IndexMap::new(), IndexMap::new());
    for id in
        [RecordId::UNIT, RecordId::SIDE, RecordId::PARAMS].into_iter().chain(libraries.rules.describable_records())
    {
        let record = libraries.rules.record(id);
        let all = IndexSet::<_>::from_iter(libraries.choices(id, true).map(|item| item.name.clone()));
        names.insert(record.name.clone(), Vec::from_iter(all));
        stats.extend((id > RecordId::PARAMS).then(|| (record.name.clone(), items(libraries, id))));
        let own = libraries.items.iter().filter(|item| item.of == id && item.is_the_scenarios());
        models.insert(
            record.name.clone(),
            own.filter_map(|item| Some((item.name.clone(), model(libraries, item)?))).collect(),
        );
    }
    let values = || BTreeSet::from_iter(libraries.variants()).into_iter().map(String::from).collect();
    let variants = libraries.variant_param().map(|param| (param.key.to_owned(), values()));
    let qualifiers = libraries.rules.describable_records().map(|id| {
        (libraries.rules.record(id).name.clone(), libraries.qualifiers(id).map(|item| item.name.clone()).collect())
    });
    Library { units, names, stats, models, traits: traits(libraries), qualifiers: qualifiers.collect(), variants }
}

fn traits(libraries: &Libraries) -> IndexMap<String, String> {
    let (rules, mut traits) = (&libraries.rules, IndexMap::new());
    for item in rules.any_trait.into_iter().flat_map(|any| libraries.choices(any, true)) {
        if let Ok(number) = Reader::new(libraries).trait_described(item.of, &item.known, Some(item)) {
            traits.entry(item.name.clone()).or_insert_with(|| rules.traits[number].name.clone());
        }
    }
    traits
}

fn model(libraries: &Libraries, item: &LibraryItem) -> Option<Toml> {
    let like = item.known.get("like")?;
    stats_of(libraries, libraries.find(item.of, like.text().ok()?, like.span, Some(item)).ok()?)
}

/// Those that differ from the defaults.
fn stats_of(libraries: &Libraries, item: &LibraryItem) -> Option<Toml> {
    let record = Reader::new(libraries).written_record(item.of, &item.known, Some(item)).ok()?;
    written(&libraries.rules, &Type::Record(item.of), &record)
}

fn columns(item: &LibraryItem) -> IndexMap<String, String> {
    let pairs = item.whole.pairs().unwrap_or_default().iter();
    pairs.filter_map(|pair| Some((pair.key.to_lowercase(), pair.node.text().ok()?.into()))).collect()
}
