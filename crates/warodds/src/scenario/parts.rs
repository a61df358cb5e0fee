//! Changes the part of one value that a path leads to.

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{Diagnostic, Result, Span};
use warodds_lang::rules::map::{cell_name, cell_place};
use warodds_lang::types::{RecordId, Type};

use super::catalog::Catalog;
use super::document::{Node, position};
use super::edit::Edit;
use super::path::{PlacedStep, Step, quoted};
use super::reader::{Absent, Reader, check_copies};
use super::values::{self, StatField};
use super::writing;
use crate::common::text::folded;

/// What is done to each value that a path leads to. It gets the value's type, and gives the new value.
pub(crate) type Change<'a> = &'a mut dyn FnMut(&Type, &Datum) -> Result<Datum>;

/// One change, on its way down a path.
pub(super) struct Walk<'a> {
    pub catalog: &'a Catalog,
    /// It is blamed for a value out of range.
    pub span: Span,
    pub change: Change<'a>,
    /// The error for the first list that lacked an item which the path names. Such a list is left as it is, since
    /// `party.*.spells.Fireball` is for those who have it.
    pub absent: Option<Diagnostic>,
    /// Whether the change turns a switch on or off, if its value is a word for that.
    pub flag: Option<bool>,
}

/// A value after an edit that has been made once already. An item that it names may since have gone, with a lower level.
pub(super) fn edited_again(
    catalog: &Catalog,
    ty: &Type,
    old: &Datum,
    path: &[PlacedStep],
    edit: &Edit,
) -> Result<Datum> {
    let change = &mut |ty: &Type, old: &Datum| edit.apply(&Reader::new(&catalog.libraries), ty, old);
    Walk { catalog, span: edit.span(), change, absent: None, flag: edit.flag() }.updated(ty, old, path)
}

impl Walk<'_> {
    pub fn updated(&mut self, ty: &Type, datum: &Datum, path: &[PlacedStep]) -> Result<Datum> {
        let Some(((step, step_span), rest)) = path.split_first() else { return (self.change)(ty, datum) };
        let catalog = self.catalog;
        match (ty.present(), datum) {
            (Type::Bag(item), _) => return self.updated_bag(item, datum, path),
            // The change is for this holder alone, which gets a copy.
            (Type::Record(id), Datum::Named(name)) if let Some(record) = catalog.records.get(&(*id, name.clone())) => {
                return self.updated(ty, record, path).map(|new| if new == *record { datum.clone() } else { new });
            }
            (_, Datum::Named(name)) => {
                return Err(step_span
                    .error(format!("this only names `{name}`"))
                    .help(format!("start the path with `{}`", quoted(name))));
            }
            (Type::Record(_), Datum::Text(cell)) => return self.updated_cell(cell, path),
            _ => {}
        }
        let (rules, mut parts) = (&*catalog.libraries.rules, datum.parts().to_vec());
        let (places, inner, stat): (Vec<usize>, &Type, Option<StatField>) = match (ty.present(), step) {
            _ if *datum == Datum::None => return Err(step_span.error("there is nothing here to look into")),
            (Type::Record(id), Step::Name(name)) => {
                let stat = stat_called(catalog, rules.record_of(*id, datum), name, *step_span)?;
                (vec![stat.index], &stat.field.ty, Some(stat))
            }
            (Type::List(inner) | Type::Table(_, inner), Step::Every) => ((0..parts.len()).collect(), inner, None),
            (Type::List(item), Step::Index(number)) if *number <= parts.len() => (vec![number - 1], item, None),
            (Type::List(item), Step::Name(name)) if matches!(item.present(), Type::Record(_)) => {
                (self.places_of(item, &parts, name, *step_span), item, None)
            }
            (Type::List(_), _) => {
                return Err(step_span
                    .error(format!("this is a list of {}: pick an item with `[1]`, or all with `[*]`", parts.len())));
            }
            (Type::Table(key, entry), Step::Name(name)) => {
                (vec![values::variant(rules, *key, name, *step_span)?], entry, None)
            }
            _ => return Err(step_span.error(format!("`{}` has no such part", rules.type_name(ty)))),
        };
        for place in places {
            parts[place] = match stat.zip(self.flag).and_then(|(stat, is_on)| stat.stat.switched(is_on)) {
                Some(switched) if rest.is_empty() => switched,
                _ => self.updated(inner, &parts[place], rest)?,
            };
            stat.map_or(Ok(()), |stat| stat.check(&parts[place], self.span))?;
        }
        Ok(parts.into_iter().collect())
    }

    fn updated_cell(&mut self, cell: &str, path: &[PlacedStep]) -> Result<Datum> {
        let axis = match path {
            [(Step::Name(name), _)] => position(&["column", "row"], name),
            [(Step::Index(number @ 1..=2), _)] => Some(number - 1),
            _ => None,
        };
        let axis = axis.ok_or_else(|| path[0].1.error("a place has only a `column` and a `row`"))?;
        let mut place = cell_place(cell).expect("it was read as a place");
        place[axis] = match (self.change)(&Type::Int, &Datum::Int(place[axis] as i64))? {
            Datum::Int(line @ 1..) => line as usize,
            _ => return Err(self.span.error("a column or a row is a whole number, counted from 1")),
        };
        Ok(Datum::Text(cell_name(place[0], place[1]).into()))
    }

    fn places_of(&mut self, item: &Type, items: &[Datum], name: &str, span: Span) -> Vec<usize> {
        let rules = &self.catalog.libraries.rules;
        let names: Vec<String> = items.iter().map(|datum| writing::item_name(rules, item, datum)).collect();
        let places: Vec<usize> = (0..names.len()).filter(|&place| folded(&names[place]) == folded(name)).collect();
        if places.is_empty() && self.absent.is_none() {
            let error = Absent::new(name, span, &names).error;
            let is_stat =
                matches!(*item.present(), Type::Record(id) if stat_called(self.catalog, id, name, span).is_ok());
            let how = "this is a list: pick an item by its name or with `[1]`, or all with `[*]`";
            self.absent = Some(if is_stat { error.help(how) } else { error });
        }
        places
    }

    /// The copies of an item of a bag, or with more steps the item itself. One that is not there has none.
    fn updated_bag(&mut self, item: &Type, bag: &Datum, path: &[PlacedStep]) -> Result<Datum> {
        let mut items = Vec::from_iter(bag.copies().map(|(item, copies)| (item.clone(), copies)));
        let ((step, step_span), rest, libraries) = (&path[0], &path[1..], &self.catalog.libraries);
        let places = match step {
            Step::Every => 0..items.len(),
            Step::Index(_) => return Err(step_span.error("a bag has no order: name an item, as in `deck.Strike`")),
            Step::Name(name) => {
                let names = items.iter().map(|(datum, _)| writing::item_name(&libraries.rules, item, datum));
                let place = position(&Vec::from_iter(names), name).unwrap_or(items.len());
                if place == items.len() {
                    items.push((Reader::new(libraries).read(item, &Node::scalar(name, *step_span), None)?, 0));
                }
                place..place + 1
            }
        };
        for (datum, copies) in &mut items[places] {
            match rest {
                [] => *copies = check_copies(&(self.change)(&Type::Int, &Datum::Int(*copies))?, self.span)?,
                _ => *datum = self.updated(item, datum, rest)?,
            }
        }
        Ok(Datum::bag(items))
    }
}

fn stat_called<'c>(catalog: &'c Catalog, id: RecordId, name: &str, span: Span) -> Result<StatField<'c>> {
    let rules = &*catalog.libraries.rules;
    let stats: Vec<_> = values::stats(rules, id).collect();
    let others = ["count", "like", "cost"].into_iter().filter(|_| id == RecordId::UNIT);
    let keys: Vec<&str> = stats.iter().map(|stat| stat.key).chain(others).collect();
    position(&keys, name).and_then(|place| stats.get(place).copied()).ok_or_else(|| {
        let message = if id == RecordId::PARAMS {
            format!("these rules have no param `{name}`")
        } else {
            format!("`{}` has no `{name}`", rules.record(id).name)
        };
        match catalog.libraries.declared_trait(name).filter(|_| rules.record(id).traits.is_some()) {
            Some(_) => {
                span.error(message).help(format!("a trait is an item of a list: write `traits.{}`", quoted(name)))
            }
            None => span.error(message).suggest(name, keys.iter().copied()),
        }
    })
}
