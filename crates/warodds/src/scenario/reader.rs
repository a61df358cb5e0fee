//! Reads written values as the types that the rules declare.

use std::cell::{Cell, RefCell};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{Diagnostic, Errors, Result, Span, collect_all};
use warodds_lang::rules::{FieldKind, Rules, part_field};
use warodds_lang::types::{EnumId, RecordId, Type};

use super::document::{Node, Value, position};
use super::gifts::{Assembly, Conditions, Origin, Scope};
use super::library::item::LibraryItem;
use super::library::search::{Libraries, MOST_MODELS};
use super::lineage;
use super::maps;
use super::numbers::{exact_number, real_number, whole_or_dice};
use super::values::{StatField, flag, record_keys, stats, variant};
use crate::common::text::{folded, listed, toml_string};

const MOST_RECORDS: usize = 100_000;
const DEEPEST: usize = 64;

/// What is written for a unit.
#[derive(Debug)]
pub(super) struct Layers {
    /// For each key: its own, and then that of each unit that it is like.
    pub nodes: Vec<Vec<Node>>,
    /// How many of those come before what its parts give.
    pub above_parts: Vec<usize>,
    /// The variant that its `like` names, as in `Ogre (2014)`. The names in it are then of that one too.
    pub variant: Option<&'static str>,
}

/// The unit whose stats are being read.
#[derive(Clone, Copy)]
pub(super) struct UnitView<'a> {
    pub layers: &'a Layers,
    pub assembly: &'a Assembly<'a>,
    pub edited: Edited<'a>,
}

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
    pub(super) unit: Option<UnitView<'a>>,
    /// The unit's stats so far. One that is still being worked out has `None`.
    pub(super) known: RefCell<FxHashMap<usize, Option<Result<Datum>>>>,
    /// Whether a formula has read a stat.
    pub has_formulas: Cell<bool>,
    pub(super) scope: RefCell<Scope<'a>>,
    pub(super) has_read_beneath: Cell<bool>,
    pub(super) conditions: Conditions,
    pub(super) origins: RefCell<Vec<Origin>>,
    /// Those that its formulas have taken.
    pub(super) steps: Cell<usize>,
    /// The named records that its formulas have looked into.
    records: RefCell<FxHashMap<(RecordId, Datum), Datum>>,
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
            scope: RefCell::default(),
            has_read_beneath: Cell::new(false),
            conditions: Vec::new(),
            origins: RefCell::default(),
            steps: Cell::new(0),
            records: RefCell::default(),
        }
    }

    pub(super) fn of_unit(
        libraries: &'a Libraries,
        layers: &'a Layers,
        assembly: &'a Assembly<'a>,
        edited: Edited<'a>,
    ) -> Self {
        let known = assembly.settled.iter().map(|(field, parts)| (*field, Some(Ok(parts.clone()))));
        Self {
            unit: Some(UnitView { layers, assembly, edited }),
            known: RefCell::new(known.collect()),
            conditions: assembly.gifts.iter().map(|_| Default::default()).collect(),
            ..Self::new(libraries)
        }
    }

    /// Does work that may come back to this, as formulas that read each other do.
    pub(super) fn deeper<T>(&self, span: Span, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.depth.get() >= DEEPEST {
            return Err(span.error(format!("more than {DEEPEST} formulas wait for each other here")));
        }
        self.depth.set(self.depth.get() + 1);
        let result = work();
        self.depth.set(self.depth.get() - 1);
        result
    }

    /// `nodes` has what is written for a stat, nearest first. Each builds on the next if it is an amendment, or if all `merge`.
    pub(super) fn layered(&self, stat: &StatField, nodes: &[&Node], merge: bool) -> Result<Datum> {
        self.layered_on(stat.stat.default.clone().unwrap_or(Datum::None), stat, (nodes, &[]), merge)
    }

    /// As `layered`, where the last of `nodes` builds on `base`. That was made from what is `beneath`.
    pub(super) fn layered_on(
        &self,
        base: Datum,
        stat: &StatField,
        (nodes, beneath): (&[&Node], &[&Node]),
        merge: bool,
    ) -> Result<Datum> {
        let whole = nodes.iter().position(|node| !merge && !self.is_amendment(&stat.field.ty, node));
        let mut value = base;
        for place in (0..whole.map_or(nodes.len(), |whole| whole + 1)).rev() {
            let known = self.absent.borrow().len();
            value = self.one_layer(stat, nodes[place], Some(&value).filter(|value| **value != Datum::None))?;
            // An item that comes only at another level is no slip.
            let below = || nodes[place + 1..].iter().chain(beneath);
            let is_slip = |absent: &Absent| !below().any(|below| below.mentions(&absent.name));
            if let Some(absent) = self.absent.borrow_mut().drain(known..).find(is_slip) {
                return Err(absent.error);
            }
        }
        nodes.first().map_or(Ok(()), |node| stat.check(&value, node.span)).map(|()| value)
    }

    pub(super) fn one_layer(&self, stat: &StatField, node: &Node, old: Option<&Datum>) -> Result<Datum> {
        match flag(node).ok().and_then(|is_on| stat.stat.switched(is_on)) {
            Some(switched) => Ok(switched),
            None if let Some(drawing) = maps::listed_rows(self.rules, stat, node) => Ok(drawing),
            None => self.read(&stat.field.ty, node, old),
        }
    }

    pub(super) fn list(&self, item: &Type, node: &Node) -> Result<Vec<Datum>> {
        let has_own_if = matches!(*item.present(), Type::Record(id) if self.rules.record(id).field("if").is_some());
        let parts = collect_all(node.items().iter().map(|node| match node.conditional().filter(|_| !has_own_if) {
            None => Ok(vec![self.read(item, node, None)?]),
            Some((condition, items)) if self.holds(condition)? => self.list(item, items),
            Some(_) => Ok(Vec::new()),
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
            && (self.scope.borrow().part.is_some() || *ty.innermost() != Type::Text && !ty.innermost().can_be_named())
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
            Type::Template => {
                Datum::Named(self.libraries.template_key(self.libraries.template(node.text()?, node.span)?).into())
            }
            &Type::UNIT | &Type::SIDE => {
                return Err(node.span.error("this exists only in a fight, so only the rules can give it"));
            }
            _ if self.rules.is_cell(ty) => Datum::Text(maps::cell(node)?.into()),
            Type::Record(id) => match node.text() {
                Ok(name) if self.rules.record(*id).is_part => {
                    Datum::Named(self.part_chain(*id, name, node.span)?.0.into())
                }
                Ok(name) => match self.find(*id, (name, node.span), None, None) {
                    Err(_)
                        if self.rules.is_trait(ty)
                            && let Some(with_value) = self.trait_with_value(*id, node) =>
                    {
                        with_value?
                    }
                    found => Datum::Named(self.libraries.known_as(found?).into()),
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
        if self.rules.record(id).is_part {
            return self.written_part(id, node, item);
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

    /// A record with its stats, if it is only named.
    pub fn whole_record(&self, id: RecordId, record: &Datum, span: Span) -> Result<Datum> {
        self.whole_record_under(self.variant(), id, record, span)
    }

    /// The same, where a part builds on the parts of a `variant`.
    pub(super) fn whole_record_under(
        &self,
        variant: Option<&str>,
        id: RecordId,
        record: &Datum,
        span: Span,
    ) -> Result<Datum> {
        let Datum::Named(name) = record else { return Ok(record.clone()) };
        if let Some(known) = self.records.borrow().get(&(id, record.clone())) {
            return Ok(known.clone());
        }
        let reader = Self::new(self.libraries);
        let whole = if self.rules.record(id).is_part {
            let (name, chain) = lineage::chain(self.libraries, id, (name, span), variant)?;
            reader.part(id, None, (name, chain), span)?
        } else {
            let item = self.libraries.find(id, name, span, None)?;
            reader.written_record(id, &item.known, Some(item))?
        };
        self.records.borrow_mut().insert((id, record.clone()), whole.clone());
        Ok(whole)
    }

    fn part_chain(&self, id: RecordId, name: &str, span: Span) -> Result<(String, Vec<&'a LibraryItem>)> {
        lineage::chain(self.libraries, id, (name, span), self.variant()).map_err(|error| {
            let note = format!("{{ name = {} }} keeps it as a note, with a warning", toml_string(name));
            let help = error
                .help
                .as_ref()
                .map_or(note.clone(), |help| format!("{}; or else {note}", help.trim_end_matches('?')));
            if error.span == span { error.help(help) } else { error }
        })
    }

    /// One with no `like` builds on the library's part of its own name. If there is none, it is only a note.
    fn written_part(&self, id: RecordId, node: &Node, item: Option<&LibraryItem>) -> Result<Datum> {
        if let Some(item) = item {
            return self.part(id, None, lineage::models(self.libraries, item)?, node.span);
        }
        let chain = match (node.get("like"), node.get("name")) {
            (Some(like), _) => self.part_chain(id, like.text()?, like.span)?,
            (None, Some(name)) => match self.part_chain(id, name.text()?, name.span) {
                Ok((name, _)) if node.pairs()?.len() == 1 => return Ok(Datum::Named(name.into())),
                chain => chain.unwrap_or_default(),
            },
            (None, None) => return Err(node.span.error("this part lacks a `name` or a `like`")),
        };
        self.part(id, Some(node), chain, node.span)
    }

    /// `own` is what is written out over the parts of the chain.
    fn part(&self, id: RecordId, own: Option<&Node>, chain: (String, Vec<&LibraryItem>), span: Span) -> Result<Datum> {
        let (keys, kind) = (record_keys(self.rules, id), format!("this {}", self.rules.record(id).name));
        if let Some(gives) = own.and_then(|own| own.get("gives")) {
            let help = format!("describe it below a line [[{}]], and name it here", self.rules.record(id).name);
            return Err(gives.span.error("a part that gives anything is described on its own").help(help));
        }
        let nodes = own.into_iter().chain(chain.1.iter().map(|item| &item.known));
        let layers = collect_all(nodes.map(|node| node.keyed(&keys, &kind)))?;
        let mut stats = self.deeper(span, || self.record(id, &layers, span, &kind))?.parts().to_vec();
        stats[part_field::LIKE] = Datum::Text(chain.0.as_str().into());
        if own.is_none_or(|own| own.get("name").is_none()) {
            stats[part_field::NAME] = Datum::Text(self.libraries.split_variant(&chain.0).0.into());
        }
        Ok(stats.into_iter().collect())
    }

    fn variant(&self) -> Option<&'static str> {
        self.unit.and_then(|unit| unit.layers.variant)
    }

    /// Notes the gaps of what it finds, under the name of the record that is like it if that has one.
    fn find(
        &self,
        id: RecordId,
        (name, span): (&str, Span),
        asker: Option<&LibraryItem>,
        known_as: Option<&str>,
    ) -> Result<&'a LibraryItem> {
        let item = self.libraries.find_under(self.variant(), id, (name, span), asker)?;
        let parts = item.whole.get("left_out").filter(|_| item.known.get("left_out").is_none());
        for part in parts.map(Node::items).unwrap_or_default().iter() {
            let (part, mut gaps) = (part.text()?, self.gaps.borrow_mut());
            let text = if part == "all" { item.name.clone() } else { format!("{} ({part})", item.name) };
            let gap = Gap { record: known_as.map_or_else(|| self.libraries.known_as(item), str::to_owned), text };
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
