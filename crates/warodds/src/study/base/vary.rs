//! `--vary PATH=VALUES`, and the grid that several of them make.

use indexmap::IndexMap;
use num_traits::{CheckedAdd, CheckedDiv, CheckedSub};
use serde_json::Value;
use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{self, Span};
use warodds_lang::number::{self, Fraction};
use warodds_lang::types::{RecordId, Type};

use crate::common::command;
use crate::common::error::{Error, Result};
use crate::common::text::{folded, toml_string};
use crate::scenario::edit::is_signed_share;
use crate::scenario::selection::{Selection, is_selection, refuse_stray_condition};
use crate::scenario::{Scenario, Source, numbers, path, set};

const MOST_VALUES: i64 = 1_000_000;

/// The values that a point of a study gives to its paths, as `--set` takes them.
pub type Settings = IndexMap<String, Value>;

#[derive(Clone)]
pub(crate) struct Axis {
    pub path: String,
    steps: path::Path,
    pub values: Vec<String>,
    /// Whether its values name units, records or rules, and so have no order.
    pub is_choice: bool,
}

pub(crate) struct Grid {
    pub axes: Vec<Axis>,
}

/// A number or a bool is one in JSON too.
pub(crate) fn to_json(value: &str) -> Value {
    serde_json::from_str(value)
        .ok()
        .filter(|value: &Value| value.is_number() || value.is_boolean())
        .unwrap_or_else(|| value.into())
}

pub(crate) fn to_text(value: &Value) -> String {
    value.as_str().map_or(value.to_string(), str::to_owned)
}

/// Each setting as `PATH=VALUE`.
pub(crate) fn assignments(settings: &Settings) -> Vec<String> {
    settings.iter().map(|(path, value)| format!("{path}={}", to_text(value))).collect()
}

impl Grid {
    pub fn new(scenario: &Scenario, varied: &[impl AsRef<str>]) -> Result<Self> {
        let (mut scratch, mut axes) = (scenario.clone(), Vec::<Axis>::new());
        for text in varied.iter().map(AsRef::as_ref) {
            let span = scratch.sources.add_input("vary", text);
            let axis = Axis::new(text, span, &scratch, &axes).and_then(|axis| {
                match axes.iter().any(|other| other.path == axis.path) {
                    true => Err(span.error(format!("`{}` is varied twice", axis.path))),
                    false => Ok(axis),
                }
            });
            axes.push(scratch.check(axis)?);
        }
        if axes.is_empty() {
            return Err(Error::input(command::VARY_SOMETHING));
        }
        let grid = Self { axes };
        let Some(hidden) = grid.overwritten(scenario) else { return Ok(grid) };
        Err(Error::input(format!("varying `{}` would do nothing, since a later path replaces it", hidden.path))
            .hint("put the wider path first".to_owned()))
    }

    /// An axis whose every value the later ones replace. Their two ends cannot both be the value that was there.
    fn overwritten(&self, base: &Scenario) -> Option<&Axis> {
        let mut ends = [base.clone(), base.clone()];
        for (place, axis) in self.axes.iter().enumerate().rev() {
            let (old, new) = (axis.read(base), ends.each_ref().map(|end| axis.read(end)));
            let is_same_shape = !old.is_empty() && new.iter().all(|new| new.len() == old.len());
            let is_replaced =
                |(place, old): (usize, &Datum)| old.parts().is_empty() && new.iter().any(|new| new[place] != *old);
            if is_same_shape && old.iter().enumerate().all(is_replaced) && !self.outlasts_later_axes(place, base) {
                return Some(axis);
            }
            if axis.is_relative() || axis.ends_with("like") {
                continue;
            }
            for (end, value) in ends.iter_mut().zip([axis.values.first(), axis.values.last()].into_iter().flatten()) {
                // A value that does not fit is reported at its own point.
                _ = end.change("vary", &format!("{}={value}", axis.path));
            }
        }
        None
    }

    /// A later axis may move a value only through a formula or the rules, and a setting wins over those.
    fn outlasts_later_axes(&self, place: usize, base: &Scenario) -> bool {
        let [first, last] = [0, self.axes[place].values.len() - 1].map(|value| {
            let mut point = vec![0; self.axes.len()];
            point[place] = value;
            base.with(&self.assignments(&point)[place..]).ok().map(|changed| self.axes[place].read(&changed))
        });
        first.zip(last).is_some_and(|(first, last)| first != last)
    }

    /// It stops at the greatest `u128`, so only [`space`](Self::space) is fit to show.
    pub fn size(&self) -> u128 {
        self.axes.iter().fold(1, |size, axis| size.saturating_mul(axis.values.len() as u128))
    }

    pub fn space(&self) -> f64 {
        self.axes.iter().map(|axis| axis.values.len() as f64).product()
    }

    /// The last axis changes fastest.
    pub fn point(&self, mut number: usize) -> Vec<usize> {
        let mut places = vec![0; self.axes.len()];
        for (place, axis) in places.iter_mut().zip(&self.axes).rev() {
            (number, *place) = (number / axis.values.len(), number % axis.values.len());
        }
        places
    }

    pub fn settings(&self, point: &[usize]) -> Settings {
        self.axes.iter().zip(point).map(|(axis, &place)| (axis.path.clone(), to_json(&axis.values[place]))).collect()
    }

    /// The point as `--set` takes it.
    pub fn assignments(&self, point: &[usize]) -> Vec<String> {
        self.axes.iter().zip(point).map(|(axis, &place)| format!("{}={}", axis.path, axis.values[place])).collect()
    }

    /// How much `changed` differs from `base`: the sum of each value's change, as a share of its old size.
    pub fn distance(&self, base: &Scenario, changed: &Scenario) -> f64 {
        let size = |datum: &Datum| {
            if let Datum::Dice(dice) = datum { Some(dice.mean()) } else { datum.as_float() }
        };
        let pairs = self.axes.iter().flat_map(|axis| axis.read(base).into_iter().zip(axis.read(changed)));
        let changes = pairs.filter(|(old, new)| old != new).map(|(old, new)| {
            size(&old).zip(size(&new)).map_or(1.0, |(old, new)| (new - old).abs() / old.abs().max(1.0) + 1e-9)
        });
        changes.sum()
    }
}

impl Axis {
    fn new(text: &str, span: Span, scenario: &Scenario, earlier: &[Self]) -> diagnostic::Result<Self> {
        let (steps, at) = path::parse(text, span)?;
        // The sign of `+=` stays with the path, so that each point is a setting as it stands.
        let at = at + usize::from(text[at..].starts_with(['+', '-']));
        let list = text[at..]
            .strip_prefix('=')
            .ok_or_else(|| span.error("expected PATH=VALUES, as in `Hero.health=20..40`"))?;
        let (list_span, is_rules) = (Span::new(span.file, at + 1..text.len()), scenario.rules_named(text).is_some());
        if scenario.whole_side_at(&steps).is_some() {
            let lineups = set::split(list).map(|item| match is_selection(item) {
                true => choices(item, list_span, scenario, Some(&Type::UNIT)),
                false => Ok(vec![item.into()]),
            });
            let values = diagnostic::collect_all(lineups)?.concat();
            return Ok(Self { path: text[..at].trim().into(), steps, values, is_choice: true });
        }
        let ty = if is_rules { None } else { type_at(&steps, span, scenario, earlier)? };
        let mut values = Vec::new();
        for item in set::split(list) {
            // Text can be a star, or have one in front.
            if is_selection(item) && ty.as_ref().is_none_or(|ty| *ty.innermost() != Type::Text) {
                values.extend(choices(item, list_span, scenario, ty.as_ref())?);
            } else if is_rules {
                values.push(item.into());
            } else if ty == Some(Type::UNIT) {
                let found = scenario.catalog.libraries.find(RecordId::UNIT, set::unquoted(item), list_span, None);
                let unit = found.or_else(|error| refuse_stray_condition(item, list_span).and(Err(error)))?;
                values.push(written(&unit.name));
            } else {
                if set::split(list).any(is_selection)
                    && ty.as_ref().and_then(named_kind).is_some()
                    && !item.starts_with(['[', '{', '"'])
                {
                    refuse_stray_condition(item, list_span)?;
                }
                values.extend(expand(item, MOST_VALUES - values.len() as i64).map_err(|why| list_span.error(why))?);
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        values.retain(|value| seen.insert(value.clone()));
        let is_choice = is_rules || ty.as_ref().and_then(named_kind).is_some();
        Ok(Self { path: text[..at].trim().into(), steps, values, is_choice })
    }

    /// Whether its path ends with this key.
    pub fn ends_with(&self, key: &str) -> bool {
        matches!(self.steps.last(), Some((path::Step::Name(name), _)) if folded(name) == folded(key))
    }

    /// What the rules say of the stat or the param that its path ends with.
    pub fn doc(&self, scenario: &Scenario) -> Option<String> {
        let mut fields = scenario.rules.records.iter().flat_map(|record| &record.fields);
        let field = fields.find(|field| self.ends_with(&field.key)).filter(|field| !field.doc.is_empty())?;
        Some(format!("`{}`: {}", field.key, field.doc))
    }

    pub fn is_count(&self) -> bool {
        self.ends_with("count")
    }

    fn is_relative(&self) -> bool {
        self.path.ends_with(['+', '-']) || self.values.iter().any(|value| is_signed_share(value))
    }

    fn read(&self, scenario: &Scenario) -> Vec<Datum> {
        if let (Some(_), Source::Scenario { rules, .. }) =
            (scenario.rules_named(&format!("{}=", self.path)), &scenario.source)
        {
            return vec![Datum::Text(rules.as_deref().unwrap_or_default().into())];
        }
        let mut found = Vec::new();
        // A path that leads nowhere in this scenario has no values.
        _ = scenario.clone().update(&self.steps, Span::default(), &mut |_, old| {
            found.push(old.clone());
            Ok(old.clone())
        });
        found
    }
}

/// The type of the values that a path leads to, if it leads to any. It may do so only after one of the `earlier` choices.
fn type_at(steps: &path::Path, span: Span, scenario: &Scenario, earlier: &[Axis]) -> diagnostic::Result<Option<Type>> {
    const MOST_TRIED: usize = 500;
    // A unit of an entry whose count is varied too may exist only at some points.
    let mut general = steps.clone();
    if let Some(place @ (1 | 2)) = general.iter().position(|(step, _)| matches!(step, path::Step::Index(_))) {
        general.remove(place);
    }
    let type_in = |scenario: &Scenario| {
        let mut found = None;
        let mut note = |ty: &Type, old: &Datum| {
            found = Some(ty.clone());
            Ok(old.clone())
        };
        let reached = scenario.clone().update(steps, span, &mut note);
        reached.or_else(|error| scenario.clone().update(&general, span, &mut note).map_err(|_| error)).map(|()| found)
    };
    type_in(scenario).or_else(|error| {
        let choices = earlier.iter().filter(|axis| axis.is_choice);
        let settings = choices.flat_map(|axis| axis.values.iter().map(|value| format!("{}={value}", axis.path)));
        settings.take(MOST_TRIED).find_map(|setting| type_in(&scenario.with(&[setting]).ok()?).ok()).ok_or(error)
    })
}

/// What the libraries have that a value of this type can name.
fn named_kind(ty: &Type) -> Option<RecordId> {
    match *ty.innermost() {
        Type::Record(id) => Some(id),
        Type::Template => Some(RecordId::UNIT),
        _ => None,
    }
}

/// The values that `*` stands for.
fn choices(text: &str, span: Span, scenario: &Scenario, ty: Option<&Type>) -> diagnostic::Result<Vec<String>> {
    if ty.is_some_and(|ty| scenario.rules.is_cell(ty.present())) && text == "*" {
        return Ok(scenario.open_cells());
    }
    let Some(of) = ty.and_then(named_kind) else {
        return match ty.map(Type::present).filter(|_| text == "*") {
            Some(Type::Bool) => Ok(vec!["false".into(), "true".into()]),
            Some(&Type::Enum(id)) => Ok(scenario.rules.variant_keys(id).to_vec()),
            _ => Err(span.error("`*` stands for the units or the records of the libraries, and this takes neither")),
        };
    };
    let items = Selection::parse(text, span)?.among(&scenario.catalog.libraries, &scenario.sources, of, true)?;
    Ok(items.into_iter().map(|item| written(&item.name)).collect())
}

/// A name as a setting takes it.
fn written(name: &str) -> String {
    if name.starts_with(['[', '{', '"', '\'', '+', '-']) { toml_string(name) } else { name.to_owned() }
}

/// `5..15` and `10..100:10` stand for many values. Anything else is one.
pub(crate) fn expand(item: &str, most: i64) -> std::result::Result<Vec<String>, String> {
    let Some((first, rest)) =
        item.split_once("..").filter(|_| !item.starts_with(['"', '[', '{']) && !item.contains('('))
    else {
        return if item.is_empty() {
            Err("a value is missing here".into())
        } else {
            numbers::refuse_hyphenated_range(item).map(|()| vec![item.into()])
        };
    };
    let is_percent = first.trim_end().ends_with('%');
    let (last, step) = rest.split_once(':').map_or((rest, None), |(last, step)| (last, Some(step)));
    if step.into_iter().chain([last]).any(|part| part.trim_end().ends_with('%') != is_percent) {
        return Err(format!("in `{item}`, the ends and the step are all percentages, or none is"));
    }
    let read = |part: &str| number::parse(part).map_err(|why| why.describe(part));
    let (start, end) = (read(first)?, read(last)?);
    // Without a step, it is the largest share of 1 that leads to both ends, as 0.1 does for 0.1..0.5.
    let parts = [start, end].iter().try_fold(if is_percent { 100 } else { 1 }, |parts: i64, end| {
        parts.checked_mul(*Fraction::new(parts, *end.denom()).denom())
    });
    let stride = step.map_or(Ok(Fraction::new(1, parts.unwrap_or(i64::MAX))), read)?;
    if start > end || stride <= 0.into() {
        return Err(format!("`{item}` has no values: a range rises, by a step above 0"));
    }
    let count = end
        .checked_sub(&start)
        .and_then(|length| length.checked_div(&stride))
        .map_or(i64::MAX, |steps| steps.to_integer().saturating_add(1));
    if count > most {
        return Err(format!("`{item}` has {} values, and the limit is 1,000,000", crate::common::text::grouped(count)));
    }
    // Signed percentages are changes relative to the scenario's value, and 0 among them must be one too.
    let is_relative = is_percent && [first, last].iter().any(|part| part.trim_start().starts_with(['+', '-']));
    let show = |value: Fraction| match is_percent {
        true => format!("{}{}%", if is_relative && value >= 0.into() { "+" } else { "" }, number::show(value * 100)),
        false => number::show(value),
    };
    Ok(std::iter::successors(Some(start), |value| value.checked_add(&stride)).take(count as usize).map(show).collect())
}
