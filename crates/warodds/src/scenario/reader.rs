//! Reads written values as the types that the rules declare.

use std::cell::{Cell, RefCell};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use warodds_lang::Surroundings;
use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{Diagnostic, Errors, Result, Span, collect_all};
use warodds_lang::rules::{FieldKind, Rules};
use warodds_lang::types::{EnumId, RecordId, Type};

use super::document::{Node, Value, position};
use super::library::items::{Libraries, LibraryItem};
use super::maps;
use super::numbers::{exact_number, real_number, whole_or_dice};
use super::values::{StatField, flag, record_keys, stats, variant};
use crate::common::text::{folded, listed};

/// The most units or records of libraries that one builds on.
pub(super) const MOST_MODELS: usize = 16;
const MOST_RECORDS: usize = 100_000;
const DEEPEST: usize = 64;

/// What is written for each stat of a unit: its own, and then that of each unit that it is like.
pub(super) type Layers = Vec<Vec<Node>>;

/// What has been done to a field of a unit since it was written.
pub(super) type Edited<'a> = &'a dyn Fn(usize, Datum) -> Result<Datum>;

/// What a library says is not modelled of a record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Gap {
    /// The name that its holder knows the record by.
    pub record: String,
    pub text: String,
}

/// An item that an amendment or a path names, and that is not there.
pub(super) struct Absent {
    pub name: String,
    pub error: Diagnostic,
}

impl Absent {
    pub fn new(name: &str, span: Span, present: &[String]) -> Self {
        let error = span.error(format!("there is no `{name}` here")).suggest(name, present.iter().map(String::as_str));
        let help = if present.is_empty() { "this is empty".into() } else { format!("it has {}", listed(present, 16)) };
        Self { name: name.into(), error: if error.help.is_some() { error } else { error.help(help) } }
    }
}

/// Reads the values of one unit, record or setting.
pub(crate) struct Reader<'a> {
    pub rules: &'a Rules,
    /// Where names are looked up.
    pub libraries: &'a Libraries,
    /// Through `like`, a few lines can stand for any number of records, at any depth.
    records_read: Cell<usize>,
    depth: Cell<usize>,
    /// Those of the records that have been named.
    pub(super) gaps: RefCell<Vec<Gap>>,
    /// What amendments have named and not found. Their caller knows whether that is an error.
    pub(super) absent: RefCell<Vec<Absent>>,
    unit: Option<(&'a Layers, Edited<'a>)>,
    /// The unit's stats so far. One that is still being worked out has `None`.
    known: RefCell<FxHashMap<usize, Option<Result<Datum>>>>,
    /// Whether a formula has read a stat.
    pub has_formulas: Cell<bool>,
}

impl<'a> Reader<'a> {
    pub fn new(libraries: &'a Libraries) -> Self {
        Self {
            rules: &libraries.rules,
            libraries,
            records_read: Cell::new(0),
            depth: Cell::new(0),
            gaps: RefCell::default(),
            absent: RefCell::default(),
            unit: None,
            known: RefCell::default(),
            has_formulas: Cell::new(false),
        }
    }

    pub(super) fn of_unit(libraries: &'a Libraries, layers: &'a Layers, edited: Edited<'a>) -> Self {
        Self { unit: Some((layers, edited)), ..Self::new(libraries) }
    }

    /// A field of the unit. One that it lacks is `None`. `span` is blamed for a circle.
    pub(super) fn unit_stat(&self, field: usize, span: Span) -> Result<Datum> {
        let found = stats(self.rules, RecordId::UNIT).enumerate().find(|(_, stat)| stat.index == field);
        let (Some((layers, edited)), Some((key, stat))) = (self.unit, found) else {
            return Err(span.error("a formula can read stats only where it is written in a unit"));
        };
        if let Some(known) = self.known.borrow().get(&field) {
            return known
                .clone()
                .unwrap_or_else(|| Err(span.error(format!("`{}` is worked out from itself", stat.key))));
        }
        if self.depth.get() >= DEEPEST {
            return Err(span.error(format!("more than {DEEPEST} formulas wait for each other here")));
        }
        self.known.borrow_mut().insert(field, None);
        self.depth.set(self.depth.get() + 1);
        // A unit's table keeps the entries that it does not give itself.
        let merges = matches!(stat.field.ty, Type::Table(..));
        let value = self.layered(&stat, &Vec::from_iter(&layers[key]), merges).and_then(|value| edited(field, value));
        self.depth.set(self.depth.get() - 1);
        self.known.borrow_mut().insert(field, Some(value.clone()));
        value
    }

    /// `nodes` has what is written for a stat, nearest first. Each builds on the next if it is an amendment, or if all `merge`.
    fn layered(&self, stat: &StatField, nodes: &[&Node], merge: bool) -> Result<Datum> {
        let whole = nodes.iter().position(|node| !merge && !self.is_amendment(&stat.field.ty, node));
        let mut value = stat.stat.default.clone();
        for place in (0..whole.map_or(nodes.len(), |whole| whole + 1)).rev() {
            let known = self.absent.borrow().len();
            value = Some(match flag(nodes[place]).ok().and_then(|is_on| stat.stat.switched(is_on)) {
                Some(switched) => switched,
                None if let Some(drawing) = maps::listed_rows(self.rules, stat, nodes[place]) => drawing,
                None => self.read(&stat.field.ty, nodes[place], value.as_ref())?,
            });
            // An item that comes only at another level is no slip.
            let is_slip = |absent: &Absent| !nodes[place + 1..].iter().any(|below| below.mentions(&absent.name));
            if let Some(absent) = self.absent.borrow_mut().drain(known..).find(is_slip) {
                return Err(absent.error);
            }
        }
        let value = value.unwrap_or(Datum::None);
        nodes.first().map_or(Ok(()), |node| stat.check(&value, node.span)).map(|()| value)
    }

    fn formula(&self, ty: &Type, text: &str, span: Span) -> Result<Datum> {
        let fault_elsewhere = RefCell::new(None);
        let stat = |field| {
            self.has_formulas.set(true);
            self.unit_stat(field, span).inspect_err(|error| *fault_elsewhere.borrow_mut() = Some(error.clone()))
        };
        let around = Surroundings { stat: &stat, is_built_in: self.libraries.is_built_in(span) };
        let value = warodds_lang::work_out(self.rules, (text, Span::new(span.file, 0..text.len())), ty, around);
        value.map_err(|error| fault_elsewhere.take().unwrap_or(Diagnostic { span, others: Vec::new(), ..error }))
    }

    pub(super) fn list(&self, item: &Type, node: &Node) -> Result<Vec<Datum>> {
        let has_own_if = matches!(*item.present(), Type::Record(id) if self.rules.record(id).field("if").is_some());
        let parts = collect_all(node.items().iter().map(|node| match node.conditional().filter(|_| !has_own_if) {
            None => Ok(vec![self.read(item, node, None)?]),
            Some((condition, items)) => {
                let holds = self.formula(&Type::Bool, condition.text()?.trim_start_matches('='), condition.span)?;
                if holds == Datum::Bool(true) { self.list(item, items) } else { Ok(Vec::new()) }
            }
        }));
        Ok(parts?.concat())
    }

    pub fn stat(&self, stat: &StatField, node: &Node) -> Result<Datum> {
        self.layered(stat, &[node], false)
    }

    /// A record from the node given for each of its stats, in order, and the same for each record that it is like.
    /// `owner` names it in messages.
    pub fn record(&self, id: RecordId, layers: &[Vec<Option<&Node>>], span: Span, owner: &str) -> Result<Datum> {
        let (mut values, mut errors) = (Vec::new(), Errors::default());
        for (key, stat) in stats(self.rules, id).enumerate() {
            values.resize(stat.index, Datum::None);
            let nodes = Vec::from_iter(layers.iter().filter_map(|layer| layer[key]));
            values.extend(errors.note(match nodes[..] {
                [] => stat.stat.default.clone().ok_or_else(|| stat.lacking(span, owner)),
                _ => self.layered(&stat, &nodes, false),
            }));
        }
        errors.finish()?;
        let record: Datum = values.into_iter().collect();
        if record.is_too_large() {
            Err(span.error(format!("{owner} holds more than 100,000 values")))
        } else {
            Ok(record)
        }
    }

    /// `default` supplies the entries that a table leaves out.
    pub fn read(&self, ty: &Type, node: &Node, default: Option<&Datum>) -> Result<Datum> {
        if let Value::Scalar(text) = &node.value
            && let Some(formula) = text.trim_start().strip_prefix('=')
            && *ty.innermost() != Type::Text
            && !ty.innermost().can_be_named()
        {
            return self.formula(ty, formula, node.span);
        }
        Ok(match ty {
            _ if self.is_amendment(ty, node) => self.amended(ty, node, default.unwrap_or(&Datum::None))?,
            Type::Optional(_) if node.text().is_ok_and(|text| folded(text) == "none") => Datum::None,
            Type::Optional(inner) => self.read(inner, node, default)?,
            Type::Int | Type::Dice => whole_or_dice(node, ty)?,
            Type::Number => Datum::Number(exact_number(node)?),
            Type::Real => Datum::Real(real_number(node)?),
            Type::Bool => Datum::Bool(flag(node)?),
            Type::Enum(id) => Datum::Variant(variant(self.rules, *id, node.text()?, node.span)?),
            Type::List(item) => self.list(item, node)?.into_iter().collect(),
            Type::Bag(item) => self.bag(item, node)?,
            Type::Table(key, entry) => self.table(*key, entry, node, default.map_or(&[], Datum::parts))?,
            Type::Template => Datum::Named(self.libraries.template(node.text()?, node.span)?.name().into()),
            &Type::UNIT | &Type::SIDE => {
                return Err(node.span.error("this exists only in a fight, so only the rules can give it"));
            }
            _ if self.rules.is_cell(ty) => Datum::Text(maps::cell(node)?.into()),
            Type::Record(id) => match node.text() {
                Ok(name) => match self.find(*id, (name, node.span), None, None) {
                    Err(_)
                        if self.rules.is_trait(ty)
                            && let Some(with_value) = self.trait_with_value(*id, node) =>
                    {
                        with_value?
                    }
                    found => Datum::Named(found?.name.as_str().into()),
                },
                Err(_) => self.written_record(*id, node, None)?,
            },
            _ => Datum::Text(node.text()?.into()),
        })
    }

    /// A table is given entry by entry, or as one value for all. One of bools may be the list of its true keys.
    fn table(&self, key: EnumId, entry: &Type, node: &Node, defaults: &[Datum]) -> Result<Datum> {
        let rules = self.rules;
        let variants = rules.variant_keys(key);
        let Value::Table(_) = node.value else {
            if *entry == Type::Bool && flag(node).is_err() {
                let listed = node
                    .items()
                    .iter()
                    .map(|item| variant(rules, key, item.text()?, item.span))
                    .collect::<Result<Vec<_>>>()?;
                return Ok((0..variants.len()).map(|variant| Datum::Bool(listed.contains(&variant))).collect());
            }
            let value = self.read(entry, node, None)?;
            return Ok(variants.iter().map(|_| value.clone()).collect());
        };
        let known: Vec<&str> = variants.iter().map(String::as_str).chain(["else"]).collect();
        let mut given = node.keyed(&known, &rules.enums[key.0].name)?;
        let rest = given.pop().flatten();
        let entries = given.iter().enumerate().map(|(place, own)| match (own.or(rest), defaults.get(place)) {
            (Some(node), default) => self.read(entry, node, default),
            (None, Some(default)) => Ok(default.clone()),
            (None, None) if rules.is_built_in_value(key, place) => {
                let first = given.iter().flatten().next().map(|node| self.read(entry, node, None)).transpose()?;
                Rules::entry_left_out(entry, first.as_ref()).ok_or_else(|| node.span.error("this table is empty"))
            }
            (None, None) => Err(node
                .span
                .error(format!("this table lacks `{}`", variants[place]))
                .help("`else = …` covers the rest")),
        });
        Ok(collect_all(entries)?.into_iter().collect())
    }

    /// A record that is written out. `item` is what a library has it as, if one does.
    pub fn written_record(&self, id: RecordId, node: &Node, item: Option<&LibraryItem>) -> Result<Datum> {
        self.records_read.set(self.records_read.get() + 1);
        if self.records_read.get() > MOST_RECORDS || self.depth.get() >= DEEPEST {
            let error = node.span.error("this is like a record that contains it, or holds too many");
            return Err(error.help("a plain name, without `like`, can stand anywhere"));
        }
        let number = (Some(id) == self.rules.any_trait).then(|| self.trait_described(id, node, item)).transpose()?;
        let own = number.map_or(id, |number| self.rules.traits[number].stats);
        let (keys, mut last) = (record_keys(self.rules, own), item);
        let kind = format!("this {}", self.rules.record(own).name);
        let mut layers = vec![node.keyed(&keys, &kind)?];
        let own_name = node.get("name").and_then(|name| name.text().ok());
        while let Some(name) = layers[layers.len() - 1][keys.len() - 1] {
            if layers.len() > MOST_MODELS {
                return Err(name
                    .span
                    .error(format!("{kind} is like itself, or builds on more than {MOST_MODELS} others")));
            }
            let model = last.insert(self.find(id, (name.text()?, name.span), last, own_name)?);
            layers.push(model.known.keyed(&keys, &kind)?);
        }
        self.depth.set(self.depth.get() + 1);
        let record = self.record(own, &layers, node.span, &item.map_or(kind, |item| format!("`{}`", item.name)));
        self.depth.set(self.depth.get() - 1);
        record.map(|record| if number.is_some() { with_shared_stats(self.rules, own, &record) } else { record })
    }

    /// Notes the gaps of what it finds, under the name of the record that is like it if that has one.
    fn find(
        &self,
        id: RecordId,
        (name, span): (&str, Span),
        asker: Option<&LibraryItem>,
        known_as: Option<&str>,
    ) -> Result<&'a LibraryItem> {
        let item = self.libraries.find(id, name, span, asker)?;
        let parts = item.whole.get("left_out").filter(|_| item.known.get("left_out").is_none());
        for part in parts.map(Node::items).unwrap_or_default().iter() {
            let (part, mut gaps) = (part.text()?, self.gaps.borrow_mut());
            let text = if part == "all" { item.name.clone() } else { format!("{} ({part})", item.name) };
            let gap = Gap { record: known_as.unwrap_or(&item.name).into(), text };
            if !gaps.contains(&gap) {
                gaps.push(gap);
            }
        }
        Ok(item)
    }

    /// A bag is a table of names and their copies, or a list of items.
    pub(super) fn bag(&self, item: &Type, node: &Node) -> Result<Datum> {
        let counted = match &node.value {
            Value::Table(pairs) => collect_all(pairs.iter().map(|pair| {
                Ok((self.read(item, &Node::scalar(&pair.key, pair.key_span), None)?, self.copies(&pair.node)?))
            })),
            Value::Scalar(text) if text.contains([',', ';']) && self.read(item, node, None).is_err() => {
                return self.bag(
                    item,
                    &Node { value: Value::Cell { text: text.clone(), decimal_comma: false }, span: node.span },
                );
            }
            _ => collect_all(node.items().iter().map(|node| self.counted_item(item, node))),
        };
        let mut items = IndexMap::<Datum, i64>::new();
        for (item, copies) in counted? {
            let total = items.entry(item).or_default();
            *total = check_copies(&Datum::Int(*total + copies), node.span)?;
        }
        Ok(Datum::bag(items))
    }

    fn copies(&self, node: &Node) -> Result<i64> {
        check_copies(&self.read(&Type::Int, node, None)?, node.span)
    }

    /// One item of a list that gives a bag, with its copies.
    fn counted_item(&self, item: &Type, node: &Node) -> Result<(Datum, i64)> {
        if let (Type::Record(id), Some(count)) = (item, node.get("count"))
            && position(&record_keys(self.rules, *id), "count").is_none()
        {
            let others = node.pairs()?.iter().filter(|pair| folded(&pair.key) != "count").cloned().collect();
            return Ok((
                self.read(item, &Node { value: Value::Table(others), span: node.span }, None)?,
                self.copies(count)?,
            ));
        }
        match (self.read(item, node, None), node.text().ok().and_then(name_and_copies)) {
            (Err(_), Some((name, copies))) => {
                Ok((self.read(item, &node.with_text(name), None)?, self.copies(&node.with_text(copies))?))
            }
            (read, _) => Ok((read?, 1)),
        }
    }
}

pub(super) fn check_copies(copies: &Datum, span: Span) -> Result<i64> {
    match *copies {
        Datum::Int(copies @ 0..=Datum::MOST_COPIES) => Ok(copies),
        _ => Err(span.error("a bag holds a whole number of copies, from 0 to 1,000,000")),
    }
}

/// The name and the number in `5 Strike`, `5x Strike`, `Strike x5`, `Strike (5)` or `Strike: 5`.
fn name_and_copies(text: &str) -> Option<(&str, &str)> {
    let text = text.trim();
    let name = text.trim_start_matches(|c: char| c.is_ascii_digit());
    if name.len() < text.len() {
        let rest = name.trim_start();
        let rest = rest.strip_prefix(['×', '*']).or(rest.strip_prefix("x ")).unwrap_or(rest);
        return Some((rest.trim(), &text[..text.len() - name.len()]));
    }
    let text = text.trim_end_matches(')');
    let name = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let rest = name.trim_end();
    let rest = rest.strip_suffix(['×', '*', ':', '=', '(']).or(rest.strip_suffix(" x"))?;
    Some((rest.trim(), &text[name.len()..]))
}

/// The stats of a trait, with those that no scenario gives filled in: its number, and what all traits share.
fn with_shared_stats(rules: &Rules, id: RecordId, stats: &Datum) -> Datum {
    let mut parts = stats.parts().to_vec();
    parts.resize(parts.len().max(rules.shared_trait_fields()), Datum::None);
    for (part, field) in parts.iter_mut().zip(&rules.record(id).fields).filter(|(_, field)| field.key.is_empty()) {
        if let FieldKind::Stat(stat) = &field.kind {
            *part = stat.default.clone().unwrap_or(Datum::None);
        }
    }
    parts.into_iter().collect()
}
