//! The keys of a unit or an action, and how a library writes them.

use serde_json::{Map, Value, json};
use toml_writer::ToTomlValue;

/// A unit or an action, as the keys that a library gives it.
pub type Table = Map<String, Value>;

fn to_toml(value: &Value) -> String {
    match value {
        Value::String(text) => text.to_toml_value(),
        Value::Array(items) => format!("[{}]", items.iter().map(to_toml).collect::<Vec<_>>().join(", ")),
        Value::Object(pairs) => format!(
            "{{ {} }}",
            pairs.iter().map(|(key, value)| format!("{key} = {}", to_toml(value))).collect::<Vec<_>>().join(", ")
        ),
        _ => value.to_string(),
    }
}

pub(super) fn put(table: &mut Table, key: &str, value: impl Into<Value>) {
    let value = value.into();
    if !(value.is_null() || value == false || value.as_array().is_some_and(Vec::is_empty)) {
        table.insert(key.into(), value);
    }
}

pub(super) fn put_all(table: &mut Table, more: &Table) {
    more.iter().for_each(|(key, value)| put(table, key, value.clone()));
}

/// The rules then weigh the action against attacking, as they do a spell.
pub(super) fn make_feature(action: &mut Table) {
    action.extend([("level".into(), 0.into()), ("feature".into(), true.into())]);
}

/// Adds to a list, which need not be there yet.
pub(super) fn add(table: &mut Table, key: &str, item: impl Into<Value>) {
    if let Value::Array(items) = table.entry(key).or_insert(Value::Array(Vec::new())) {
        items.push(item.into());
    }
}

/// The text of a library.
pub fn library(units: &[Table]) -> String {
    let mut text = "format = 1\nrules = \"d20\"\n".to_owned();
    for unit in units {
        text += "\n[[units]]\n";
        for (key, value) in unit {
            let is_long = |items: &&Vec<Value>| items.len() > 1 && (items[0].is_object() || key == "left_out");
            let value = match value.as_array().filter(is_long) {
                Some(items) => {
                    format!("[\n{}]", String::from_iter(items.iter().map(|item| format!("    {},\n", to_toml(item)))))
                }
                None => to_toml(value),
            };
            text += &format!("{key} = {value}\n");
        }
    }
    text
}

/// A trait, as a unit or an action lists it.
pub fn named(name: &str) -> Table {
    Table::from_iter([("like".into(), json!(name))])
}

pub fn with(name: &str, stats: Value) -> Option<Table> {
    let mut keys = named(name);
    put_all(&mut keys, stats.as_object()?);
    Some(keys)
}

/// One with no stats is listed by its name alone.
pub fn listed(keys: Table) -> Value {
    if keys.len() == 1 { keys["like"].clone() } else { keys.into() }
}

/// Gives a unit a trait, unless it has one of that name.
pub fn add_once(unit: &mut Table, keys: Table) {
    let is_it = |other: &Value| other.get("like").unwrap_or(other) == &keys["like"];
    if !unit.get("traits").and_then(Value::as_array).is_some_and(|traits| traits.iter().any(is_it)) {
        add(unit, "traits", listed(keys));
    }
}

/// The stats of a trait that a unit has, if it has any.
pub fn trait_called<'u>(unit: &'u mut Table, name: &str) -> Option<&'u mut Table> {
    unit.get_mut("traits")?
        .as_array_mut()?
        .iter_mut()
        .filter_map(Value::as_object_mut)
        .find(|keys| keys["like"] == name)
}
