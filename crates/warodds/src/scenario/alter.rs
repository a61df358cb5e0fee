//! Changes one entry: a stat of its units, or its count, its price or the unit that it is like.

use std::borrow::Cow;

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::types::{RecordId, Type};

use super::catalog::Catalog;
use super::document::{Node, Pair, Value, position};
use super::edit::{Edit, Made};
use super::entry::{Entry, check_count, check_name, check_price, name_of};
use super::library::Libraries;
use super::parts::{Walk, edited_again};
use super::path::{PlacedStep, Step};
use super::reader::Reader;
use super::unit::{self, Figures};
use super::values::{self, StatField};
use crate::common::text::folded;

/// What an entry has beside the stats of its units.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Key {
    Count,
    Like,
    Price(String),
}

impl Key {
    /// The one that `path` names, after the units. A stat of the same name comes first.
    pub fn at(libraries: &Libraries, path: &[PlacedStep]) -> Option<Self> {
        let [(Step::Name(name), _)] = path else { return None };
        match folded(name).as_str() {
            "count" => Some(Self::Count),
            _ if values::stat_of_unit(&libraries.rules, name).is_some() => None,
            "like" => Some(Self::Like),
            key => libraries.prices.iter().any(|price| price == key).then(|| Self::Price(key.into())),
        }
    }
}

/// Takes `walk` down `path` in one `member` of an entry, or in all. With no `edit`, formulas are not worked out again.
pub(super) fn alter(
    walk: &mut Walk,
    entry: &mut Entry,
    (member, path): (Option<usize>, &[PlacedStep]),
    edit: Option<&Edit>,
) -> Result<()> {
    let (key, span) = (Key::at(&walk.catalog.libraries, path), walk.span);
    if let Some(edit) = edit.filter(|_| !matches!(key, Some(Key::Count | Key::Like))) {
        entry.edits.push(Made { member, path: path.to_vec(), edit: edit.clone() });
    }
    match (key, edit) {
        (Some(Key::Count), _) => {
            entry.count = check_count(&(walk.change)(&Type::Int, &Datum::Int(entry.count as i64))?, span)?
        }
        (Some(Key::Like), Some(edit)) => *entry = made_like(walk.catalog, entry, edit)?,
        (Some(Key::Like), None) => {
            let model = entry.written.get("like").and_then(|like| like.text().ok());
            (walk.change)(&Type::UNIT, &model.map_or(Datum::None, |name| Datum::Named(name.into())))?;
        }
        (Some(Key::Price(key)), _) => {
            let old = entry.prices.get(&key).and_then(|price| price.clone().ok());
            if let Some(new) = (walk.change)(&Type::Number, &old.map_or(Datum::None, Datum::Number))?.as_fraction() {
                entry.prices.insert(key, Ok(check_price(new, span)?));
            }
        }
        (None, _) => alter_stats(walk, entry, (member, path), edit)?,
    }
    Ok(())
}

fn alter_stats(
    walk: &mut Walk,
    entry: &mut Entry,
    (member, path): (Option<usize>, &[PlacedStep]),
    edit: Option<&Edit>,
) -> Result<()> {
    let mut altered = |stats: &Datum| {
        let stats = walk.updated(&Type::UNIT, stats, path)?;
        check_name(name_of(&stats), walk.span).map(|()| stats)
    };
    if let Some(member) = member {
        let stats = altered(entry.member(member))?;
        entry.exceptions.insert(member, stats);
    } else {
        for stats in entry.exceptions.values_mut().chain([&mut entry.stats]) {
            *stats = altered(stats)?;
        }
    }
    let Some(edit) = edit else { return Ok(()) };
    // A built-in unit's price stands in for a stat of that name only until the stat is set.
    if let [(Step::Name(key), _)] = path {
        entry.prices.remove(&folded(key));
    }
    let (rules, formulas) = (&walk.catalog.libraries.rules, entry.formulas.as_mut());
    if let (Some(formulas), [(Step::Name(key), _), ..]) = (formulas, path) {
        formulas.are_in_use |= values::stat_of_unit(rules, key).is_some_and(|it| rules.part_in(&it.field.ty).is_some());
    }
    follow(walk.catalog, entry, edit.span())
}

/// The entry as if its file had another `like`. It keeps its name and its count, and its edits are made again.
fn made_like(catalog: &Catalog, entry: &Entry, edit: &Edit) -> Result<Entry> {
    let span = edit.span();
    if !edit.replaces() {
        return Err(span.error("`like` takes the name of a library's unit"));
    }
    let model = catalog.libraries.known_as(catalog.libraries.find(RecordId::UNIT, edit.written.text()?, span, None)?);
    let mut pairs = entry.written.pairs()?.to_vec();
    pairs.retain(|pair| !["like", "name"].contains(&folded(&pair.key).as_str()));
    for (key, text) in [("like", model.as_str()), ("name", entry.name())] {
        pairs.push(Pair { key: key.into(), key_span: span, node: Node::scalar(text, span) });
    }
    let written = Node { value: Value::Table(pairs), span: entry.written.span };
    Ok(Entry { new_model: Some(model), ..read_anew(catalog, entry, Some(&written), &entry.edits)? })
}

/// The entry as if its file had this in its place, unless that is `None`, and then these edits were made.
pub(super) fn read_anew(catalog: &Catalog, entry: &Entry, written: Option<&Node>, edits: &[Made]) -> Result<Entry> {
    let libraries = &*catalog.libraries;
    let new = match (written, entry.written.get("name")) {
        (None, Some(name)) if entry.new_model.is_none() => {
            unit::of_library(libraries, libraries.find(RecordId::UNIT, name.text()?, name.span, None)?)?
        }
        _ => unit::of_scenario(libraries, written.unwrap_or(&entry.written))?,
    };
    let mut new = Entry { count: entry.count, span: entry.span, is_from_library: entry.is_from_library, ..new };
    let mut catalog = Cow::Borrowed(catalog);
    for Made { member, path, edit } in edits {
        catalog.to_mut().add_for(RecordId::UNIT, &new.variants(), edit.span())?;
        let change = &mut |ty: &Type, old: &Datum| edit.apply(&Reader::new(libraries), ty, old);
        alter(
            &mut Walk { catalog: &catalog, span: edit.span(), change, absent: None, flag: edit.flag() },
            &mut new,
            (*member, path),
            Some(edit),
        )?;
    }
    new.add_gaps(entry.gaps.iter().cloned());
    Ok(new)
}

/// Reads an entry with formulas again after an edit. Each stat gets all its edits before a formula reads it.
fn follow(catalog: &Catalog, entry: &mut Entry, span: Span) -> Result<()> {
    let Some(formulas) = entry.formulas.as_ref().filter(|it| it.are_in_use) else { return Ok(()) };
    let libraries = &catalog.libraries;
    let stats: Vec<StatField> = values::stats(&libraries.rules, RecordId::UNIT).collect();
    let keys: Vec<&str> = stats.iter().map(|stat| stat.key).collect();
    let exceptions = entry.exceptions.iter_mut().map(|(&member, stats)| (Some(member), stats));
    let mut gaps = Vec::new();
    entry.left_out.clear();
    for (member, old) in exceptions.chain([(None, &mut entry.stats)]) {
        let edited = |field: usize, mut value: Datum| {
            for Made { path, edit, .. } in
                entry.edits.iter().filter(|made| made.member.is_none() || made.member == member)
            {
                let [(Step::Name(key), _), rest @ ..] = &path[..] else { continue };
                let Some(stat) = position(&keys, key).map(|key| stats[key]).filter(|stat| stat.index == field) else {
                    continue;
                };
                value = edited_again(catalog, &stat.field.ty, &value, rest, edit)?;
                stat.check(&value, edit.span())?;
            }
            Ok(value)
        };
        let Figures { stats, mut left_out, gaps: found, origins } =
            unit::read_again(libraries, formulas, &edited, span)?;
        left_out.retain(|part| !entry.left_out.contains(part));
        entry.left_out.extend(left_out);
        gaps.extend(found);
        (*old, entry.origins) = (stats, origins);
    }
    entry.add_gaps(gaps);
    Ok(())
}
