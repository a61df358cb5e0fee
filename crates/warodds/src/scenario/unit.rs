//! Reads a unit, with all that it takes from the units that it is `like`.

use std::collections::BTreeMap;
use std::sync::Arc;

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{Diagnostic, Errors, Result, Span};
use warodds_lang::number::Fraction;
use warodds_lang::rules::Rules;
use warodds_lang::types::{RecordId, Type};

use super::document::{Node, Pair, Value};
use super::entry::{Entry, Formulas, check_count, check_name, check_price};
use super::gifts::{Assembly, Origin, Scope};
use super::library::{Libraries, LibraryItem, MOST_MODELS};
use super::numbers::exact_number;
use super::reader::{Edited, Gap, Layers, Reader};
use super::values::{self, StatField};
use crate::common::text::folded;

/// One of a library's own units, checked against the rules.
pub(crate) fn of_library(libraries: &Libraries, unit: &LibraryItem) -> Result<Entry> {
    Ok(Entry { is_from_library: true, ..read(libraries, &libraries.usable(unit)?.known, vec![unit])? })
}

pub(crate) fn of_scenario(libraries: &Libraries, unit: &Node) -> Result<Entry> {
    if let Ok(name) = unit.text() {
        let error = unit.span.error("a unit is a table");
        return Err(error.help(format!("write {{ like = \"{name}\" }} for one from a library")));
    }
    let is_price = |pair: &Pair| {
        libraries.prices.contains(&folded(&pair.key)) && values::stat_of_unit(&libraries.rules, &pair.key).is_none()
    };
    let (prices, stats): (Vec<Pair>, _) = unit.pairs()?.iter().cloned().partition(is_price);
    let mut entry = read(libraries, &Node { value: Value::Table(stats), span: unit.span }, Vec::new())?;
    for Pair { key, node, .. } in prices {
        entry.prices.insert(folded(&key), Ok(price(&node)?));
    }
    Ok(Entry { written: Arc::new(unit.clone()), ..entry })
}

/// Stands for a unit that cannot be read, so that the measures that name it can still be checked.
pub(super) fn stand_in(unit: &Node) -> Entry {
    let text = |key| unit.get(key).and_then(|value| value.text().ok());
    let name = text("name").or(text("like")).or(unit.text().ok()).unwrap_or_default();
    let count = text("count").and_then(|count| check_count(&Datum::Int(count.parse().ok()?), unit.span).ok());
    let stats = [Datum::Text(name.into())].into_iter().collect();
    Entry {
        count: count.unwrap_or(1),
        stats,
        exceptions: BTreeMap::new(),
        left_out: Vec::new(),
        gaps: Vec::new(),
        is_from_library: false,
        span: unit.span,
        prices: BTreeMap::new(),
        new_model: None,
        written: Arc::new(unit.clone()),
        edits: Vec::new(),
        formulas: None,
        origins: Arc::default(),
    }
}

/// `chain` starts with the unit itself, if that is in a library.
fn read<'a>(libraries: &'a Libraries, unit: &'a Node, mut chain: Vec<&'a LibraryItem>) -> Result<Entry> {
    let rules = &*libraries.rules;
    let (keys, mut errors) = (values::unit_keys(rules), Errors::default());
    let like = keys.len() - 2;
    let mut given = unit.keyed_despite(&keys, "a unit of these rules", &mut errors)?;
    let (mut layers, mut namesake) = (vec![given.clone()], None);
    let (is_in_library, mut variant) = (!chain.is_empty(), None);
    while let Some(model) = given[like].take() {
        let found = match layers.len() > MOST_MODELS {
            true => {
                Err(model.span.error(format!("this unit is like itself, or builds on more than {MOST_MODELS} others")))
            }
            false => libraries.model(variant, model, chain.last().copied(), |stat| {
                keys.iter().zip(&given).any(|(key, value)| *key == stat && value.is_some())
            }),
        };
        variant = model.text().ok().and_then(|name| libraries.split_variant(name).1).or(variant);
        let Some((model, lacking)) = errors.note(found) else { break };
        namesake = namesake
            .or(lacking.map(|stat| format!("what the other {} has, which takes `{stat}` beside `like`", model.name)));
        let inherited = model.known.keyed_despite(&keys, "a unit of these rules", &mut errors)?;
        for (own, inherited) in given.iter_mut().zip(&inherited) {
            *own = own.or(*inherited);
        }
        layers.push(inherited);
        chain.push(model);
    }
    let [name, .., count, _, left_out] = given[..] else { unreachable!("there is a value for each key") };
    let name_text = name.map(Node::text).transpose()?;
    let owner = name_text.map_or("this unit".to_owned(), |name| format!("`{name}`"));
    // A key that is misspelt, or a model that is not found, explains what is lacking.
    let is_explained = !errors.is_empty();
    let layers = stacked(rules, &layers, is_in_library, variant);
    let unedited: Edited = &|_, value| Ok(value);
    let Some(assembly) = errors.note(Assembly::of_unit(libraries, &layers, unedited, unit.span)) else {
        return Err(errors.finish().expect_err("an error was just noted"));
    };
    for (key, (stat, node)) in values::stats(rules, RecordId::UNIT).zip(&given).enumerate() {
        let is_given = node.is_some() || assembly.gifts.iter().any(|gift| gift.values[key].is_some());
        if !is_given && stat.stat.default.is_none() && !is_explained {
            errors.add(lacking(stat, unit.span, (name_text, &owner), &chain, libraries));
        }
    }
    let reader = Reader::of_unit(libraries, &layers, &assembly, unedited);
    let figures = errors.note(figures(&reader, left_out, unit.span));
    errors.note(name.map(|name| check_name(name.text()?, name.span)).transpose());
    let count = count.map_or(Ok(1), |count| check_count(&reader.read(&Type::Int, count, None)?, count.span));
    let (count, are_in_use) = (errors.note(count), reader.has_formulas.get() || !assembly.gifts.is_empty());
    errors.finish()?;
    // A setting may yet give it a part.
    let may_be_needed = are_in_use || !assembly.settled.is_empty();
    let formulas =
        may_be_needed.then(|| Formulas { layers: Arc::new(layers), left_out: left_out.cloned(), are_in_use });
    let Figures { stats, mut left_out, gaps, origins } = figures.expect("there was no error");
    left_out.extend(namesake);
    if stats.is_too_large() {
        return Err(unit.span.error(format!("{owner} holds more than 100,000 values")));
    }
    let span = name.filter(|name| name.span.file == unit.span.file).map_or(unit.span, |name| name.span);
    let prices = inherited_prices(libraries, unit, &chain);
    Ok(Entry { stats, count: count.unwrap_or(1), left_out, gaps, span, prices, formulas, origins, ..stand_in(unit) })
}

/// `given` has the keys of a unit, and then of each that it is like. Its parts lie just beneath the last of those that
/// names any, or else beneath what its scenario says.
fn stacked(rules: &Rules, given: &[Vec<Option<&Node>>], is_in_library: bool, variant: Option<&'static str>) -> Layers {
    let names_parts = |layer: &Vec<Option<&Node>>| {
        let mut stats = values::stats(rules, RecordId::UNIT).zip(layer);
        stats.any(|(stat, node)| node.is_some() && rules.part_in(&stat.field.ty).is_some())
    };
    let above = given.iter().rposition(names_parts).map_or(usize::from(!is_in_library), |last| last + 1);
    let keys = 0..given[0].len();
    Layers {
        nodes: keys.clone().map(|key| given.iter().filter_map(|layer| layer[key].cloned()).collect()).collect(),
        above_parts: keys.map(|key| given[..above].iter().filter(|layer| layer[key].is_some()).count()).collect(),
        variant,
    }
}

/// Each is from the nearest unit of `chain` that gives it, unless a stat of that name is nearer.
fn inherited_prices(libraries: &Libraries, unit: &Node, chain: &[&LibraryItem]) -> BTreeMap<String, Result<Fraction>> {
    let mut prices = BTreeMap::new();
    for key in libraries.prices.iter().filter(|key| unit.get(key).is_none()) {
        let nearest = chain.iter().find_map(|item| Some((item.whole.get(key)?, item.known.get(key))));
        if let Some((written, None)) = nearest {
            prices.insert(key.clone(), price(written));
        }
    }
    prices
}

fn price(written: &Node) -> Result<Fraction> {
    check_price(exact_number(written)?, written.span)
}

/// The stats of a unit, and what it and its records leave out.
pub(super) struct Figures {
    pub stats: Datum,
    pub left_out: Vec<String>,
    pub gaps: Vec<Gap>,
    pub origins: Arc<Vec<Origin>>,
}

/// For a unit whose formulas may now come out otherwise.
pub(super) fn read_again(libraries: &Libraries, formulas: &Formulas, edited: Edited, span: Span) -> Result<Figures> {
    let assembly = Assembly::of_unit(libraries, &formulas.layers, edited, span)?;
    figures(&Reader::of_unit(libraries, &formulas.layers, &assembly, edited), formulas.left_out.as_ref(), span)
}

fn figures(reader: &Reader, left_out: Option<&Node>, span: Span) -> Result<Figures> {
    let (mut stats, mut errors, mut faults) = (Vec::new(), Errors::default(), Vec::new());
    let mut note = |fault: Diagnostic| {
        // Each formula that reads a faulty stat fails with that fault.
        if !faults.contains(&(fault.span, fault.message.clone())) {
            faults.push((fault.span, fault.message.clone()));
            errors.add(fault);
        }
    };
    for stat in values::stats(reader.rules, RecordId::UNIT) {
        stats.resize(stat.index, Datum::None);
        stats.extend(reader.unit_stat(stat.index, span).map_err(&mut note));
    }
    let left_out = all_left_out(reader, left_out).map_err(&mut note).unwrap_or_default();
    errors.finish()?;
    let origins = Arc::new(reader.origins.take());
    Ok(Figures { stats: stats.into_iter().collect(), left_out, gaps: reader.gaps.take(), origins })
}

/// Its `own`, what its parts give, and the parts that are only notes.
fn all_left_out(reader: &Reader, own: Option<&Node>) -> Result<Vec<String>> {
    let mut items = own.map_or(Ok(Vec::new()), |list| reader.list(&Type::Text, list))?;
    let assembly = reader.unit.expect("this reads a unit").assembly;
    for (number, gift) in assembly.gifts.iter().enumerate() {
        if let Some(Some(list)) = gift.values.last()
            && reader.applies((number, gift))?
        {
            let scope = Scope { part: Some(&gift.part), ..Scope::default() };
            items.extend(reader.within(scope, || reader.list(&Type::Text, list))?);
        }
    }
    let texts = items.into_iter().filter_map(|item| if let Datum::Text(text) = item { Some(text) } else { None });
    Ok(texts.map(|text| text.to_string()).chain(assembly.notes.iter().cloned()).collect())
}

fn lacking(
    stat: StatField,
    span: Span,
    (name, owner): (Option<&str>, &str),
    chain: &[&LibraryItem],
    libraries: &Libraries,
) -> Diagnostic {
    if let Some((row, header)) = chain.iter().rev().find_map(|unit| Some((unit, unit.header.as_ref()?))) {
        let empty = || row.known.span.error(format!("`{}` lacks `{}`: its cell is empty", row.name, stat.key));
        return header.lacking(stat.key).unwrap_or_else(empty);
    }
    match name.filter(|name| chain.is_empty() && libraries.find(RecordId::UNIT, name, span, None).is_ok()) {
        Some(name) => {
            stat.lacking(span, owner).help(format!("write `like = \"{name}\"` to start from the library's unit"))
        }
        None => stat.lacking(span, owner),
    }
}
