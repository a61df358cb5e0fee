//! What a unit or a side could do without, and the settings that take each away.

use indexmap::IndexMap;
use warodds_lang::datum::Datum;
use warodds_lang::rules::Rules;
use warodds_lang::types::{RecordId, Type};

use crate::common::text::toml_string;
use crate::scenario::values::{self, StatField};
use crate::scenario::{Entry, Side, path, writing};

#[derive(Default)]
pub(super) struct Part {
    pub settings: Vec<String>,
    /// A card or a trait can matter even if it is never used, and an attack or a spell cannot.
    pub matters_unused: bool,
}

/// By name.
pub(super) type Parts = IndexMap<String, Part>;

/// The path to a side's units of one name.
fn path_to(side: &Side, name: &str) -> String {
    format!("{}.{}", path::quoted(&side.name), path::quoted(name))
}

/// The setting that leaves a side with one unit fewer of a name.
pub(super) fn one_fewer(side: &Side, name: &str) -> String {
    let namesakes = Vec::from_iter(side.entries.iter().filter(|entry| entry.name() == name));
    let last = namesakes.iter().rposition(|entry| entry.count > 0).filter(|_| namesakes.len() > 1);
    format!("{}{}.count-=1", path_to(side, name), last.map_or(String::new(), |last| format!("[{}]", last + 1)))
}

/// Those of the first unit of a name. Each is taken from all its namesakes.
pub(super) fn of_unit(rules: &Rules, side: &Side, entry: &Entry) -> Parts {
    let (owner, stats) = (path_to(side, entry.name()), entry.member(0));
    let mut parts = listed(rules, RecordId::UNIT, stats, &owner);
    for declared in &rules.traits {
        let switch = values::stats(rules, RecordId::UNIT).find(|stat| Some(stat.index) == rules.switch_of(declared));
        let Some(StatField { index, key, field, stat }) = switch.filter(|it| it.field.ty.item().is_none()) else {
            continue;
        };
        let is_plain = |default: &&Datum| !matches!(default, Datum::Derived(_));
        if let Some(off) = stat.default.as_ref().filter(is_plain).filter(|&off| *off != stats.parts()[index]) {
            let part = parts.entry(declared.name.clone()).or_default();
            part.settings.push(format!("{owner}.{key}={}", writing::to_plain(rules, &field.ty, off)));
            part.matters_unused = true;
        }
    }
    parts
}

pub(super) fn of_side(rules: &Rules, side: &Side) -> Parts {
    side.stats.as_ref().map_or_else(Parts::new, |stats| listed(rules, RecordId::SIDE, stats, &path::quoted(&side.name)))
}

/// The traits and the named records in the lists and bags of some stats. What only gives stats, as a class does, is none.
fn listed(rules: &Rules, record: RecordId, stats: &Datum, owner: &str) -> Parts {
    let mut parts = Parts::new();
    for StatField { index, key, field, .. } in values::stats(rules, record) {
        let Some(item @ Type::Record(_)) = field.ty.item().filter(|_| rules.part_in(&field.ty).is_none()) else {
            continue;
        };
        let (is_bag, held) = (matches!(field.ty, Type::Bag(_)), &stats.parts()[index]);
        let items = if is_bag { held.copies().map(|(item, _)| item).collect() } else { Vec::from_iter(held.parts()) };
        for name in items.into_iter().map(|own| writing::item_name(rules, item, own)).filter(|name| !name.is_empty()) {
            let setting = match is_bag {
                true => format!("{owner}.{key}.{}=0", path::quoted(&name)),
                false => format!("{owner}.{key}-=[{}]", toml_string(&name)),
            };
            let part = parts.entry(name).or_default();
            part.settings.push(setting);
            part.matters_unused |= is_bag || rules.is_trait(item);
        }
    }
    parts
}
