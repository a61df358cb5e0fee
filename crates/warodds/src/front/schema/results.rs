//! The schema of each result, made from its Rust type.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::json;

use super::DRAFT;
use crate::common::error::{Error, Result};
use crate::common::format::FORMAT;
use crate::odds::figures::Odds;
use crate::replay::story::Replay;
use crate::roll::result::Rolls;
use crate::study::advise::result::Advice;
use crate::study::balance::result::Balance;
use crate::study::compare::result::Comparison;
use crate::study::credit::result::Credit;
use crate::study::expect::result::TestRun;
use crate::study::matrix::result::Matrix;
use crate::study::plan::result::GamePlan;
use crate::study::profile::result::Profile;
use crate::study::rate::result::Rating;
use crate::study::sweep::result::Sweep;
use crate::study::teams::result::Teams;
use crate::study::tune::result::Tuning;

type Describe = fn(&mut SchemaGenerator) -> Schema;

const fn of<T: JsonSchema>(name: &str) -> (&str, Describe) {
    (name, SchemaGenerator::subschema_for::<T>)
}

const RESULTS: [(&str, Describe); 15] = [
    of::<Odds>("odds"),
    of::<Replay>("replay"),
    of::<Rolls>("roll"),
    of::<Comparison>("compare"),
    of::<TestRun>("test"),
    of::<Sweep>("sweep"),
    of::<Tuning>("tune"),
    of::<Advice>("advise"),
    of::<Credit>("credit"),
    of::<Rating>("rate"),
    of::<GamePlan>("plan"),
    of::<Profile>("profile"),
    of::<Matrix>("matrix"),
    of::<Teams>("teams"),
    of::<Balance>("balance"),
];

/// The names that [`result_schema`] takes. Each is that of a command, but for `teams`.
pub fn result_names() -> impl Iterator<Item = &'static str> {
    RESULTS.into_iter().map(|(name, _)| name)
}

/// The JSON Schema of what [`Report::to_json`](crate::Report::to_json) gives for a result, such as `odds`.
///
/// # Errors
/// If there is no such result.
pub fn result_schema(name: &str) -> Result<String> {
    let (name, describe) = RESULTS
        .into_iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name))
        .ok_or_else(|| Error::input(format!("no result is called `{name}`")).suggest(name, result_names()))?;
    let mut generator = SchemaSettings::draft07().for_serialize().into_generator();
    let body = describe(&mut generator);
    let schema = json!({
        "$schema": DRAFT,
        "title": format!("warodds {name}"),
        "allOf": [body, { "type": "object", "properties": { "format": { "const": FORMAT } }, "required": ["format"] }],
        "definitions": generator.take_definitions(true),
    });
    Ok(format!("{schema:#}\n"))
}
