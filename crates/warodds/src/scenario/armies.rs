//! The units of a library as armies that can meet in pairs.

use std::path::Path;

use warodds_lang::diagnostic::{self, Diagnostic, Span};
use warodds_lang::number::{self, Fraction};
use warodds_lang::types::RecordId;

use super::catalog::Catalog;
use super::document::{Node, Value};
use super::library::{Libraries, LibraryFile, LibraryItem};
use super::lineup::{Army, Lineup};
use super::players;
use super::selection::{Selection, is_selection, refuse_stray_condition};
use super::wanted::split_column;
use super::{Entry, MOST_UNITS, Scenario, Side, Source, read, set, unit};
use crate::common::command;
use crate::common::error::{Error, Result};
use crate::common::text::{counted, grouped};
use crate::sources::loader::{Loader, Opened};
use crate::sources::shipped;
use crate::sources::texts::Sources;

/// Counting those that take no part.
const LARGEST_LIBRARY: usize = 2000;
/// How many of those get a warning of their own.
const MOST_NAMED: usize = 10;
pub(crate) const LARGEST_ARMY: usize = MOST_UNITS / 2;
pub(crate) const SIDES: [&str; 2] = ["first", "second"];

/// A scenario with a side for each list of armies, so that a setting can reach any of them.
///
/// One that the budget does not buy has a count of 0, since a setting may yet change its price.
pub(crate) fn open(mut loader: Loader, library: &Path, lineup: &Lineup) -> Result<Scenario> {
    let budget = lineup.budget.as_deref().map(Budget::parse).transpose()?;
    let opened = loader.open(library, Path::new(""), shipped::LIBRARIES, None)?;
    let (mut libraries, files, keys) = match &lineup.scenario {
        Some(scenario) => within(&mut loader, (library, &opened), scenario.as_ref(), &lineup.columns)?,
        None => alone(&mut loader, &opened, lineup)?,
    };
    if lineup.units.is_none() {
        refuse_if_too_many(files.iter().map(LibraryFile::unit_count).sum())?;
    }
    if libraries.rules.roles.len() > 2 {
        return Err(Error::input("a matrix needs rules that take two sides"));
    }
    libraries.add(&mut loader, files, budget.map(|budget| budget.key))?;
    let params = loader.check(read::settle_params(&mut libraries, keys.get("params"), opened.span))?;
    let mut catalog = Catalog::new(libraries);
    let (libraries, start) = (catalog.libraries.clone(), Span { end: 0, ..opened.span });
    let lists = lists(&libraries, &mut loader.sources, lineup);
    let lists = loader.check(lists)?;
    refuse_if_too_many(lists.iter().map(Vec::len).sum())?;
    let (mut sides, mut faults) = (Vec::new(), Vec::new());
    for (name, list) in SIDES.into_iter().zip(&lists) {
        let mut entries = Vec::new();
        for unit in list {
            let entry = unit::of_library(&libraries, unit);
            match entry.and_then(|entry| catalog.add_for(RecordId::UNIT, &entry.variants(), entry.span).map(|()| entry))
            {
                Ok(entry) => {
                    let count = budget.map_or(1, |budget| budget.buys(&libraries, &entry).unwrap_or(0));
                    entries.push(Entry { count, ..entry });
                }
                Err(fault) => faults.push(fault),
            }
        }
        sides.push(Side { name: name.into(), span: opened.span, entries, stats: None });
    }
    loader.check(refuse_if_too_few(&sides, |_| true, &faults, start))?;
    for warning in absences(&faults) {
        loader.warn(warning);
    }
    let mut counts = lists.iter().flatten().filter_map(|unit| unit.known.get("count"));
    if let Some(count) = counts.find(|count| count.text().is_ok_and(|count| count != "1")) {
        loader.warn(
            count.span.error("`count` is ignored: a matrix fields one of each unit, or as many as the budget buys"),
        );
    }
    loader.check(catalog.add_common(&params, start))?;
    let aims = Vec::from_iter(catalog.libraries.rules.measures.iter().map(|(name, _)| name.as_str()));
    let aim = loader.check(players::read_aim(&keys, &aims))?;
    // Every unit fights from both seats, so it is the seat that plays best.
    let best =
        loader.check(players::read_best(&keys))?.into_iter().map(|(side, _)| SIDES[side.min(1)].into()).collect();
    let seed = loader.check(keys.get("seed").map(read::read_seed).transpose())?;
    let all = Scenario::bare(loader, opened.span, library.display().to_string(), catalog, params, sides);
    Ok(Scenario { source: Source::Library { lineup: lineup.clone(), pair: None }, best, aim, seed, ..all })
}

/// The libraries so far, the files to add to them, and the keys of a scenario.
type Groundwork = (Libraries, Vec<LibraryFile>, Node);

fn alone(loader: &mut Loader, library: &Opened, lineup: &Lineup) -> Result<Groundwork> {
    let files = LibraryFile::read_for_caller(loader, library, &lineup.columns)?;
    let rulebook = files[0].rulebook(loader, library, lineup.rules.as_deref().map(Path::new))?;
    let rulebook = rulebook.ok_or_else(|| Error::input(command::NAME_THE_RULES))?;
    Ok((Libraries::new(loader, &rulebook), files, Node { value: Value::Table(Vec::new()), span: library.span }))
}

fn within(loader: &mut Loader, library: (&Path, &Opened), scenario: &Path, columns: &[String]) -> Result<Groundwork> {
    let scenario = loader.open(scenario, Path::new(""), shipped::EXAMPLES, None)?;
    let read::Head { libraries, keys, .. } = read::head(loader, &scenario, None)?;
    let files = LibraryFile::read_among(loader, library, columns, (keys.get("library"), &scenario.folder))?;
    Ok((libraries, files, keys))
}

/// One list, or two. A unit that both name is in the first, unless that is only the rest of the library.
fn lists<'a>(
    libraries: &'a Libraries,
    sources: &mut Sources,
    lineup: &Lineup,
) -> diagnostic::Result<Vec<Vec<&'a LibraryItem>>> {
    let is_in = |list: &[&LibraryItem], unit: &LibraryItem| list.iter().any(|&other| std::ptr::eq(other, unit));
    let mut read = |flag: &str, text: &str| {
        let (span, mut list) = (sources.add_input(flag, text), Vec::new());
        let mut follows_filter = false;
        for item in set::split(text) {
            let found = match libraries.find(RecordId::UNIT, set::unquoted(item), span, None) {
                Err(_) if is_selection(item) || split_column(item).is_some() => {
                    if std::mem::replace(&mut follows_filter, true) && !is_selection(item) {
                        refuse_stray_condition(item, span)?;
                    }
                    let selection = Selection::parse(item, span)?;
                    selection.among(libraries, sources, RecordId::UNIT, selection.names_a_library())?
                }
                named => vec![named?],
            };
            for unit in found.into_iter().take(LARGEST_LIBRARY + 1) {
                if list.len() <= LARGEST_LIBRARY && !is_in(&list, unit) {
                    list.push(unit);
                }
            }
        }
        Ok(list)
    };
    let units = lineup.units.as_deref().map(|text| read("units", text)).transpose()?;
    let against = lineup.against.as_deref().map(|text| read("against", text)).transpose()?;
    let rest = || libraries.units().filter(|unit| !is_in(against.as_deref().unwrap_or_default(), unit)).collect();
    let units: Vec<&LibraryItem> = units.unwrap_or_else(rest);
    let against = against.map(|against| against.into_iter().filter(|unit| !is_in(&units, unit)).collect());
    Ok([units].into_iter().chain(against).collect())
}

fn refuse_if_too_many(units: usize) -> Result<()> {
    if units <= LARGEST_LIBRARY {
        return Ok(());
    }
    let (units, most) = (grouped(units), grouped(LARGEST_LIBRARY));
    let error = Error::input(format!("this library has {units} units, and a matrix reads at most {most}"));
    Err(error.hint(command::FEWER_UNITS.to_owned()))
}

fn refuse_if_too_few(
    sides: &[Side],
    takes_part: fn(&Entry) -> bool,
    faults: &[Diagnostic],
    start: Span,
) -> diagnostic::Result<()> {
    let (fewest, message) = match sides.len() {
        1 => (2, "a matrix needs at least two units"),
        _ => (1, "each list of a matrix needs a unit that the other lacks"),
    };
    if sides.iter().all(|side| side.entries.iter().filter(|entry| takes_part(entry)).count() >= fewest) {
        return Ok(());
    }
    let with_reason =
        |fault: &Diagnostic| if fault.help.is_some() { fault.clone() } else { fault.clone().help(message) };
    Err(faults.first().map_or_else(|| start.error(message), with_reason))
}

fn absences(faults: &[Diagnostic]) -> Vec<Diagnostic> {
    let named = faults.iter().take(MOST_NAMED).map(|fault| fault.clone().help("this unit takes no part"));
    let more = faults.get(MOST_NAMED).map(|next| {
        let more = counted(faults.len() - MOST_NAMED, "more unit");
        next.span.error(format!("{more} cannot take part, from here on")).help(command::CHECK_LISTS_ALL)
    });
    named.chain(more).collect()
}

#[derive(Clone, Copy)]
pub(crate) struct Budget<'a> {
    pub key: &'a str,
    pub amount: f64,
}

impl<'a> Budget<'a> {
    fn parse(text: &'a str) -> Result<Self> {
        let parsed = text.split_once('=').and_then(|(key, amount)| {
            let amount = number::parse(amount).ok().filter(|amount| *amount > 0.into())?;
            Some(Self { key: key.trim(), amount: number::to_float(amount) })
        });
        parsed.ok_or_else(|| {
            Error::input(format!("a budget is a column and an amount above 0, as in cost=1000, and not `{text}`"))
        })
    }

    pub fn of(all: &'a Scenario) -> Option<Self> {
        let Source::Library { lineup, .. } = &all.source else { return None };
        Self::parse(lineup.budget.as_deref()?).ok()
    }

    pub fn price(self, libraries: &Libraries, entry: &Entry) -> diagnostic::Result<Fraction> {
        entry.price(&libraries.rules, self.key, 0)
    }

    fn buys(self, libraries: &Libraries, entry: &Entry) -> diagnostic::Result<usize> {
        let count = (self.amount / number::to_float(self.price(libraries, entry)?) + 1e-9).floor();
        let how_many = match count {
            ..1.0 => "no".into(),
            _ if count > LARGEST_ARMY as f64 => format!("more than {} of", grouped(LARGEST_ARMY)),
            _ => return Ok(count as usize),
        };
        Err(entry.span.error(format!("the budget buys {how_many} `{}`", entry.name())))
    }
}

/// Applies a setting to `all`. An army whose price it changes is bought again.
pub(crate) fn change(all: &mut Scenario, setting: &str) -> Result<()> {
    let old = all.clone();
    all.change("set", setting)?;
    let (Some(budget), libraries) = (Budget::of(&old), &old.catalog.libraries) else { return Ok(()) };
    for (new, old) in all.sides.iter_mut().flat_map(|side| &mut side.entries).zip(old.entries()) {
        if budget.price(libraries, new).ok() != budget.price(libraries, old).ok() {
            new.count = budget.buys(libraries, new).unwrap_or(0);
        }
    }
    Ok(())
}

/// Warnings about the armies of `all` that its budget does not buy.
///
/// # Errors
/// If that leaves too few.
pub(crate) fn unbought(all: &Scenario) -> Result<Vec<String>> {
    let absent = all.entries().filter(|entry| entry.count == 0);
    let faults = absent.filter_map(|entry| Budget::of(all)?.buys(&all.catalog.libraries, entry).err());
    let faults: Vec<Diagnostic> = faults.collect();
    all.check(refuse_if_too_few(&all.sides, |entry| entry.count > 0, &faults, Span { end: 0, ..all.origin }))?;
    Ok(absences(&faults).into_iter().map(|warning| all.sources.error(warning).summary()).collect())
}

/// The armies of `all` that take part.
pub(crate) fn bought(all: &Scenario) -> impl Iterator<Item = (Army, &Entry)> {
    all.entries()
        .enumerate()
        .filter(|(_, entry)| entry.count > 0)
        .map(|(unit, entry)| (Army { unit, count: entry.count }, entry))
}

/// Two armies of `all`, as a fight.
pub(crate) fn duel(all: &Scenario, pair: [Army; 2]) -> Scenario {
    let mut duel = teams(all, [&pair[..1], &pair[1..]]);
    if let Source::Library { pair: chosen, .. } = &mut duel.source {
        *chosen = Some(pair);
    }
    duel
}

/// Some armies of `all` against some others. Unlike a duel, it cannot travel to a cluster on its own.
pub(crate) fn teams(all: &Scenario, teams: [&[Army]; 2]) -> Scenario {
    let entries: Vec<&Entry> = all.entries().collect();
    let sides = SIDES.into_iter().zip(teams).map(|(name, armies)| Side {
        name: name.into(),
        span: armies.first().map_or(all.origin, |army| entries[army.unit].span),
        entries: armies.iter().map(|&Army { unit, count }| Entry { count, ..entries[unit].clone() }).collect(),
        stats: None,
    });
    all.match_of(sides.collect())
}
