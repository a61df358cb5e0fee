//! What some rules declare, as JSON.

use serde_json::{Value, json};
use warodds_lang::datum::Datum;
use warodds_lang::number;
use warodds_lang::rules::Rules;
use warodds_lang::types::{RecordId, Type};

use crate::scenario::values::{self, StatField};
use crate::scenario::writing::to_toml;

pub(super) fn declarations(rules: &Rules) -> Value {
    let fields = |id: RecordId| Vec::from_iter(values::stats(rules, id).map(|stat| field(rules, stat)));
    let others = (RecordId::PARAMS.0 + 1..rules.records.len())
        .map(|id| (rules.records[id].name.clone(), fields(RecordId(id)).into()));
    json!({
        "doc": rules.doc,
        "roles": rules.roles,
        "params": fields(RecordId::PARAMS),
        "unit": fields(RecordId::UNIT),
        "records": serde_json::Map::from_iter(others),
        "hasDecisions": !rules.decisions.is_empty(),
        "words": words(rules),
    })
}

fn field(rules: &Rules, StatField { key, field, stat, .. }: StatField) -> Value {
    json!({
        "key": key,
        "doc": field.doc,
        "type": shape(rules, &field.ty),
        "isRequired": stat.default.is_none(),
        "default": stat.default.as_ref().and_then(|default| written(rules, &field.ty, default)),
        "least": stat.least.map(number::to_float),
        "most": stat.most.map(number::to_float),
    })
}

fn shape(rules: &Rules, ty: &Type) -> Value {
    match ty {
        Type::Enum(id) => json!({ "kind": "enum", "options": rules.variant_keys(*id) }),
        Type::Record(id) => json!({ "kind": "record", "name": rules.record(*id).name }),
        Type::Template => json!({ "kind": "record", "name": rules.record(RecordId::UNIT).name }),
        Type::List(item) => json!({ "kind": "list", "item": shape(rules, item) }),
        Type::Bag(item) => json!({ "kind": "bag", "item": shape(rules, item) }),
        Type::Optional(item) => json!({ "kind": "optional", "item": shape(rules, item) }),
        Type::Table(key, item) => {
            json!({ "kind": "table", "keys": rules.variant_keys(*key), "item": shape(rules, item) })
        }
        Type::Int => json!({ "kind": "int" }),
        Type::Number => json!({ "kind": "number" }),
        Type::Bool => json!({ "kind": "bool" }),
        Type::Dice => json!({ "kind": "dice" }),
        _ => json!({ "kind": "text" }),
    }
}

/// A value as a scenario would have it. One that is worked out only in a fight has none.
pub(super) fn written(rules: &Rules, ty: &Type, datum: &Datum) -> Option<Value> {
    if let Datum::Derived(_) = datum {
        return None;
    }
    serde_json::to_value(to_toml(rules, ty, datum).parse::<toml::Value>().ok()?).ok()
}

/// The names that an editor can complete.
fn words(rules: &Rules) -> Vec<Value> {
    let word = |label: &str, kind: &str, detail: String, doc: &str| json!({ "label": label, "type": kind, "detail": detail, "info": doc });
    let mut words =
        Vec::from_iter(warodds_lang::USAGE.map(|(name, usage)| word(name, "function", String::new(), usage)));
    for record in &rules.records {
        words.push(word(&record.name, "type", String::new(), ""));
        let fields = record.fields.iter().filter(|field| !field.name.is_empty());
        words.extend(fields.map(|field| word(&field.name, "property", rules.type_name(&field.ty), &field.doc)));
    }
    for declared in &rules.enums {
        words.push(word(&declared.name, "type", String::new(), ""));
        words.extend(declared.variants.iter().map(|variant| word(variant, "enum", declared.name.clone(), "")));
    }
    for function in &rules.functions {
        let parameters = function.parameters.iter().map(|(name, ty)| format!("{name}: {}", rules.type_name(ty)));
        words.push(word(
            &function.name,
            "function",
            format!("({})", Vec::from_iter(parameters).join(", ")),
            &function.doc,
        ));
    }
    words.extend(rules.globals.iter().map(|global| word(&global.name, "variable", rules.type_name(&global.ty), "")));
    words
}
