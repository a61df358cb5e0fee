//! Lists what a user has given, and reads the stats again without one such input.

use indexmap::IndexMap;
use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::types::{RecordId, Type};

use super::changes::Variant;
use crate::common::text::{clipped, folded};
use crate::scenario::alter::{Key, read_anew};
use crate::scenario::catalog::Mention;
use crate::scenario::document::{Node, Pair, Value};
use crate::scenario::edit::{Made, Operator};
use crate::scenario::library::stat_called;
use crate::scenario::parts::edited_again;
use crate::scenario::path::Step;
use crate::scenario::reader::Reader;
use crate::scenario::values::StatField;
use crate::scenario::{Entry, Scenario, amendment, read};

/// What has stats that a user gives.
#[derive(Clone, Copy)]
enum Holder<'a> {
    Entry(&'a Entry),
    Params,
    Record(&'a Mention),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// It is a setting, or takes the place of what a library gives.
    Changes,
    /// It takes the place of a default.
    Describes,
    /// The rules have no default for it, so a user cannot leave it out.
    Required,
}

#[derive(Clone)]
pub(super) struct Input<'a> {
    /// That of a key, a list's item, or a setting's value.
    pub span: Span,
    /// The inputs that it is a part of.
    pub within: Vec<Span>,
    pub label: String,
    /// What has it, unless it is from a setting.
    pub owner: Option<String>,
    /// The key of the holder's stat that it gives, and what the rules say of that.
    pub stat: String,
    pub doc: String,
    pub role: Role,
    /// A later setting that gives the same value by another path.
    pub replaced_by: Option<String>,
    holders: Vec<Holder<'a>>,
}

/// Up to `most`, with those of `settings` first.
pub(super) fn all<'a>(scenario: &'a Scenario, settings: &[String], most: usize) -> Vec<Input<'a>> {
    let entries = scenario.entries().chain(scenario.summons()).map(Holder::Entry);
    let holders = Vec::from_iter(
        entries.chain(scenario.catalog.shared_records().map(|(it, _)| Holder::Record(it))).chain([Holder::Params]),
    );
    let mut list = List { scenario, reader: Reader::new(&scenario.catalog.libraries), found: IndexMap::new() };
    for &holder in &holders {
        list.add_settings(holder, settings);
    }
    for &holder in &holders {
        if list.found.len() < most {
            list.add_written(holder);
        }
    }
    list.found.into_values().take(most).collect()
}

struct List<'a> {
    scenario: &'a Scenario,
    reader: Reader<'a>,
    found: IndexMap<Span, Input<'a>>,
}

impl<'a> List<'a> {
    fn add_settings(&mut self, holder: Holder<'a>, settings: &[String]) {
        let (scenario, edits) = (self.scenario, holder.edits(self.scenario));
        let text = |made: &Made| scenario.sources.text(made.edit.span().file);
        for (place, made) in edits.iter().enumerate().filter(|(_, made)| settings.iter().any(|own| own == text(made))) {
            let [(Step::Name(key), _), rest @ ..] = &made.path[..] else { continue };
            let is_entrys =
                matches!(holder, Holder::Entry(_)) && Key::at(&scenario.catalog.libraries, &made.path).is_some();
            let Some(stat) = stat_called(&scenario.rules, &holder.ty(scenario), key).filter(|_| !is_entrys) else {
                continue;
            };
            // To set one path again is the usual way to change one's mind.
            let target = |made: &Made| text(made).split('=').next().map(folded);
            let later = edits[place + 1..]
                .iter()
                .filter(|later| later.covers(made) && settings.iter().any(|own| own == text(later)));
            let replaced_by = later.take(1).find(|later| target(later) != target(made)).map(|later| text(later).into());
            if holder.picks_variant(scenario, &stat) {
                continue;
            }
            let (span, label) = (made.edit.span(), format!("`{}`", clipped(text(made), 80)));
            let input = Input { replaced_by, ..Input::new(holder, span, label, &stat, Role::Changes) };
            self.add(&input);
            if rest.is_empty() && made.edit.operator != Operator::Subtract {
                self.add_parts(&input, &stat.field.ty, &made.edit.written);
            }
        }
    }

    fn add_written(&mut self, holder: Holder<'a>) {
        let Some(written) = holder.written(self.scenario) else { return };
        for Pair { key, key_span, node } in written.pairs().unwrap_or_default() {
            let Some(stat) = stat_called(&self.scenario.rules, &holder.ty(self.scenario), key) else { continue };
            if ["name", "health"].contains(&stat.key) && !matches!(holder, Holder::Params) {
                continue;
            }
            // A unit's parts describe it in full, whatever the fight.
            if self.scenario.rules.part_in(&stat.field.ty).is_some() || holder.picks_variant(self.scenario, &stat) {
                continue;
            }
            let input = Input::new(holder, *key_span, format!("`{key}`"), &stat, role(written, &stat));
            let input = Input { owner: Some(holder.name()), ..input };
            self.add(&input);
            self.add_parts(&input, &stat.field.ty, node);
        }
    }

    /// One setting can reach several holders.
    fn add(&mut self, input: &Input<'a>) {
        self.found
            .entry(input.span)
            .and_modify(|known| known.holders.extend(&input.holders))
            .or_insert_with(|| input.clone());
    }

    /// The records in a list, and the stats that are written out for a record.
    fn add_parts(&mut self, whole: &Input<'a>, ty: &Type, node: &Node) {
        match (ty.present(), &node.value) {
            (ty, Value::Table(steps)) if self.reader.is_amendment(ty, node) => {
                for Pair { key, node, .. } in steps {
                    match (folded(key).as_str(), ty.item()) {
                        (amendment::CHANGE, None) => {
                            self.add_stats(&Input { role: Role::Changes, ..whole.clone() }, ("", ty), node)
                        }
                        (amendment::REMOVE, _) | (_, None) => {}
                        (amendment::CHANGE, Some(item)) => {
                            for Pair { key, node, .. } in node.pairs().unwrap_or_default() {
                                self.add_stats(&Input { role: Role::Changes, ..whole.clone() }, (key, item), node);
                            }
                        }
                        _ => self.add_parts(whole, ty, node),
                    }
                }
            }
            (Type::List(item), Value::List(items)) if matches!(item.present(), Type::Record(_)) => {
                for (number, node) in (1..).zip(items).filter(|(_, node)| node.conditional().is_none()) {
                    let name = node.get("name").or(node.get("like")).unwrap_or(node).text();
                    let name = name.map_or_else(|_| format!("item {number}"), str::to_owned);
                    let part = whole.part(node.span, &format!("`{name}`"));
                    self.add(&part);
                    self.add_stats(&Input { label: whole.label.clone(), ..part }, (&name, item), node);
                }
            }
            (Type::List(item), Value::Table(_)) => self.add_parts(whole, item, node),
            (Type::Record(_), Value::Table(_)) => self.add_stats(whole, ("", ty), node),
            _ => {}
        }
    }

    fn add_stats(&mut self, whole: &Input<'a>, (name, ty): (&str, &Type), record: &Node) {
        for Pair { key, key_span, node } in record.pairs().unwrap_or_default() {
            let Some(stat) = stat_called(&self.scenario.rules, ty.present(), key) else { continue };
            if stat.key == "name" || stat.stat.default.is_none() {
                continue;
            }
            let label = if name.is_empty() { format!("`{key}`") } else { format!("`{name}.{key}`") };
            let part = Input { role: role(record, &stat), ..whole.part(*key_span, &label) };
            self.add(&part);
            self.add_parts(&part, &stat.field.ty, node);
        }
    }
}

fn role(holder: &Node, stat: &StatField) -> Role {
    match (holder.get("like"), &stat.stat.default) {
        (Some(_), _) => Role::Changes,
        (None, Some(_)) => Role::Describes,
        (None, None) => Role::Required,
    }
}

impl<'a> Input<'a> {
    fn new(holder: Holder<'a>, span: Span, label: String, stat: &StatField, role: Role) -> Self {
        let (stat, doc, holders) = (stat.key.into(), stat.field.doc.clone(), vec![holder]);
        Self { span, within: Vec::new(), label, owner: None, stat, doc, role, replaced_by: None, holders }
    }

    fn part(&self, span: Span, label: &str) -> Self {
        let (within, label) = ([&self.within[..], &[self.span]].concat(), format!("{label} in {}", self.label));
        Self { span, within, label, replaced_by: None, ..self.clone() }
    }

    /// It is the same in every point of a study.
    pub fn key(&self) -> String {
        format!("{}\n{}", self.owner.as_deref().unwrap_or_default(), self.label)
    }

    /// A unit of the file may be there only for a study to raise its count.
    pub fn why_absent(&self) -> Option<String> {
        let [Holder::Entry(entry), ..] = self.holders[..] else { return None };
        let reason = match entry.count {
            0 => format!("it has no {}", entry.name()),
            count => format!("a later setting leaves only {count} of {}", entry.name()),
        };
        self.owner.is_none().then_some(reason)
    }

    /// The scenario's stats as they would be without it. `None` if they could not be read so.
    pub fn without(&self, scenario: &'a Scenario) -> Option<Variant<'a>> {
        let mut variant = Variant::default();
        for holder in &self.holders {
            let edits = holder.edits(scenario).iter().filter(|made| made.edit.span() != self.span);
            let edits: Vec<Made> = edits.map(|made| made.with_value(without(&made.edit.written, self.span))).collect();
            // A stat that must be given is held against nothing at all.
            let written = holder.written(scenario).map(|node| match self.role {
                Role::Required => node.clone(),
                _ => without(node, self.span),
            });
            let stat = stat_called(&scenario.rules, &holder.ty(scenario), &self.stat)?;
            let finish =
                |stats: &Datum| if self.role == Role::Required { blanked(stats, stat.index) } else { stats.clone() };
            match *holder {
                Holder::Entry(entry) => {
                    let mut new = read_anew(&scenario.catalog, entry, written.as_ref(), &edits).ok()?;
                    for stats in new.exceptions.values_mut().chain([&mut new.stats]) {
                        *stats = finish(stats);
                    }
                    variant.entries.push((entry, new));
                }
                Holder::Params => {
                    let params = read::read_params(&scenario.catalog.libraries, written.as_ref(), self.span);
                    variant.params.push(finish(&edited(scenario, *holder, params, &edits).ok()?));
                }
                Holder::Record(mention @ (id, name)) => {
                    let libraries = &scenario.catalog.libraries;
                    let item = libraries.find(*id, name, self.span, None).ok()?;
                    let record =
                        Reader::new(libraries).written_record(*id, written.as_ref().unwrap_or(&item.known), Some(item));
                    variant.records.push((mention.clone(), finish(&edited(scenario, *holder, record, &edits).ok()?)));
                }
            }
        }
        Some(variant)
    }
}

fn edited(scenario: &Scenario, holder: Holder, stats: Result<Datum>, edits: &[Made]) -> Result<Datum> {
    edits.iter().try_fold(stats?, |stats, made| {
        edited_again(&scenario.catalog, &holder.ty(scenario), &stats, &made.path, &made.edit)
    })
}

fn blanked(stats: &Datum, field: usize) -> Datum {
    stats
        .parts()
        .iter()
        .enumerate()
        .map(|(index, part)| if index == field { Datum::Blank } else { part.clone() })
        .collect()
}

/// A copy that lacks the key or the item at `span`.
fn without(node: &Node, span: Span) -> Node {
    let value = match &node.value {
        Value::List(items) => {
            Value::List(items.iter().filter(|item| item.span != span).map(|item| without(item, span)).collect())
        }
        Value::Table(pairs) => {
            let kept = pairs.iter().filter(|pair| pair.key_span != span);
            Value::Table(kept.map(|pair| Pair { node: without(&pair.node, span), ..pair.clone() }).collect())
        }
        plain => plain.clone(),
    };
    Node { value, span: node.span }
}

impl<'a> Holder<'a> {
    fn ty(self, scenario: &Scenario) -> Type {
        Type::Record(match self {
            Self::Entry(_) => RecordId::UNIT,
            Self::Params => RecordId::PARAMS,
            Self::Record(mention) => scenario.rules.record_of(mention.0, &scenario.catalog.records[mention]),
        })
    }

    /// Such a param says what names mean, even if no rule reads it.
    fn picks_variant(self, scenario: &Scenario, stat: &StatField) -> bool {
        matches!(self, Self::Params)
            && scenario.catalog.libraries.variant_param().is_some_and(|it| it.index == stat.index)
    }

    fn name(self) -> String {
        match self {
            Self::Entry(entry) => entry.name().into(),
            Self::Params => "[params]".into(),
            Self::Record((_, name)) => name.to_string(),
        }
    }

    /// What the scenario's own file says of it.
    fn written(self, scenario: &'a Scenario) -> Option<&'a Node> {
        match self {
            Self::Entry(entry) => Some(&*entry.written).filter(|_| !entry.is_from_library),
            Self::Params => scenario.written_params.as_deref(),
            Self::Record((id, name)) => {
                let item = scenario.catalog.libraries.find(*id, name, Span::default(), None).ok()?;
                item.is_the_scenarios().then_some(&item.known)
            }
        }
    }

    fn edits(self, scenario: &'a Scenario) -> &'a [Made] {
        match self {
            Self::Entry(entry) => &entry.edits,
            Self::Params => scenario.edits.get(&None).map_or(&[], Vec::as_slice),
            Self::Record(mention) => scenario.edits.get(&Some(mention.clone())).map_or(&[], Vec::as_slice),
        }
    }
}
