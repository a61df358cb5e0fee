//! Changes one entry: a stat of its units, or its count, its price or the unit that it is like.

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::types::{RecordId, Type};

use super::catalog::Catalog;
use super::document::{Node, Pair, Value, position};
use super::edit::Edit;
use super::entry::{Entry, check_count, check_name, check_price, name_of};
use super::library::Libraries;
use super::parts::{Change, updated};
use super::path::{PlacedStep, Step};
use super::unit;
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

/// Applies `change` at `path` in one `member` of an entry, or in all. With no `edit`, formulas are not worked out again.
pub(super) fn alter(
    catalog: &Catalog,
    entry: &mut Entry,
    (member, path): (Option<usize>, &[PlacedStep]),
    span: Span,
    change: Change,
    edit: Option<&Edit>,
) -> Result<()> {
    let key = Key::at(&catalog.libraries, path);
    if let Some(edit) = edit.filter(|_| !matches!(key, Some(Key::Count | Key::Like))) {
        entry.edits.push((member, path.to_vec(), edit.clone()));
    }
    match (key, edit) {
        (Some(Key::Count), _) => {
            entry.count = check_count(&change(&Type::Int, &Datum::Int(entry.count as i64))?, span)?
        }
        (Some(Key::Like), Some(edit)) => *entry = made_like(catalog, entry, edit)?,
        (Some(Key::Like), None) => {
            let model = entry.written.get("like").and_then(|like| like.text().ok());
            change(&Type::UNIT, &model.map_or(Datum::None, |name| Datum::Named(name.into())))?;
        }
        (Some(Key::Price(key)), _) => {
            let old = entry.prices.get(&key).and_then(|price| price.clone().ok());
            if let Some(new) = change(&Type::Number, &old.map_or(Datum::None, Datum::Number))?.as_fraction() {
                entry.prices.insert(key, Ok(check_price(new, span)?));
            }
        }
        (None, _) => alter_stats(catalog, entry, (member, path), span, change, edit)?,
    }
    Ok(())
}

fn alter_stats(
    catalog: &Catalog,
    entry: &mut Entry,
    (member, path): (Option<usize>, &[PlacedStep]),
    span: Span,
    change: Change,
    edit: Option<&Edit>,
) -> Result<()> {
    let mut altered = |stats: &Datum| {
        let stats = updated(catalog, &Type::UNIT, stats, path, span, change)?;
        check_name(name_of(&stats), span).map(|()| stats)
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
    follow(catalog, entry, edit.span())
}

/// The entry as if its file had another `like`. It keeps its name and its count, and its edits are made again.
fn made_like(catalog: &Catalog, entry: &Entry, edit: &Edit) -> Result<Entry> {
    let (libraries, span) = (&catalog.libraries, edit.span());
    if edit.shift.is_some() {
        return Err(span.error("`like` takes the name of a library's unit"));
    }
    let model = libraries.find(RecordId::UNIT, edit.written.text()?, span, None)?.name.clone();
    let mut pairs = entry.written.pairs()?.to_vec();
    pairs.retain(|pair| !["like", "name"].contains(&folded(&pair.key).as_str()));
    for (key, text) in [("like", model.as_str()), ("name", entry.name())] {
        pairs.push(Pair { key: key.into(), key_span: span, node: Node::scalar(text, span) });
    }
    let written = Node { value: Value::Table(pairs), span: entry.written.span };
    let mut new = Entry { count: entry.count, span: entry.span, ..unit::of_scenario(libraries, &written)? };
    let mut catalog = catalog.clone();
    for (member, path, edit) in &entry.edits {
        catalog.add_for(RecordId::UNIT, &new.variants(), span)?;
        let change = &mut |ty: &Type, old: &Datum| edit.apply(libraries, ty, old);
        alter(&catalog, &mut new, (*member, path), edit.span(), change, Some(edit))?;
    }
    Ok(Entry { new_model: Some(model), ..new })
}

/// Reads an entry with formulas again after an edit. Each stat gets all its edits before a formula reads it.
fn follow(catalog: &Catalog, entry: &mut Entry, span: Span) -> Result<()> {
    let Some(formulas) = &entry.formulas else { return Ok(()) };
    let libraries = &catalog.libraries;
    let stats: Vec<StatField> = values::stats(&libraries.rules, RecordId::UNIT).collect();
    let keys: Vec<&str> = stats.iter().map(|stat| stat.key).collect();
    let exceptions = entry.exceptions.iter_mut().map(|(&member, stats)| (Some(member), stats));
    entry.left_out.clear();
    for (member, old) in exceptions.chain([(None, &mut entry.stats)]) {
        let edited = |field: usize, mut value: Datum| {
            for (_, path, edit) in entry.edits.iter().filter(|(whose, ..)| whose.is_none() || *whose == member) {
                let [(Step::Name(key), _), rest @ ..] = &path[..] else { continue };
                let Some(stat) = position(&keys, key).map(|key| stats[key]).filter(|stat| stat.index == field) else {
                    continue;
                };
                let change = &mut |ty: &Type, old: &Datum| edit.apply(libraries, ty, old);
                value = updated(catalog, &stat.field.ty, &value, rest, edit.span(), change)?;
                stat.check(&value, edit.span())?;
            }
            Ok(value)
        };
        let (new, mut left_out) = unit::read_again(libraries, formulas, &edited, span)?;
        left_out.retain(|part| !entry.left_out.contains(part));
        entry.left_out.extend(left_out);
        *old = new;
    }
    Ok(())
}
