//! The knobs that the rules mark, with the values that each can take in one scenario.

use indexmap::{IndexMap, IndexSet};
use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::Span;
use warodds_lang::number;
use warodds_lang::order::Order;

use super::vary::Grid;
use crate::common::error::Result;
use crate::scenario::edit::is_signed_share;
use crate::scenario::{Scenario, path, writing};

const MOST_VALUES: usize = 200;

pub(crate) struct Knob {
    pub path: String,
    /// In order, and with the scenario's own among them.
    pub values: Vec<String>,
    pub own: usize,
    /// Whether those are changes to its value, and not values.
    pub is_relative: bool,
    /// The least and the greatest change that were asked for, if all are shares of its value.
    pub shares: Option<(f64, f64)>,
}

impl Knob {
    /// As a study takes it.
    pub fn varied(&self) -> String {
        format!("{}={}", self.path, self.values.join(","))
    }

    /// The next value up and the next down.
    pub fn neighbours(&self) -> impl Iterator<Item = &String> {
        [self.own + 1, self.own.wrapping_sub(1)].into_iter().filter_map(|place| self.values.get(place))
    }
}

/// A later knob takes the place of an earlier one with its path.
pub(crate) fn of(scenario: &Scenario) -> Result<Vec<Knob>> {
    let mut all = IndexMap::new();
    for knobs in &scenario.rules.knobs {
        let owners = match &knobs.outline {
            Some(outline) => {
                scenario.names_listed(outline, knobs.span)?.iter().map(|name| path::quoted(name)).collect()
            }
            None => vec![String::new()],
        };
        for (owner, varied) in owners.iter().flat_map(|owner| knobs.varied.iter().map(move |varied| (owner, varied))) {
            all.extend(of_owner(scenario, owner, varied)?.into_iter().map(|knob| (knob.path.clone(), knob)));
        }
    }
    Ok(all.into_values().filter(|knob| knob.values.len() > 1).collect())
}

/// Namesakes share a knob, unless they differ in it.
fn of_owner(scenario: &Scenario, owner: &str, varied: &str) -> Result<Vec<Knob>> {
    let at = |owner: &str| if owner.is_empty() { varied.to_owned() } else { format!("{owner}.{varied}") };
    let values = read(scenario, &at(owner));
    if values.iter().all(|value| *value == values[0]) {
        return Ok(Vec::from_iter(knob(scenario, &at(owner))?));
    }
    let members = (1..=values.len()).map(|member| knob(scenario, &at(&format!("{owner}[{member}]"))).transpose());
    members.flatten().collect()
}

/// `None` if its path leads to no one value. It keeps only the values that the scenario can take, and no count of 0.
pub(crate) fn knob(scenario: &Scenario, varied: &str) -> Result<Option<Knob>> {
    let only = |scenario: &Scenario| {
        let values = read(scenario, varied);
        values.first().filter(|first| values.iter().all(|value| value == *first)).cloned()
    };
    let Some(own) = only(scenario) else { return Ok(None) };
    let axis = Grid::new(scenario, &[varied])?.axes.remove(0);
    let spread = axis.values.iter().step_by(axis.values.len().div_ceil(MOST_VALUES));
    let changed = spread.filter_map(|value| Some((value, scenario.with(&[format!("{}={value}", axis.path)]).ok()?)));
    // A stat that the fight works out has no value yet, so its changes stay as they are written.
    let is_relative = own == writing::WORKED_OUT;
    let (own, path, mut values): (String, &str, Vec<String>) = match is_relative {
        true => (
            if axis.path.ends_with(['+', '-']) { "0" } else { "+0%" }.into(),
            &axis.path,
            changed.map(|it| it.0.clone()).collect(),
        ),
        false => (own, axis.path.trim_end_matches(['+', '-']), changed.filter_map(|it| only(&it.1)).collect()),
    };
    values.retain(|value| !axis.is_count() || value != "0");
    let mut values = Vec::from_iter(IndexSet::<String>::from_iter(values.into_iter().chain([own.clone()])));
    if values.iter().all(|value| number::parse(value).is_ok()) {
        values.order_by_key(|value| number::parse(value).ok());
    }
    let own = values.iter().position(|value| *value == own).expect("it was added");
    let share = |value: &String| number::parse(value).ok().filter(|_| is_signed_share(value)).map(number::to_float);
    let shares = axis
        .values
        .iter()
        .try_fold((0.0, 0.0), |(least, most): (f64, f64), value| share(value).map(|it| (least.min(it), most.max(it))));
    Ok(Some(Knob { path: path.into(), values, own, is_relative, shares }))
}

/// The values at the path that `varied` starts with, as a setting takes them.
fn read(scenario: &Scenario, varied: &str) -> Vec<String> {
    let (span, mut found) = (Span::new(scenario.origin.file, 0..varied.len()), Vec::new());
    let Ok((steps, _)) = path::parse(varied, span) else { return found };
    // A path that leads nowhere in this scenario has no values.
    _ = scenario.clone().update(&steps, span, &mut |ty, old: &Datum| {
        found.push(writing::to_plain(&scenario.rules, ty, old));
        Ok(old.clone())
    });
    found
}
