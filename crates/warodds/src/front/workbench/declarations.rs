//! What some rules declare.

use indexmap::IndexMap;
use serde::Serialize;
use warodds_lang::datum::Datum;
use warodds_lang::number;
use warodds_lang::rules::{RecordKind, Rules};
use warodds_lang::types::{RecordId, Type};

use super::edits::Toml;
use super::presentation::{Presentation, presentation};
use crate::scenario::values::{self, StatField};
use crate::scenario::writing::to_toml;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub(super) struct Declarations {
    doc: String,
    roles: Vec<String>,
    params: Vec<Field>,
    unit: Vec<Field>,
    /// Without its name.
    side: Vec<Field>,
    records: IndexMap<String, Vec<Field>>,
    /// The stats of each of the rules' traits. The record `trait` has only their names.
    traits: IndexMap<String, Vec<Field>>,
    /// The records that a unit is built from.
    parts: Vec<String>,
    presentation: Presentation,
    has_decisions: bool,
    has_knobs: bool,
    /// The column that a unit is rated by.
    rating: Option<String>,
    words: Vec<Word>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
struct Field {
    key: String,
    doc: String,
    r#type: Shape,
    is_required: bool,
    default: Option<Toml>,
    least: Option<f64>,
    most: Option<f64>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
enum Shape {
    Int,
    Number,
    Bool,
    Dice,
    Text,
    Cell,
    Enum { options: Vec<String> },
    Record { name: String },
    List { item: Box<Shape> },
    Bag { item: Box<Shape> },
    Optional { item: Box<Shape> },
    Table { keys: Vec<String>, item: Box<Shape> },
}

/// A name that an editor can complete.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
struct Word {
    label: String,
    r#type: String,
    detail: String,
    info: String,
}

pub(super) fn declarations(rules: &Rules) -> Declarations {
    let fields = |id: RecordId| Vec::from_iter(values::stats(rules, id).map(|stat| field(rules, stat)));
    Declarations {
        doc: rules.doc.clone(),
        roles: rules.roles.clone(),
        params: fields(RecordId::PARAMS),
        unit: fields(RecordId::UNIT),
        side: fields(RecordId::SIDE).split_off(1),
        records: rules.describable_records().map(|id| (rules.record(id).name.clone(), fields(id))).collect(),
        traits: rules.traits.iter().map(|own| (own.name.clone(), fields(own.stats))).collect(),
        parts: rules.records.iter().filter(|record| record.is_part).map(|record| record.name.clone()).collect(),
        presentation: presentation(&rules.presentation),
        has_decisions: !rules.decisions.is_empty(),
        has_knobs: !rules.knobs.is_empty(),
        rating: rules.rating.as_ref().map(|rating| rating.column.clone()),
        words: words(rules),
    }
}

fn field(rules: &Rules, StatField { key, field, stat, .. }: StatField) -> Field {
    Field {
        key: key.into(),
        doc: field.doc.clone(),
        r#type: shape(rules, &field.ty),
        is_required: stat.default.is_none(),
        default: stat.default.as_ref().and_then(|default| written(rules, &field.ty, default)),
        least: stat.least.map(number::to_float),
        most: stat.most.map(number::to_float),
    }
}

fn shape(rules: &Rules, ty: &Type) -> Shape {
    let inner = |item| Box::new(shape(rules, item));
    match ty {
        Type::Enum(id) => Shape::Enum { options: rules.variant_keys(*id).into() },
        _ if rules.is_cell(ty) => Shape::Cell,
        Type::Record(id) => Shape::Record { name: rules.record(*id).name.clone() },
        Type::Template => Shape::Record { name: rules.record(RecordId::UNIT).name.clone() },
        Type::List(item) => Shape::List { item: inner(item) },
        Type::Bag(item) => Shape::Bag { item: inner(item) },
        Type::Optional(item) => Shape::Optional { item: inner(item) },
        Type::Table(key, item) => Shape::Table { keys: rules.variant_keys(*key).into(), item: inner(item) },
        Type::Int => Shape::Int,
        Type::Number | Type::Real => Shape::Number,
        Type::Bool => Shape::Bool,
        Type::Dice => Shape::Dice,
        _ => Shape::Text,
    }
}

/// A value as a scenario would have it. One that is worked out only in a fight has none.
pub(super) fn written(rules: &Rules, ty: &Type, datum: &Datum) -> Option<Toml> {
    if let Datum::Derived(_) = datum {
        return None;
    }
    serde_json::to_value(to_toml(rules, ty, datum).parse::<toml::Value>().ok()?).ok()
}

fn words(rules: &Rules) -> Vec<Word> {
    let word = |label: &str, kind: &str, detail: String, doc: &str| Word {
        label: label.into(),
        r#type: kind.into(),
        detail,
        info: doc.into(),
    };
    let mut words =
        Vec::from_iter(warodds_lang::USAGE.map(|(name, usage)| word(name, "function", String::new(), usage)));
    for record in rules.records.iter().filter(|record| !matches!(record.kind, RecordKind::TraitStats(_))) {
        words.push(word(&record.name.replace(' ', ""), "type", String::new(), ""));
        let fields = record.fields.iter().filter(|field| !field.name.is_empty());
        words.extend(fields.map(|field| word(&field.name, "property", rules.type_name(&field.ty), &field.doc)));
    }
    for declared in &rules.enums {
        words.push(word(&declared.name, "type", String::new(), ""));
        words.extend(declared.variants.iter().map(|variant| word(variant, "enum", declared.name.clone(), "")));
    }
    for function in rules.functions.iter().filter(|function| !function.is_handler) {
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
