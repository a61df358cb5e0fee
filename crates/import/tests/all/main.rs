//! The importers, from a text to the library that they write. Every block here is invented.

mod circumstances;
mod headings;
mod layouts;
mod revised;
mod tools;

use toml::Value;
use warodds_import::{Fault, Imported, Request};

fn import(text: &str) -> Result<Vec<Value>, Fault> {
    let spells = ["Fire Bolt", "Fireball", "Shield", "Sleep", "Magic Missile"].map(String::from).into();
    let Imported::Library(library) = warodds_import::answer(&Request::Monsters { text: text.into(), spells })? else {
        panic!("monsters give a library")
    };
    Ok(library.toml.parse::<toml::Table>().unwrap()["units"].as_array().unwrap().clone())
}

#[track_caller]
fn unit(text: &str) -> Value {
    import(text).unwrap_or_else(|fault| panic!("{fault:?} in {text}")).remove(0)
}

fn left_out(unit: &Value) -> String {
    let notes = unit.get("left_out").and_then(Value::as_array).into_iter().flatten();
    Vec::from_iter(notes.filter_map(Value::as_str)).join("\n")
}

/// Holds a unit or an action to some keys, written in TOML.
#[track_caller]
fn assert_has(item: &Value, keys: &str) {
    for (key, value) in format!("keys = {{ {keys} }}").parse::<toml::Table>().unwrap()["keys"].as_table().unwrap() {
        assert_eq!(item.get(key), Some(value), "`{key}` of {item}");
    }
}
