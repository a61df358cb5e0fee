//! Gives labelled dice the type that their label names, as in `1d8+3+2d6[fire]`.
//!
//! The *type* of a stat of dice is a stat of an enum that goes with it. A label that is a value of that enum sets it. Where
//! the terms of a sum have several types, the others go to a list of records that have such dice and such a type too.
//! Dice keep their labels until a fight is set up, so that a setting which replaces them replaces all their parts.

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::near_name;
use warodds_lang::dice::{Dice, Term};
use warodds_lang::order::Order;
use warodds_lang::rules::Rules;
use warodds_lang::types::{EnumId, RecordId, Type};

use super::Scenario;
use super::document::position;
use super::values::{StatField, stats};
use crate::common::text::visible;

/// The stats of a record, a unit or the params, with each label put to use.
pub(super) fn applied(rules: &Rules, id: RecordId, record: &Datum) -> Datum {
    Labels { rules, lost: Vec::new() }.value(&Type::Record(id), record)
}

impl Scenario {
    /// One for each label that names a type, where the rules have no place for that.
    pub(super) fn label_warnings(&self) -> Vec<String> {
        let mut labels = Labels { rules: &self.rules, lost: Vec::new() };
        let units = self.entries().chain(self.summons()).flat_map(|entry| entry.variants());
        let records = self.catalog.records.iter().map(|((id, _), record)| (*id, record));
        for (id, record) in
            units.map(|stats| (RecordId::UNIT, stats)).chain(records).chain([(RecordId::PARAMS, &self.params)])
        {
            labels.value(&Type::Record(id), record);
        }
        labels.lost
    }
}

struct Labels<'a> {
    rules: &'a Rules,
    lost: Vec<String>,
}

/// Dice of one type. That is the record's own if no label names one.
type Part = (Option<usize>, Dice);

fn has_labels(datum: &Datum) -> bool {
    matches!(datum, Datum::Dice(dice) if dice.labelled.is_some()) || datum.parts().iter().any(has_labels)
}

fn enum_of(stat: &StatField) -> Option<EnumId> {
    if let Type::Enum(id) = *stat.field.ty.present() { Some(id) } else { None }
}

/// It is called after the dice, or declared right below them. The first dice of a record also have the one called `type`.
fn type_stat<'a>(rules: &'a Rules, id: RecordId, dice: &StatField) -> Option<StatField<'a>> {
    let is_first =
        stats(rules, id).find(|stat| stat.field.ty == Type::Dice).is_some_and(|first| first.index == dice.index);
    let enums = || stats(rules, id).filter(|stat| enum_of(stat).is_some());
    let named = enums().find(|stat| stat.key == format!("{}_type", dice.key) || is_first && stat.key == "type");
    named.or_else(|| enums().find(|stat| stat.index == dice.index + 1))
}

impl Labels<'_> {
    fn value(&mut self, ty: &Type, datum: &Datum) -> Datum {
        match (ty.present(), datum) {
            _ if !has_labels(datum) => datum.clone(),
            (_, Datum::Dice(dice)) => Datum::Dice(dice.without_labels()),
            (Type::Record(id), _) => self.records(*id, datum, false).swap_remove(0),
            (Type::List(item), _) if let Type::Record(id) = **item => {
                // A record that has nothing but dice and a type can become several.
                let may_split = stats(self.rules, id).count() == 2;
                datum.parts().iter().flat_map(|record| self.records(id, record, may_split)).collect()
            }
            (Type::List(item) | Type::Table(_, item), _) => {
                datum.parts().iter().map(|part| self.value(item, part)).collect()
            }
            (Type::Bag(item), _) => Datum::bag(datum.copies().map(|(part, copies)| (self.value(item, part), copies))),
            _ => datum.clone(),
        }
    }

    /// The record, and if it `may_split` a copy for each further type.
    fn records(&mut self, id: RecordId, record: &Datum, may_split: bool) -> Vec<Datum> {
        if !has_labels(record) {
            return vec![record.clone()];
        }
        let id = self.rules.record_of(id, record);
        let (mut fields, mut copies) = (record.parts().to_vec(), Vec::new());
        for stat in stats(self.rules, id).filter(|stat| stat.index < record.parts().len()) {
            let (Datum::Dice(dice), Some(kind)) = (&record.parts()[stat.index], type_stat(self.rules, id, &stat))
            else {
                self.note_if_typed(&stat, &record.parts()[stat.index]);
                fields[stat.index] = self.value(&stat.field.ty, &fields[stat.index]);
                continue;
            };
            let own = if let Datum::Variant(own) = fields[kind.index] { Some(own) } else { None };
            let own = own.filter(|_| kind.stat.default.as_ref() != Some(&fields[kind.index]));
            self.note_slips(dice, &kind);
            let mut parts = parts(self.rules, dice, &kind, own);
            let list = self.list_for(id, &stat, &kind);
            if parts.len() > 1 && list.is_none() && !may_split {
                self.note_lost(&stat, dice);
                parts = vec![(None, dice.without_labels())];
            }
            let (first_type, first) = parts.remove(0);
            let further =
                parts.into_iter().map(|(own, dice)| (own.map_or(fields[kind.index].clone(), Datum::Variant), dice));
            let further = Vec::from_iter(further);
            fields[stat.index] = Datum::Dice(first);
            fields[kind.index] = first_type.map_or(fields[kind.index].clone(), Datum::Variant);
            for (own, dice) in further {
                let (item, places) = list.map_or((id, [stat.index, kind.index]), |(_, item, places)| (item, places));
                let mut new = Vec::from_iter(
                    stats(self.rules, item).map(|stat| stat.stat.default.clone().unwrap_or(Datum::None)),
                );
                (new[places[0]], new[places[1]]) = (Datum::Dice(dice), own);
                match list {
                    Some((list, ..)) => {
                        fields[list] = fields[list].parts().iter().cloned().chain([new.into_iter().collect()]).collect()
                    }
                    None => copies.push(new.into_iter().collect()),
                }
            }
        }
        [fields.into_iter().collect()].into_iter().chain(copies).collect()
    }

    /// The first list of a record whose items are just such dice with such a type: its field, their record and their fields.
    fn list_for(&self, id: RecordId, dice: &StatField, kind: &StatField) -> Option<(usize, RecordId, [usize; 2])> {
        stats(self.rules, id).find_map(|list| {
            let Type::List(item) = &list.field.ty else { return None };
            let Type::Record(item) = **item else { return None };
            let own_dice = stats(self.rules, item).find(|stat| stat.key == dice.key && stat.field.ty == Type::Dice)?;
            let own_kind = type_stat(self.rules, item, &own_dice).filter(|own| enum_of(own) == enum_of(kind))?;
            let places = [own_dice.index, own_kind.index];
            let needs_no_more =
                stats(self.rules, item).all(|stat| places.contains(&stat.index) || stat.stat.default.is_some());
            (needs_no_more && item != id).then_some((list.index, item, places))
        })
    }

    /// For dice that have no type of their own, where other dice of the rules could have the one that a label names.
    fn note_if_typed(&mut self, stat: &StatField, datum: &Datum) {
        let Datum::Dice(dice) = datum else { return };
        let rules = self.rules;
        let all_dice =
            (0..rules.records.len()).map(RecordId).flat_map(|id| stats(rules, id).map(move |stat| (id, stat)));
        let mut kinds = all_dice
            .filter(|(_, stat)| stat.field.ty == Type::Dice)
            .filter_map(|(id, stat)| type_stat(rules, id, &stat));
        if dice.labelled.is_some()
            && kinds.any(|kind| dice.terms().iter().any(|term| !types_of(rules, term, &kind).is_empty()))
        {
            self.note_lost(stat, dice);
        }
    }

    fn note_lost(&mut self, stat: &StatField, dice: &Dice) {
        self.note(&format!("the labels of `{dice}` change nothing: these rules give `{}` no such types", stat.key));
    }

    /// A label may be any remark, but one that is nearly a type was meant as that.
    fn note_slips(&mut self, dice: &Dice, kind: &StatField) {
        let rules = self.rules;
        let names = enum_of(kind).map_or(&[][..], |id| rules.variant_keys(id));
        for term in dice.terms().iter().filter(|term| types_of(rules, term, kind).is_empty()) {
            for label in &term.labels {
                if let Some(meant) = near_name(&label.to_lowercase(), names.iter().map(String::as_str)) {
                    self.note(&format!("the label `{label}` of `{dice}` is no type; did you mean `{meant}`?"));
                }
            }
        }
    }

    fn note(&mut self, warning: &str) {
        let warning = visible(warning).into_owned();
        if !self.lost.contains(&warning) {
            self.lost.push(warning);
        }
    }
}

/// A label may have further words, as in `[fire damage]`.
fn types_of(rules: &Rules, term: &Term, kind: &StatField) -> Vec<usize> {
    let names = enum_of(kind).map_or(&[][..], |id| rules.variant_keys(id));
    let in_label = |label: &String| {
        position(names, label).or_else(|| label.split([' ', ',']).find_map(|word| position(names, word)))
    };
    let mut types = Vec::from_iter(term.labels.iter().filter_map(in_label));
    types.dedup();
    types
}

/// The sum for each type, that of the record itself first. `own` is its type, unless that is the default.
fn parts(rules: &Rules, dice: &Dice, kind: &StatField, own: Option<usize>) -> Vec<Part> {
    let mut terms =
        Vec::from_iter(dice.terms().into_iter().map(|term| (types_of(rules, &term, kind).first().copied(), term.dice)));
    for place in 1..terms.len() {
        match (terms[place - 1].0, terms[place].0, terms[place].1.is_flat()) {
            // A number with no label goes with the dice before it.
            (before, None, true) => terms[place].0 = before,
            // In `2d6+3[fire]`, dice with no other type have that of their modifier.
            (None, label, true) if own.is_none() => terms[place - 1].0 = label,
            _ => {}
        }
    }
    let mut parts: Vec<Part> = Vec::new();
    for (label, term) in terms {
        let label = label.filter(|&label| Some(label) != own);
        match parts.iter_mut().find(|(other, _)| *other == label) {
            Some((_, sum)) if let Ok(more) = sum.plus(&term) => *sum = more,
            _ => parts.push((label, term)),
        }
    }
    parts.order_by_key(|(label, _)| label.is_some());
    parts
}
