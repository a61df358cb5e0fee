//! Writes new stats into a scenario's text, and says no more than what differs.
//!
//! A value that the text does not give comes from a library, and may follow a formula. So it gets an amendment, and the rest
//! of it goes on following.

use serde_json::json;
use warodds_lang::datum::Datum;
use warodds_lang::types::{RecordId, Type};

use super::declarations::written;
use super::edits::{Edit, Step, below};
use crate::common::error::{Error, Result};
use crate::common::text::folded;
use crate::scenario::amendment::{ADD, ADD_FIRST, CHANGE, is_replacement, key_of};
use crate::scenario::catalog::Mention;
use crate::scenario::document::{Node, Pair, Value};
use crate::scenario::reader::Reader;
use crate::scenario::writing::item_name;
use crate::scenario::{Scenario, library, read, values};

/// Where a value goes, and what the text has there now.
#[derive(Clone)]
pub(super) struct Place<'n> {
    pub path: Vec<Step>,
    pub own: Option<&'n Node>,
}

impl<'n> Place<'n> {
    pub fn key(&self, key: &str) -> Self {
        Self { path: below(&self.path, key), own: self.own.and_then(|own| own.get(&folded(key))) }
    }

    /// A single value stands for a list of one.
    pub fn item(&self, index: usize) -> Self {
        Self { path: below(&self.path, index), own: self.items().get(index) }
    }

    pub fn items(&self) -> &'n [Node] {
        match self.own {
            Some(Node { value: Value::List(items), .. }) => items,
            Some(single) => std::slice::from_ref(single),
            None => &[],
        }
    }
}

pub(super) struct Writer<'a> {
    scenario: &'a Scenario,
    /// The scenario's own lists of named records.
    lists: Vec<(RecordId, Pair)>,
    /// The records that have been added to those.
    added: Vec<RecordId>,
    pub edits: Vec<Edit>,
}

/// A scenario's file, as it is written.
pub(super) fn document(scenario: &Scenario) -> Result<Node> {
    scenario.check(Node::document(scenario.sources.text(scenario.origin.file), scenario.origin))
}

pub(super) fn record_lists(scenario: &Scenario) -> Result<Vec<(RecordId, Pair)>> {
    let lists = read::split_records(&document(scenario)?, &scenario.rules).1.into_iter();
    Ok(lists.filter_map(|list| Some((library::record_called(&scenario.rules, &list.key)?, list))).collect())
}

impl<'a> Writer<'a> {
    pub fn new(scenario: &'a Scenario) -> Result<Self> {
        Ok(Self { scenario, lists: record_lists(scenario)?, added: Vec::new(), edits: Vec::new() })
    }

    /// A library's record is changed by one of the scenario's own that is like it.
    pub fn named_record(&mut self, (id, name): &Mention, old: &Datum, new: &Datum) -> Result<()> {
        if old == new {
            return Ok(());
        }
        let list = self.lists.iter().find(|(of, _)| of == id).map(|(_, list)| list.clone());
        let key = list.as_ref().map_or(&self.scenario.rules.record(*id).name, |list| &list.key);
        let list = Place { path: vec![key.as_str().into()], own: list.as_ref().map(|list| &list.node) };
        let is_it =
            |item: &Node| item.get("name").is_some_and(|own| own.text().is_ok_and(|own| folded(own) == folded(name)));
        let place = list.item(list.items().iter().position(is_it).unwrap_or_else(|| {
            self.added.push(*id);
            list.items().len() + self.added.iter().filter(|&other| other == id).count() - 1
        }));
        if place.own.is_none() {
            self.edits.push(Edit::set(&place.path, json!({ "name": &**name, "like": &**name })));
        }
        self.stats(&place, *id, (old, new), false)
    }

    /// The stats of a record. Its tables `merge` if what they leave out stays as it was.
    pub fn stats(&mut self, place: &Place, id: RecordId, (old, new): (&Datum, &Datum), merge: bool) -> Result<()> {
        for stat in values::stats(&self.scenario.rules, self.scenario.rules.record_of(id, new)) {
            let [old, new] = [old, new].map(|record| record.parts().get(stat.index).unwrap_or(&Datum::None));
            self.value(&place.key(stat.key), &stat.field.ty, (old, new), merge)?;
        }
        Ok(())
    }

    fn value(&mut self, place: &Place, ty: &Type, (old, new): (&Datum, &Datum), merge: bool) -> Result<()> {
        let reader = Reader::new(&self.scenario.catalog.libraries);
        let is_inherited = place.own.is_none_or(|own| reader.is_amendment(ty, own));
        let has_same_length = matches!((old, new), (Datum::Parts(old), Datum::Parts(new)) if old.len() == new.len());
        let is_table = place.own.is_some_and(|own| own.pairs().is_ok());
        match (ty.present(), new) {
            _ if old == new => Ok(()),
            _ if self.is_other_trait(ty, old, new) => self.whole(&place.path, ty, new),
            (&Type::Record(id), Datum::Parts(_)) if let Some(old) = self.written_out(id, old) => match place.own {
                _ if is_inherited => self.stats(&place.key(CHANGE), id, (old, new), true),
                Some(own) if let Ok(name) = own.text() => {
                    self.edits.push(Edit::set(&place.path, json!({ "like": name })));
                    self.stats(&Place { own: None, ..place.clone() }, id, (old, new), false)
                }
                _ => self.stats(place, id, (old, new), false),
            },
            (Type::List(item), _) if has_same_length && is_inherited => {
                self.amend_list(place, item, (old.parts(), new.parts()))
            }
            (Type::List(item), _) if has_same_length && !is_inherited && is_plain_list(place, old.parts().len()) => {
                let mut pairs = old.parts().iter().zip(new.parts()).enumerate();
                pairs.try_for_each(|(index, pair)| self.value(&place.item(index), item, pair, false))
            }
            (Type::Table(key, entry), _)
                if has_same_length && if is_inherited { merge && !is_table } else { is_table } =>
            {
                let keys = self.scenario.rules.variant_keys(*key);
                let mut pairs =
                    keys.iter().zip(old.parts().iter().zip(new.parts())).filter(|(_, (old, new))| old != new);
                pairs.try_for_each(|(key, (_, new))| self.whole(&place.key(key).path, entry, new))
            }
            _ => self.whole(&place.path, ty, new),
        }
    }

    fn whole(&mut self, path: &[Step], ty: &Type, new: &Datum) -> Result<()> {
        let value = written(&self.scenario.rules, ty, new);
        let lacks = || Error::input("this changes a value that is worked out from other stats, so change those");
        self.edits.push(Edit::set(path, value.ok_or_else(lacks)?));
        Ok(())
    }

    /// Two traits that are not the same one have no stats in common.
    fn is_other_trait(&self, ty: &Type, old: &Datum, new: &Datum) -> bool {
        let (rules, &Type::Record(id)) = (&self.scenario.rules, ty.present()) else { return false };
        self.written_out(id, old).is_some_and(|old| rules.record_of(id, old) != rules.record_of(id, new))
    }

    fn written_out<'d>(&self, id: RecordId, record: &'d Datum) -> Option<&'d Datum>
    where
        'a: 'd,
    {
        match record {
            Datum::Named(name) => self.scenario.catalog.records.get(&(id, name.clone())),
            Datum::Parts(_) => Some(record),
            _ => None,
        }
    }

    /// The list has the text's own additions at each end, and between them the items that it inherits.
    fn amend_list(&mut self, place: &Place, item: &Type, (old, new): (&[Datum], &[Datum])) -> Result<()> {
        let (first, last, rules) = (place.key(ADD_FIRST), place.key(ADD), &*self.scenario.rules);
        let inherited = first.items().len()..old.len().saturating_sub(last.items().len());
        let is_record = matches!(item.present(), Type::Record(_));
        let name = |old| if is_record { item_name(rules, item, old) } else { String::new() };
        let mut names = Vec::from_iter(old.get(inherited.clone()).unwrap_or_default().iter().map(name));
        // An item that the text renames or replaces goes by its first name there.
        for Pair { key, node, .. } in place.key(CHANGE).own.and_then(|own| own.pairs().ok()).unwrap_or_default() {
            let given = node.get("name").or(node.get("like")).unwrap_or(node).text().map(folded);
            if let Some(name) =
                names.iter_mut().find(|name| is_record && given.as_ref().is_ok_and(|it| *it == folded(name)))
            {
                name.clone_from(key);
            }
        }
        for (index, (old, new)) in old.iter().zip(new).enumerate().filter(|(_, (old, new))| old != new) {
            if !inherited.contains(&index) {
                let added = if index < inherited.start { first.item(index) } else { last.item(index - inherited.end) };
                self.value(&added, item, (old, new), false)?;
                continue;
            }
            let changes = place.key(CHANGE).key(&key_of(&names, index - inherited.start));
            match (item.present(), new) {
                _ if self.is_other_trait(item, old, new) => self.whole(&changes.path, item, new)?,
                _ if is_record && changes.own.is_some_and(is_replacement) => {
                    self.value(&changes, item, (old, new), false)?
                }
                (&Type::Record(id), Datum::Parts(_)) if let Some(old) = self.written_out(id, old) => {
                    self.stats(&changes, id, (old, new), true)?
                }
                _ => self.whole(&changes.path, item, new)?,
            }
        }
        Ok(())
    }
}

/// Whether the text gives each of so many items, with no formula and no condition.
fn is_plain_list(place: &Place, length: usize) -> bool {
    let is_plain = |item: &Node| item.conditional().is_none() && !item.text().is_ok_and(|text| text.starts_with('='));
    place.items().len() == length && place.items().iter().all(is_plain)
}
