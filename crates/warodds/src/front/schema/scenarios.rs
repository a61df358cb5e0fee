//! The schema of a game's scenarios, made from what its rules declare.
//!
//! It knows each key and the kind of its value. What a text holds, such as dice or a formula, is left to `check`.

use std::path::Path;

use indexmap::IndexSet;
use serde_json::{Map, Value, json};
use warodds_lang::number::{self, Fraction};
use warodds_lang::rules::Rules;
use warodds_lang::types::{EnumId, RecordId, Type};

use super::DRAFT;
use crate::common::error::Result;
use crate::front::host::Disk;
use crate::scenario::Scenario;
use crate::scenario::amendment::{ADD, ADD_FIRST, CHANGE, REMOVE};
use crate::scenario::document::FORMAT;
use crate::scenario::library::{self, Libraries};
use crate::scenario::values::{self, StatField};
use crate::sources::loader::Loader;
use crate::sources::rulebook::Rulebook;
use crate::sources::shipped::{self, Shipped};

/// The JSON Schema of scenarios for some rules. Given a scenario, it is for that one's rules, and has the names in its libraries.
///
/// # Errors
/// If the rules or the scenario cannot be read.
pub fn scenario_schema(rules_or_scenario: impl AsRef<Path>) -> Result<String> {
    let (path, mut loader) = (rules_or_scenario.as_ref(), Loader::new(Disk));
    let schema = if loader.names_rules(path) || Shipped::named(shipped::RULES, &path.to_string_lossy()).is_some() {
        let rulebook = Rulebook::load(&mut loader, path, Path::new(""), None)?;
        of_scenarios(&Libraries::new(&mut loader, &rulebook))
    } else {
        of_scenarios(&Scenario::load(path)?.catalog.libraries)
    };
    Ok(format!("{schema:#}\n"))
}

fn of_scenarios(libraries: &Libraries) -> Value {
    let rules = &*libraries.rules;
    let (text, units) = (json!({ "type": "string" }), one_or_many(&reference("record", RecordId::UNIT.0)));
    let each =
        |value: &Value, doc: &str| json!({ "type": "object", "additionalProperties": value, "description": doc });
    let Value::Object(mut keys) = json!({
        "$schema": text,
        "format": { "const": FORMAT },
        "title": text,
        "rules": { "type": "string", "description": "Built-in rules, a path from this file, or the text of some rules." },
        "library": one_or_many(&json!({ "type": ["string", "object"], "description": "A file of units or records." })),
        "params": closed(stats(rules, RecordId::PARAMS, 0)),
        "sides": each(&units, "Each side's name, with its units."),
        "side_stats": each(&closed(stats(rules, RecordId::SIDE, 1)), "By a side's name."),
        "summons": units,
        "measures": each(&text, "Each name with a formula, which is worked out at the end of a fight."),
        "expect": each(&json!({ "type": ["string", "number"] }), "Each figure with its bounds, such as \"70%..85%\"."),
        "moves": { "type": "array", "items": { "type": "object" }, "description": "The decisions of each round." },
        "best": one_or_many(&json!({ "type": "string", "description": "A side that plays as well as it can." })),
        "maximise": { "type": "string", "description": "The measure that the first such side plays for." },
        "minimise": { "type": "string", "description": "The measure that the first such side plays against." },
        "seed": { "type": "integer", "minimum": 0 },
    }) else {
        unreachable!("it is written as an object")
    };
    let mut definitions = Map::new();
    for id in [RecordId::UNIT].into_iter().chain(rules.describable_records()) {
        let names = IndexSet::<_>::from_iter(libraries.choices(id, true).map(|item| item.name.as_str()));
        // An editor offers the known names. Others may be in a library or in the scenario itself.
        let name = if names.is_empty() { text.clone() } else { json!({ "anyOf": [{ "enum": names }, text] }) };
        definitions.extend([(format!("names-{}", id.0), name), (format!("record-{}", id.0), record(rules, id))]);
    }
    for id in rules.describable_records() {
        let list = json!({ "type": "array", "items": reference("record", id.0) });
        keys.entry(library::list_of(rules, id)).or_insert(list);
    }
    for number in 0..rules.enums.len() {
        definitions.insert(format!("enum-{number}"), json!({ "enum": rules.variant_keys(EnumId(number)) }));
    }
    json!({
        "$schema": DRAFT,
        "title": "A scenario for warodds",
        "description": rules.doc,
        "type": "object",
        "properties": keys,
        "required": ["rules", "sides"],
        // A list of records has several spellings.
        "additionalProperties": { "type": "array", "items": { "type": "object" } },
        "definitions": definitions,
    })
}

fn reference(kind: &str, number: usize) -> Value {
    json!({ "$ref": format!("#/definitions/{kind}-{number}") })
}

fn closed(properties: Map<String, Value>) -> Value {
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn one_or_many(item: &Value) -> Value {
    json!({ "anyOf": [{ "type": "array", "items": item }, item] })
}

fn name_or_table(rules: &Rules, id: RecordId) -> Value {
    if rules.describable_records().all(|other| other != id) {
        return json!({ "type": ["string", "object"] });
    }
    json!({ "anyOf": [reference("names", id.0), reference("record", id.0)] })
}

fn stats(rules: &Rules, id: RecordId, skipped: usize) -> Map<String, Value> {
    values::stats(rules, id).skip(skipped).map(|stat| (stat.key.to_owned(), of_stat(rules, stat))).collect()
}

fn record(rules: &Rules, id: RecordId) -> Value {
    let mut keys = stats(rules, id, 0);
    let like = json!({ "allOf": [reference("names", id.0)], "description": "The one in a library to start from." });
    let count = json!({ "type": ["integer", "string"], "minimum": 0, "description": "How many there are." });
    let own = [("name", json!({ "type": "string" })), ("like", like), ("count", count)];
    let others = if id == RecordId::UNIT { &["cost", "left_out"][..] } else { &[CHANGE, "gives", "left_out", "notes"] };
    for (key, value) in own.into_iter().chain(others.iter().map(|&key| (key, json!({})))) {
        keys.entry(key).or_insert(value);
    }
    // Which stats a trait has depends on its name.
    json!({ "type": "object", "properties": keys, "additionalProperties": Some(id) == rules.any_trait })
}

fn of_stat(rules: &Rules, StatField { field, stat, .. }: StatField) -> Value {
    let is_switch = stat.switched(true).is_some();
    let mut schema = match is_switch {
        true => json!({ "type": ["boolean", "number", "string"] }),
        false => of_type(rules, &field.ty),
    };
    let bound = |end: Option<Fraction>| end.filter(|_| !is_switch).map(|end| json!(number::to_float(end)));
    let doc = (!field.doc.is_empty()).then(|| json!(field.doc));
    for (key, value) in [("minimum", bound(stat.least)), ("maximum", bound(stat.most)), ("description", doc)] {
        value.into_iter().for_each(|value| schema[key] = value);
    }
    schema
}

fn of_type(rules: &Rules, ty: &Type) -> Value {
    let formula = json!({ "type": "string", "pattern": "^\\s*=" });
    let amendment = closed([ADD, ADD_FIRST, REMOVE, CHANGE].map(|key| (key.into(), json!({}))).into_iter().collect());
    let choices = match ty {
        Type::Int | Type::Dice => return json!({ "type": ["integer", "string"] }),
        Type::Number | Type::Real => return json!({ "type": ["number", "string"] }),
        Type::Bool => {
            vec![json!({ "type": "boolean" }), json!({ "enum": ["yes", "no", "true", "false", 0, 1] }), formula]
        }
        Type::Enum(id) => vec![reference("enum", id.0), formula],
        Type::Optional(inner) => vec![of_type(rules, inner), json!({ "const": "none" })],
        Type::Template => vec![reference("names", RecordId::UNIT.0)],
        _ if rules.is_cell(ty) => return json!({ "type": ["array", "string", "object"] }),
        Type::Record(id) => vec![name_or_table(rules, *id)],
        Type::List(item) => {
            let conditional = json!({ "type": "object", "required": ["if", "then"] });
            vec![one_or_many(&json!({ "anyOf": [of_type(rules, item), conditional] })), amendment, formula]
        }
        Type::Bag(item) => {
            let copies = json!({ "type": "object", "additionalProperties": { "type": ["integer", "string"] } });
            let items = json!({ "type": "array", "items": { "anyOf": [of_type(rules, item), { "type": "string" }] } });
            vec![copies, items, amendment, json!({ "type": "string" })]
        }
        Type::Table(key, entry) => {
            let keys = rules.variant_keys(*key).iter().map(String::as_str).chain(["else"]);
            let whole = of_type(rules, entry);
            let entries = closed(keys.map(|key| (key.into(), whole.clone())).collect());
            let set = (**entry == Type::Bool).then(|| [one_or_many(&reference("enum", key.0)), amendment]);
            [entries, whole, formula].into_iter().chain(set.into_iter().flatten()).collect()
        }
        // A map may be a list of its rows.
        _ => return json!({ "type": ["string", "number", "array"] }),
    };
    json!({ "anyOf": choices })
}
