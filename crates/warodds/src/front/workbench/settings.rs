//! Settings as changes to a scenario's own text.

use serde_json::{Value, json};
use warodds_lang::datum::Datum;
use warodds_lang::types::RecordId;

use super::declarations::written;
use crate::common::error::{Error, Result};
use crate::common::text::folded;
use crate::scenario::document::{Node, Pair};
use crate::scenario::{Entry, Scenario, Source, library, read, values, writing};

/// Each has a `path` of keys and indexes, and the `value` to put there.
///
/// # Errors
/// If a setting is wrong, or a scenario has no way to say it.
pub fn edits_for(path: &str, settings: &[String]) -> Result<Vec<Value>> {
    let old = Scenario::load(path)?;
    let (mut new, mut edits) = (old.clone(), Vec::new());
    for setting in settings {
        new.set(setting)?;
    }
    if let Source::Scenario { rules: Some(rules), .. } = &new.source {
        edits.push(json!({ "path": ["rules"], "value": rules }));
    }
    let base = new
        .under_other_rules
        .values()
        .find(|other| std::sync::Arc::ptr_eq(&other.rules, &new.rules))
        .map_or(&old, |other| other);
    let mut set = |path: &[Value], key: &str, value: Value| {
        edits.push(json!({ "path": ([path, &[key.into()]].concat()), "value": value }))
    };
    for (key, value) in changed(&new, RecordId::PARAMS, &base.params, &new.params) {
        set(&["params".into()], key, value);
    }
    for (side, old_side) in new.sides.iter().zip(&base.sides) {
        for (place, (entry, old)) in side.entries.iter().zip(&old_side.entries).enumerate() {
            for (key, value) in entry_changes(&new, entry, old)? {
                set(&["sides".into(), side.name.as_str().into(), place.into()], &key, value);
            }
        }
    }
    edits.extend(record_edits(base, &new)?);
    let is_same = |(old, new): (&Entry, &Entry)| old.count == new.count && old.stats == new.stats;
    if edits.is_empty() && !base.summons().zip(new.summons()).all(is_same) {
        return Err(Error::input("this changes a summon, which has to be done in the text"));
    }
    Ok(edits)
}

/// The params of a scenario that differ from the defaults, as settings.
///
/// # Errors
/// If it cannot be read.
pub fn params_of(path: &str) -> Result<Vec<String>> {
    let Scenario { rules, params, .. } = &Scenario::load(path)?;
    let mut settings = Vec::new();
    for stat in values::stats(rules, RecordId::PARAMS) {
        let value = &params.parts()[stat.index];
        if stat.stat.default.as_ref() != Some(value) {
            settings.push(format!("{}={}", stat.key, writing::to_plain(rules, &stat.field.ty, value)));
        }
    }
    Ok(settings)
}

fn changed<'a>(scenario: &'a Scenario, id: RecordId, old: &Datum, new: &Datum) -> Vec<(&'a str, Value)> {
    let stats =
        values::stats(&scenario.rules, id).filter(|stat| old.parts().get(stat.index) != new.parts().get(stat.index));
    stats
        .filter_map(|stat| Some((stat.key, written(&scenario.rules, &stat.field.ty, &new.parts()[stat.index])?)))
        .collect()
}

/// Only the stats that were set, since others may just follow from them.
fn entry_changes(scenario: &Scenario, entry: &Entry, old: &Entry) -> Result<Vec<(String, Value)>> {
    if !entry.exceptions.is_empty() {
        let error = Error::input(format!("this changes only one `{}` of several", entry.name()));
        return Err(error.hint("add that one as a unit of its own".to_owned()));
    }
    let mut changes = Vec::from_iter((entry.count != old.count).then(|| ("count".to_owned(), json!(entry.count))));
    if let Some(model) = &entry.new_model {
        changes.push(("like".into(), json!(model)));
        let mut formulas = scenario
            .measures
            .iter()
            .filter_map(|(_, span)| span.map(|span| &scenario.sources.text(span.file)[span.bytes()]));
        changes.extend(
            formulas.any(|formula| formula.contains(entry.name())).then(|| ("name".into(), json!(entry.name()))),
        );
    }
    for key in entry.edited_keys() {
        let value = match values::stat_of_unit(&scenario.rules, key) {
            Some(stat) => written(&scenario.rules, &stat.field.ty, &entry.stats.parts()[stat.index]),
            None => entry.price(&scenario.rules, key, 0).ok().map(|price| json!(warodds_lang::number::to_float(price))),
        };
        changes
            .push((key.into(), value.ok_or_else(|| Error::input(format!("`{key}` is worked out from other stats")))?));
    }
    Ok(changes)
}

/// The scenario's own lists of named records.
pub(super) fn record_lists(scenario: &Scenario) -> Result<Vec<(RecordId, Pair)>> {
    let document = scenario.check(Node::document(scenario.sources.text(scenario.origin.file), scenario.origin))?;
    let lists = read::split_records(&document, &scenario.rules).1.into_iter();
    Ok(lists.filter_map(|list| Some((library::record_called(&scenario.rules, &list.key)?, list))).collect())
}

/// A library's record is changed by one of the scenario's own that is like it.
fn record_edits(old: &Scenario, new: &Scenario) -> Result<Vec<Value>> {
    let (lists, mut edits, mut added) = (record_lists(old)?, Vec::new(), Vec::new());
    for (mention @ (id, name), record) in &new.catalog.records {
        let changes = old.catalog.records.get(mention).map(|old| changed(new, *id, old, record)).unwrap_or_default();
        let list = lists.iter().find(|(of, _)| of == id);
        let (key, items) =
            list.map_or((&new.rules.record(*id).name, Default::default()), |(_, list)| (&list.key, list.node.items()));
        let is_it = |item: &Node| {
            item.get("name").and_then(|own| own.text().ok()).is_some_and(|own| folded(own) == folded(name))
        };
        let mut place = items.iter().position(is_it);
        for (stat, value) in changes {
            let place = *place.get_or_insert_with(|| {
                let place = items.len() + added.iter().filter(|&other| other == id).count();
                added.push(*id);
                edits.push(json!({ "path": [key, place], "value": { "name": &**name, "like": &**name } }));
                place
            });
            edits.push(json!({ "path": [key, place, stat], "value": value }));
        }
    }
    Ok(edits)
}
