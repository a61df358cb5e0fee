//! A library in TOML, and the lists of records that a scenario can have too.

use warodds_lang::diagnostic::{self, Span};
use warodds_lang::rules::Rules;
use warodds_lang::types::{RecordId, Type};

use super::written::Written;
use crate::common::text::words;
use crate::scenario::document::{Node, Pair, Value, position};

const KEYS: [&str; 6] = ["rules", "units", "library", "format", "title", "variant"];

/// A library in TOML.
pub(super) struct Tables {
    /// The rules that it says it is for, and the libraries that go with it.
    pub rules: Option<Node>,
    pub others: Option<Node>,
    pub units: Vec<Node>,
    records: Vec<Pair>,
}

/// The record that a key such as `weapons`, `Weapon` or `status_effects` names. That of the nearest file comes first.
/// The key can also be a unit's list of them, as `spells` is of actions.
pub(crate) fn record_called(rules: &Rules, key: &str) -> Option<RecordId> {
    record_among(rules, rules.describable_records().rev(), key)
}

/// The usual key for a list of such records, as `weapons` is for `Weapon`.
pub(crate) fn list_of(rules: &Rules, id: RecordId) -> String {
    let name = words(&rules.record(id).name).join("_");
    if name.ends_with(['s', 'y', 'x', 'h']) { name } else { name + "s" }
}

/// As `record_called`, for a built-in library, which knows nothing of the records that a house rule declares.
pub(super) fn built_in_record_called(rules: &Rules, key: &str) -> Option<RecordId> {
    let own = rules.describable_records().rev().filter(|&id| rules.record(id).is_built_in);
    record_among(rules, own, key).or_else(|| record_called(rules, key))
}

fn record_among(rules: &Rules, mut records: impl Iterator<Item = RecordId> + Clone, key: &str) -> Option<RecordId> {
    let key = words(key).concat();
    let name = |id: RecordId| words(&rules.record(id).name).concat();
    let is_plural = |name: String| {
        [format!("{name}s"), format!("{name}es"), format!("{}ies", name.trim_end_matches('y'))].contains(&key)
    };
    records.clone().find(|&id| name(id) == key).or_else(|| records.find(|&id| is_plural(name(id)))).or_else(|| {
        let stat = rules.record(RecordId::UNIT).fields.iter().find(|stat| words(&stat.key).concat() == key)?;
        if let Type::Record(id) = *stat.ty.item()? { Some(id).filter(|&id| id > RecordId::PARAMS) } else { None }
    })
}

/// Takes the lists of tables under other keys than these out of a document. Only the rules can say what they are.
pub(crate) fn split_records(document: &Node, keys: &[&str]) -> (Node, Vec<Pair>) {
    let is_list =
        |pair: &Pair| matches!(&pair.node.value, Value::List(items) if items.iter().all(|item| item.pairs().is_ok()));
    let pairs = document.pairs().unwrap_or_default().iter().cloned();
    let (records, rest) = pairs.partition(|pair| position(keys, &pair.key).is_none() && is_list(pair));
    (Node { value: Value::Table(rest), span: document.span }, records)
}

/// The items of such lists. `owner` is what holds them, with its other keys, and `called` finds the record of each.
pub(super) fn records(
    rules: &Rules,
    lists: &[Pair],
    (owner, keys): (&str, &[&str]),
    called: fn(&Rules, &str) -> Option<RecordId>,
) -> diagnostic::Result<Vec<Written>> {
    let mut items = Vec::new();
    for list in lists {
        let of = called(rules, &list.key).ok_or_else(|| {
            let records = rules.describable_records().map(|id| rules.record(id).name.as_str());
            list.unknown(&Vec::from_iter(keys.iter().copied().chain(records)), owner)
        })?;
        items.extend(list.node.items().iter().map(|whole| Written::table(of, whole.clone())));
    }
    Ok(items)
}

impl Tables {
    pub fn read(text: &str, span: Span) -> diagnostic::Result<Self> {
        let (document, records) = split_records(&Node::document(text, span)?, &KEYS);
        let [rules, units, others, ..] = document.keyed(&KEYS, "a library")?[..] else {
            unreachable!("there is a value for each key")
        };
        if units.is_none() && others.is_none() && records.is_empty() {
            return Err(document.span.error("this library has no units").help("a unit starts with the line [[units]]"));
        }
        let units = units.map(|units| units.items().into_owned()).unwrap_or_default();
        Ok(Self { rules: rules.cloned(), others: others.cloned(), units, records })
    }

    /// Whether it has units, or the rules have all of its records.
    pub fn are_records_of(&self, rules: &Rules) -> bool {
        !self.units.is_empty() || self.records.iter().all(|list| record_called(rules, &list.key).is_some())
    }

    pub fn items(self, rules: &Rules, is_built_in: bool) -> diagnostic::Result<Vec<Written>> {
        let units = self.units.into_iter().map(|whole| Written::table(RecordId::UNIT, whole));
        let called = if is_built_in { built_in_record_called } else { record_called };
        Ok(units.chain(records(rules, &self.records, ("a library", &KEYS), called)?).collect())
    }
}
