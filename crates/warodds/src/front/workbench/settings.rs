//! Settings as changes to a scenario's own text.

use std::sync::Arc;

use warodds_lang::datum::Datum;
use warodds_lang::number;
use warodds_lang::types::RecordId;

use super::edits::Edit;
use super::writer::{Place, Writer, document};
use crate::common::error::{Error, Result};
use crate::scenario::{Entry, Scenario, Source, side_stats, values};

/// The edits after which the scenario is what `settings` would make of it.
///
/// # Errors
/// If a setting is wrong, or a scenario has no way to say it.
pub fn edits_for_settings(path: &str, settings: &[String]) -> Result<Vec<Edit>> {
    let loaded = Scenario::load(path)?;
    let mut new = loaded.clone();
    for setting in settings {
        new.set(setting)?;
    }
    let old = new.under_other_rules.values().find(|other| Arc::ptr_eq(&other.rules, &new.rules));
    let (old, document) = (old.map_or(&loaded, |other| other), document(&loaded)?);
    let (root, mut writer) = (Place { path: Vec::new(), own: Some(&document) }, Writer::new(&new)?);
    if let Source::Scenario { rules: Some(rules), .. } = &new.source {
        writer.edits.push(Edit::set(&root.key("rules").path, rules.as_str()));
    }
    writer.stats(&root.key("params"), RecordId::PARAMS, (&old.params, &new.params), true)?;
    for (side, old_side) in new.sides.iter().zip(&old.sides) {
        if let (Some(old), Some(new)) = (&old_side.stats, &side.stats) {
            writer.stats(&root.key(side_stats::KEY).key(&side.name), RecordId::SIDE, (old, new), true)?;
        }
        for (index, (entry, old)) in side.entries.iter().zip(&old_side.entries).enumerate() {
            write_entry(&mut writer, &new, &root.key("sides").key(&side.name).item(index), (old, entry))?;
        }
    }
    for (mention, record) in &new.catalog.records {
        writer.named_record(mention, old.catalog.records.get(mention).unwrap_or(record), record)?;
    }
    let is_same = |(old, new): (&Entry, &Entry)| old.count == new.count && old.stats == new.stats;
    if writer.edits.is_empty() && !old.summons().zip(new.summons()).all(is_same) {
        return Err(Error::input("this changes a summon, which has to be done in the text"));
    }
    Ok(writer.edits)
}

/// Only the stats that were set, since others may just follow from them.
fn write_entry(writer: &mut Writer, scenario: &Scenario, place: &Place, (old, entry): (&Entry, &Entry)) -> Result<()> {
    if !entry.exceptions.is_empty() {
        let error = Error::input(format!("this changes only one `{}` of several", entry.name()));
        return Err(error.hint("add that one as a unit of its own".to_owned()));
    }
    if entry.count != old.count {
        writer.edits.push(Edit::set(&place.key("count").path, entry.count));
    }
    if let Some(model) = &entry.new_model {
        writer.edits.push(Edit::set(&place.key("like").path, model.as_str()));
        let mut spans = scenario.measures.iter().filter_map(|&(_, span)| span);
        if spans.any(|span| scenario.sources.text(span.file)[span.bytes()].contains(entry.name())) {
            writer.edits.push(Edit::set(&place.key("name").path, entry.name()));
        }
    }
    let mut before = entry.stats.parts().to_vec();
    for key in entry.edited_keys() {
        if let Some(stat) = values::stat_of_unit(&scenario.rules, key) {
            let without = scenario.without_settings(entry, key);
            before[stat.index] = without.map_or(Datum::None, |stats| stats.parts()[stat.index].clone());
        } else {
            let price = scenario.check(entry.price(&scenario.rules, key, 0))?;
            writer.edits.push(Edit::set(&place.key(key).path, number::to_float(price)));
        }
    }
    writer.stats(place, RecordId::UNIT, (&before.into_iter().collect(), &entry.stats), true)
}
