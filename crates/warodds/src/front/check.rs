//! Checks a file of any kind.

use std::path::Path;

use warodds_lang::diagnostic::collect_all;
use warodds_lang::types::RecordId;

use super::host::Disk;
use super::options::Options;
use super::war::War;
use crate::common::command;
use crate::common::error::Result;
use crate::common::text::counted;
use crate::scenario::document::Node;
use crate::scenario::library::{self, Libraries, LibraryFile};
use crate::scenario::reader::Reader;
use crate::scenario::{Scenario, read, unit, values};
use crate::sources::loader::{Loader, Opened};
use crate::sources::rulebook::Modules;
use crate::sources::shipped;
use crate::study::expect;

/// What [`check`] found in a sound file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checked {
    /// What the file is, in a few words.
    pub summary: String,
    /// What is doubtful in it.
    pub warnings: Vec<String>,
}

/// Checks a rules file, a scenario, a library or a war file. A scenario also fights a few fights.
///
/// A library is held against `rules`, or else those that it names.
///
/// # Errors
/// The first error in the file, which holds the [others](crate::Error::others).
pub fn check(path: impl AsRef<Path>, rules: Option<&Path>) -> Result<Checked> {
    check_with_columns(path, rules, &[])
}

/// As [`check`], for a sheet with titles of its own. Each of `columns` is a stat and the title of the column that has
/// it, as in `strength=Sp. Atk`.
///
/// # Errors
/// As for [`check`].
pub fn check_with_columns(path: impl AsRef<Path>, rules: Option<&Path>, columns: &[String]) -> Result<Checked> {
    let (path, mut loader) = (path.as_ref(), Loader::new(Disk));
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if extension == "rules" || loader.names_rules(path) || loader.names_module(path) {
        return check_rules(loader, path);
    }
    if matches!(extension.as_str(), "in" | "txt") && rules.is_none() {
        let replay = War::load(path)?.fight(false, &Options::new())?;
        return Ok(Checked {
            summary: format!("a war of {}", counted(replay.rounds, "round")),
            warnings: replay.warnings,
        });
    }
    let opened = loader.open(path, Path::new(""), shipped::EXAMPLES, None)?;
    let has_units = |document: &Node| {
        let has_records = !library::split_records(document, &[]).1.is_empty();
        has_records || document.get("units").or(document.get("library")).is_some()
    };
    let is_library = match Node::document(loader.sources.text(opened.span.file), opened.span) {
        Ok(document) if document.get("sides").is_some() => false,
        document => {
            library::is_not_toml(&path.to_string_lossy()) || document.is_ok_and(|document| has_units(&document))
        }
    };
    if is_library {
        return check_library(loader, &opened, rules, columns);
    }
    let scenario = read::scenario(loader, &opened, path.display().to_string())?;
    if !scenario.expectations.is_empty() {
        expect::targets(&scenario.fight(None)?)?;
    }
    // To find the best play would take far longer than the rest.
    let options = Options::new().runs(if scenario.moves.rounds > 0 { 1 } else { 4 }).seed(1);
    let odds = Scenario { best: Vec::new(), ..scenario.clone() }.odds(&options)?;
    Ok(Checked {
        summary: format!(
            "a scenario with {} and {}",
            counted(odds.wins.len(), "side"),
            counted(odds.units.len(), "unit")
        ),
        warnings: if scenario.best.is_empty() { odds.warnings } else { scenario.warnings() },
    })
}

fn check_rules(mut loader: Loader, path: &Path) -> Result<Checked> {
    let opened = loader.open(path, Path::new(""), &[shipped::RULES, shipped::MODULES].concat(), None)?;
    let modules = Modules::read(&mut loader, &opened)?;
    let rules = modules.checked(&mut loader)?.rules;
    for (module, test) in modules.own_tests() {
        modules.for_test(&loader, module, test)?;
    }
    let [stats, params] = [RecordId::UNIT, RecordId::PARAMS].map(|record| values::stats(&rules, record).count());
    let kind = if rules.has_battle { "rules with" } else { "a module for other rules to `use`, with no `battle`," };
    let summary = format!("{kind} {} and {}", counted(stats, "stat"), counted(params, "param"));
    Ok(Checked { summary, warnings: loader.warnings })
}

fn check_library(mut loader: Loader, opened: &Opened, rules: Option<&Path>, columns: &[String]) -> Result<Checked> {
    let files = LibraryFile::read_for_caller(&mut loader, opened, columns)?;
    let summary = |units| format!("a library of {}", counted(units, "unit"));
    let Some(rulebook) = files[0].rulebook(&mut loader, opened, rules)? else {
        let units: usize = files.iter().map(LibraryFile::unit_count).sum();
        return Ok(Checked { summary: summary(units), warnings: vec![command::STATS_NOT_CHECKED.into()] });
    };
    let mut libraries = Libraries::new(&mut loader, &rulebook);
    libraries.add(&mut loader, files, None)?;
    let items = libraries.items.iter().map(|item| match item.of {
        RecordId::UNIT => unit::of_library(&libraries, item).map(drop),
        record => Reader::new(&libraries).written_record(record, &libraries.usable(item)?.known, Some(item)).map(drop),
    });
    loader.check(collect_all(items))?;
    let summary = match libraries.items.len() - libraries.units().count() {
        0 => summary(libraries.items.len()),
        records => format!("{} and {}", summary(libraries.units().count()), counted(records, "record")),
    };
    Ok(Checked { summary, warnings: loader.warnings })
}
