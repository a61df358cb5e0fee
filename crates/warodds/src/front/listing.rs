//! Looks through the units of the built-in libraries.

use std::ops::RangeInclusive;

use toml::{Table, Value};

use warodds_lang::order::Order;

use crate::common::error::{Error, Result};
use crate::common::text::folded;
use crate::sources::shipped::{LIBRARIES, Shipped};

const COLUMNS: [&str; 6] = ["name", "creature", "challenge", "experience", "health", "ac"];
/// Stands for a formula.
const VARIES: &str = "varies";

/// A table of the units in a built-in library and its parts, as text.
///
/// `name` is any part of a unit's name, `creature` its type, and `challenge` a rating or a range such as `1/4..2`.
///
/// # Errors
/// If there is no such library or type of creature, or `challenge` is not a rating.
pub fn list_units(
    library: &str,
    name: Option<&str>,
    creature: Option<&str>,
    challenge: Option<&str>,
) -> Result<String> {
    let mut rows = rows(Shipped::find(LIBRARIES, library)?.name);
    if let Some(creature) = creature {
        let is_it = |known: &str| [folded(known), folded(known) + "s"].contains(&folded(creature));
        if !rows.iter().any(|row| is_it(&row[1])) {
            let error = Error::input(format!("no unit of this library is of the type `{creature}`"));
            return Err(error.suggest(creature, rows.iter().map(|row| row[1].as_str()).filter(|kind| !kind.is_empty())));
        }
        rows.retain(|row| is_it(&row[1]));
    }
    if let Some(challenge) = challenge {
        let wanted = ratings(challenge).ok_or_else(|| {
            Error::input(format!("`{challenge}` is not a challenge rating"))
                .hint("write one such as `5` or `1/4`, or a range such as `1/2..3`".to_owned())
        })?;
        rows.retain(|row| rating(&row[2]).is_some_and(|rating| wanted.contains(&rating)));
    }
    rows.retain(|row| name.is_none_or(|name| folded(&row[0]).contains(&folded(name))));
    if rows.is_empty() {
        return Ok("No unit matches.\n".into());
    }
    rows.order_by(|a, b| rating(&a[2]).unwrap_or(-1.0).total_cmp(&rating(&b[2]).unwrap_or(-1.0)).then(a[0].cmp(&b[0])));
    rows.insert(0, COLUMNS.map(str::to_owned));
    let width = rows.iter().map(|row| row[0].chars().count()).max().unwrap_or(0);
    let line = |[name, creature, challenge, experience, health, ac]: &[String; 6]| {
        format!("{name:width$}  {creature:11}  {challenge:>9}  {experience:>10}  {health:>6}  {ac:>6}\n")
    };
    Ok(rows.iter().map(line).collect())
}

/// Of namesakes, the first counts, and the others fill in what it does not say. A class is no namesake of a monster.
/// A second name for a unit has no row.
fn rows(library: &str) -> Vec<[String; 6]> {
    // A game's parts are listed with it, unless they are for another edition.
    let variant = Shipped::named(LIBRARIES, library).and_then(|file| file.variant());
    let is_part = |file: &Shipped| {
        file.name.split('/').next() == Some(library) && file.variant().is_none_or(|own| Some(own) == variant)
    };
    let files = LIBRARIES.iter().filter(|file| file.name == library || is_part(file));
    let mut rows: Vec<[String; 6]> = Vec::new();
    for file in files.filter_map(|file| file.text.parse::<Table>().ok()) {
        for unit in file.get("units").and_then(Value::as_array).into_iter().flatten() {
            let mut row = COLUMNS.map(|key| unit.get(key).map(cell).unwrap_or_default());
            if unit.get("levels").is_some() {
                row[4..].fill(VARIES.into());
            }
            match rows.iter_mut().find(|other| other[0] == row[0] && (other[4] == VARIES) == (row[4] == VARIES)) {
                Some(first) => {
                    for (cell, more) in first.iter_mut().zip(row).filter(|(cell, _)| cell.is_empty()) {
                        *cell = more;
                    }
                }
                None if !row[4].is_empty() => rows.push(row),
                None => {}
            }
        }
    }
    rows
}

fn cell(value: &Value) -> String {
    match value.as_str() {
        Some(text) if text.starts_with('=') => VARIES.to_owned(),
        Some(text) => text.to_owned(),
        None => value.to_string(),
    }
}

fn rating(text: &str) -> Option<f64> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    Some(above.trim().parse::<f64>().ok()? / below.trim().parse::<f64>().ok()?).filter(|rating| rating.is_finite())
}

/// Either end of a range may be open.
fn ratings(text: &str) -> Option<RangeInclusive<f64>> {
    let (low, high) = text.split_once("..").or(text.split_once('-')).unwrap_or((text, text));
    let end = |text: &str, open: f64| if text.trim().is_empty() { Some(open) } else { rating(text) };
    Some(end(low, 0.0)?..=end(high, f64::MAX)?).filter(|range| !range.is_empty())
}
