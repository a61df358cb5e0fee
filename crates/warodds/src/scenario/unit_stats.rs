//! Works out one stat of a unit: from the units that it is like, then its parts' gifts, its own keys, and settings.

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::types::{RecordId, Type};

use super::document::Node;
use super::gifts::{Gift, Origin, Scope};
use super::reader::{Reader, UnitView};
use super::values::{StatField, stats};

impl<'a> Reader<'a> {
    /// A field of the unit. One that it lacks is `None`. `span` is blamed for a circle.
    pub(super) fn unit_stat(&self, field: usize, span: Span) -> Result<Datum> {
        if let Some(Some(known)) = self.known.borrow().get(&field) {
            return known.clone();
        }
        let found = stats(self.rules, RecordId::UNIT).enumerate().find(|(_, stat)| stat.index == field);
        let (Some(unit), Some((key, stat))) = (self.unit, found) else {
            return Err(span.error("a formula can read stats only where it is written in a unit"));
        };
        if self.known.borrow_mut().insert(field, None).is_some() {
            return Err(span.error(format!("`{}` is worked out from itself", stat.key)));
        }
        let value = self.deeper(span, || self.within(Scope::default(), || self.assembled(unit, key, &stat, span)));
        self.known.borrow_mut().insert(field, Some(value.clone()));
        value
    }

    fn assembled(&self, unit: UnitView<'a>, key: usize, stat: &StatField, span: Span) -> Result<Datum> {
        // A unit's table keeps the entries that it does not give itself.
        let merges = matches!(stat.field.ty, Type::Table(..));
        let nodes = Vec::from_iter(&unit.layers.nodes[key]);
        let gifts = Vec::from_iter(unit.assembly.gifts.iter().enumerate().filter(|(_, it)| it.values[key].is_some()));
        if gifts.is_empty() {
            return (unit.edited)(stat.index, self.layered(stat, &nodes, merges)?);
        }
        let (own, beneath) = nodes.split_at(unit.layers.above_parts[key]);
        let give = |value: Datum, only_fills: bool| {
            let mut gifts = gifts.iter().filter(|(_, gift)| gift.block.fills || !only_fills);
            gifts.try_fold(value, |value, &(number, gift)| self.given((number, gift), key, stat, value))
        };
        let is_whole = |node: &&Node| !merges && !self.is_amendment(&stat.field.ty, node);
        let mut value = stat.stat.default.clone().unwrap_or(Datum::None);
        if !own.iter().any(is_whole) {
            value = give(self.layered(stat, beneath, merges)?, false)?;
        }
        if !own.is_empty() {
            let below = gifts.iter().filter_map(|(_, gift)| gift.values[key]).chain(beneath.iter().copied());
            let written = self.layered_on(value.clone(), stat, (own, &Vec::from_iter(below)), merges)?;
            self.note(stat, "as written".into(), Some(value).filter(|_| !own.iter().any(is_whole)), &written);
            value = give(written, true)?;
        }
        let set = (unit.edited)(stat.index, value.clone())?;
        if set != value {
            self.note(stat, "a setting".into(), Some(value), &set);
            value = give(set, true)?;
        }
        if value == Datum::None && !matches!(stat.field.ty, Type::Optional(_)) {
            return Err(stat.lacking(span, "this unit"));
        }
        stat.check(&value, own.first().map_or(span, |node| node.span)).map(|()| value)
    }

    /// Whether a gift applies. `number` is its place among the unit's.
    pub(super) fn applies(&self, (number, gift): (usize, &'a Gift<'a>)) -> Result<bool> {
        let Some(condition) = &gift.block.condition else { return Ok(true) };
        if let Some(&known) = self.conditions[number].get() {
            return Ok(known);
        }
        let holds = self.within(Scope { part: Some(&gift.part), ..Scope::default() }, || self.holds(condition))?;
        Ok(*self.conditions[number].get_or_init(|| holds))
    }

    fn given(&self, gift: (usize, &'a Gift<'a>), key: usize, stat: &StatField, old: Datum) -> Result<Datum> {
        let (Some(node), ty) = (gift.1.values[key], &stat.field.ty) else { return Ok(old) };
        if !self.applies(gift)? {
            return Ok(old);
        }
        let scope = Scope { part: Some(&gift.1.part), beneath: Some((stat.index, old.clone())), each: None };
        let (outer, absent) = (self.has_read_beneath.replace(false), self.absent.borrow().len());
        let new = self.within(scope, || self.one_layer(stat, node, Some(&old).filter(|old| **old != Datum::None)));
        let builds_on = self.has_read_beneath.replace(outer) || node.pairs().is_ok();
        // A gift may change what only some units have.
        self.absent.borrow_mut().truncate(absent);
        let new = if self.rules.part_in(ty).is_none() { without_repeats(ty, new?) } else { new? };
        if new != old {
            self.note(stat, gift.1.source(), Some(old).filter(|_| builds_on), &new);
        }
        Ok(new)
    }

    fn note(&self, stat: &StatField, source: String, from: Option<Datum>, to: &Datum) {
        self.origins.borrow_mut().push(Origin { field: stat.index, source, from, to: to.clone() });
    }
}

/// Two parts may give the same spell.
fn without_repeats(ty: &Type, list: Datum) -> Datum {
    let items = list.parts();
    let is_repeat = |place: usize| matches!(items[place], Datum::Named(_)) && items[..place].contains(&items[place]);
    if !matches!(ty, Type::List(_)) {
        return list;
    }
    (0..items.len()).filter(|&place| !is_repeat(place)).map(|place| items[place].clone()).collect()
}
