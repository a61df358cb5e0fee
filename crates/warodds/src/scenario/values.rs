//! The keys that the rules give a scenario, and the values that are read the same everywhere.

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{Diagnostic, Result, Span};
use warodds_lang::number::Fraction;
use warodds_lang::rules::{Field, FieldKind, Rules, Stat, unit_field};
use warodds_lang::types::{EnumId, RecordId, Type};

use super::document::{Node, position};
use crate::common::text::{clipped, folded, folds_to};

/// What a scenario can say of a unit beside its stats.
pub(crate) const UNIT_KEYS: [&str; 3] = ["count", "like", "left_out"];

/// A field that a scenario gives.
#[derive(Clone, Copy)]
pub(crate) struct StatField<'a> {
    /// Its place among the record's fields.
    pub index: usize,
    pub key: &'a str,
    pub field: &'a Field,
    pub stat: &'a Stat,
}

pub(crate) fn stats(rules: &Rules, record: RecordId) -> impl Iterator<Item = StatField<'_>> + Clone {
    rules.record(record).fields.iter().enumerate().filter_map(move |(index, field)| {
        let key = if (record, index) == (RecordId::UNIT, unit_field::START_HEALTH) { "health" } else { &field.key };
        // A trait's number has no key.
        let FieldKind::Stat(stat) = &field.kind else { return None };
        (!key.is_empty()).then_some(StatField { index, key, field, stat })
    })
}

pub(crate) fn stat_of_unit<'a>(rules: &'a Rules, key: &str) -> Option<StatField<'a>> {
    stat_of(rules, RecordId::UNIT, key)
}

/// The stat with this key, in any letter case. Most are written exactly, and those are found with no allocation.
pub(crate) fn stat_of<'a>(rules: &'a Rules, record: RecordId, key: &str) -> Option<StatField<'a>> {
    let mut all = stats(rules, record);
    all.clone().find(|stat| stat.key == key).or_else(|| {
        let key = folded(key);
        all.find(|stat| folds_to(stat.key, &key))
    })
}

/// The keys of a unit: its stats, then `count`, `like` and `left_out`.
pub(crate) fn unit_keys(rules: &Rules) -> Vec<&str> {
    stats(rules, RecordId::UNIT).map(|stat| stat.key).chain(UNIT_KEYS).collect()
}

/// The keys of a record: its stats, then `name` and `like`. A stat of one of those names comes first, and so wins.
pub(crate) fn record_keys(rules: &Rules, id: RecordId) -> Vec<&str> {
    stats(rules, id).map(|stat| stat.key).chain(["name", "like"]).collect()
}

impl StatField<'_> {
    pub fn lacking(&self, span: Span, owner: &str) -> Diagnostic {
        let error = span.error(format!("{owner} lacks `{}`", self.key));
        if self.field.key != self.field.name {
            return error
                .help(format!("two files of the rules declare `{}`, and this is the farther one", self.field.name));
        }
        if self.field.doc.is_empty() { error } else { error.help(format!("`{}`: {}", self.key, self.field.doc)) }
    }

    pub fn check(&self, datum: &Datum, span: Span) -> Result<()> {
        if let (Some(most), Type::List(_)) = (self.field.room.outer(), &self.field.ty)
            && datum.parts().len() as i64 > most
        {
            return Err(span.error(format!("`{}` has room for only {most}", self.key)));
        }
        let Some(range) = self.stat.breach(datum) else { return Ok(()) };
        match (datum, self.stat.least) {
            (Datum::Dice(dice), Some(least)) if Fraction::from(dice.lowest()) < least => {
                let error =
                    span.error(format!("`{}` must be {range}, and this could come out as {}", self.key, dice.lowest()));
                Err(error.help(format!("put a floor under it: \"max({}, {dice})\"", least.ceil())))
            }
            _ => Err(span.error(format!("`{}` must be {range}", self.key))),
        }
    }
}

pub(crate) fn flag(node: &Node) -> Result<bool> {
    match folded(node.text()?).as_str() {
        "true" | "yes" | "1" => Ok(true),
        "false" | "no" | "0" => Ok(false),
        _ => Err(node.span.error(format!("`{}` is neither true nor false", clipped(node.text()?, 60)))),
    }
}

pub(crate) fn variant(rules: &Rules, id: EnumId, text: &str, span: Span) -> Result<usize> {
    position(rules.variant_keys(id), text).ok_or_else(|| {
        let error = span.error(format!("there is no {} called `{text}`", rules.enums[id.0].name));
        error.suggest(text, rules.variant_keys(id).iter().map(String::as_str))
    })
}
