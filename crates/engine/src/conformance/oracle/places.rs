//! Reads and changes variables, and the parts of them. A change copies the whole variable.

use warodds_lang::diagnostic::Span;
use warodds_lang::rules::{Arithmetic, Change, Expr, Place, Room, Step, Variable, unit_field};
use warodds_lang::types::{RecordId, Type};

use super::arithmetic::calculate;
use super::queries::counted;
use super::value::Value;
use super::{Fight, Run, failure};

/// A variable, with its row found.
#[derive(Clone, Copy)]
enum Holder {
    Local(usize),
    Global(usize),
    /// A record, a row and a field.
    Field(RecordId, usize, usize),
}

#[derive(Clone, Copy)]
enum Part {
    Entry(usize),
    Stat(RecordId, usize),
}

pub struct Found(Holder, Vec<Part>);

/// The place, from 0, that an index or a key stands for.
pub fn entry(owner: &Value, key: &Value, span: Span) -> Run<usize> {
    match *key {
        Value::Variant(variant) => Ok(variant),
        _ => numbered(key.int(), [owner.items().len(); 2], span),
    }
}

fn numbered(number: i64, [last, len]: [usize; 2], span: Span) -> Run<usize> {
    match (1..=last as i64).contains(&number) {
        true => Ok(number as usize - 1),
        false => Err(failure(span, format!("no item {number} in a list of {len} "))),
    }
}

/// Fails if a list is longer than its stated capacity.
fn check_room(value: &Value, ty: &Type, room: &Room, span: Span) -> Run<()> {
    let (Type::List(item) | Type::Table(_, item)) = ty else { return Ok(()) };
    let is_list = matches!(ty, Type::List(_));
    if is_list && room.outer().is_some_and(|most| value.items().len() as i64 > most) {
        return Err(failure(span, "has room for only"));
    }
    let inner = if is_list { room.inner() } else { room.clone() };
    value.items().iter().try_for_each(|value| check_room(value, item, &inner, span))
}

impl Fight<'_> {
    pub(super) fn first_value(&mut self, initial: &Expr, room: &Room) -> Run<Value> {
        let value = self.value(initial)?;
        check_room(&value, &initial.ty, room, initial.span).map(|()| value)
    }

    /// Works out every index, and then checks each.
    pub(super) fn locate(&mut self, place: &Place) -> Run<Found> {
        let holder = match &place.variable {
            Variable::Local(local) => Holder::Local(*local),
            Variable::Global(global) => Holder::Global(*global),
            Variable::Field(owner, record, field) => Holder::Field(*record, self.value(owner)?.row(), *field),
        };
        let mut keys = place.indexes().map(|index| self.value(index)).collect::<Run<Vec<_>>>()?.into_iter();
        let mut found = Found(holder, Vec::new());
        for step in &place.steps {
            found.1.push(match step {
                Step::Entry(index) => {
                    Part::Entry(entry(&self.get(&found).unwrap(), &keys.next().unwrap(), index.span)?)
                }
                &Step::Stat(record, field) => Part::Stat(record, field),
            });
        }
        Ok(found)
    }

    fn variable(&mut self, holder: Holder) -> &mut Value {
        let variable = match holder {
            Holder::Local(local) => &mut self.locals[local],
            Holder::Global(global) => &mut self.world.globals[global],
            Holder::Field(record, row, field) => &mut self.world.rows[record.0][row][field],
        };
        assert!(*variable != Value::Unset, "a variable is used before it has its first value");
        variable
    }

    fn part(&self, whole: &Value, part: Part) -> Option<Value> {
        match part {
            Part::Entry(entry) => whole.items().get(entry).cloned(),
            Part::Stat(record, field) => Some(self.world.stat(whole, record, field)),
        }
    }

    /// `None` if a list has become too short for it.
    pub(super) fn get(&mut self, Found(holder, parts): &Found) -> Option<Value> {
        let whole = self.variable(*holder).clone();
        parts.iter().try_fold(whole, |whole, &part| self.part(&whole, part))
    }

    fn set(&mut self, Found(holder, parts): &Found, value: Value) {
        let whole = self.variable(*holder).clone();
        *self.variable(*holder) = self.replaced(&whole, parts, value);
    }

    fn replaced(&self, whole: &Value, parts: &[Part], value: Value) -> Value {
        let Some((&part, rest)) = parts.split_first() else { return value };
        let new = self.replaced(&self.part(whole, part).unwrap(), rest, value);
        match part {
            Part::Entry(entry) => {
                let mut items = whole.items().to_vec();
                items[entry] = new;
                Value::Items(items)
            }
            Part::Stat(_, field) => whole.with_stat(field, new),
        }
    }

    /// Finds the place, then works out the value, and only then reads what `+=` adds it to. A list is worked out first.
    pub(super) fn assign(&mut self, place: &Place, operator: Option<Arithmetic>, expr: &Expr, span: Span) -> Run<()> {
        let list = expr.ty.item().map(|_| self.value(expr)).transpose()?;
        let found = self.locate(place)?;
        let mut value = list.map_or_else(|| self.value(expr), Ok)?;
        let Some(old) = self.get(&found) else { return Ok(()) };
        if let Some(operator) = operator {
            value = self.operate(operator, [&old, &value], self.rules.type_at(place), span)?;
        }
        if let Holder::Field(RecordId::UNIT, _, unit_field::HEALTH) = found.0 {
            value = Value::Int(value.int().max(0));
        }
        check_room(&value, &expr.ty, &place.room, span)?;
        self.set(&found, value);
        Ok(())
    }

    pub(super) fn change(
        &mut self,
        change: Change,
        (place, ty): (&Place, &Type),
        arguments: &[Value],
        span: Span,
    ) -> Run<Value> {
        let found = self.locate(place)?;
        let old = self.get(&found).unwrap();
        let (mut items, mut given) = (old.items().to_vec(), Value::Unset);
        let len = items.len();
        let remove = |items: &mut Vec<Value>, item: &Value| {
            _ = items.iter().position(|other| other == item).map(|place| items.remove(place));
        };
        match change {
            Change::Add => items.push(arguments[0].clone()),
            Change::Remove => remove(&mut items, &arguments[0]),
            Change::AddAll => items.extend_from_slice(arguments[0].items()),
            Change::RemoveAll => arguments[0].items().iter().for_each(|item| remove(&mut items, item)),
            Change::Copies(operator) => {
                items.retain(|item| *item != arguments[0]);
                let had = Value::Int((len - items.len()) as i64);
                let copies = operator
                    .map_or(Ok(arguments[1].clone()), |operator| calculate(operator, &had, &arguments[1], span))?;
                items.extend(counted(1, copies.int())?.iter().map(|_| arguments[0].clone()));
            }
            Change::Insert => items.insert(numbered(arguments[0].int(), [len + 1, len], span)?, arguments[1].clone()),
            Change::TakeOne => given = items.remove(numbered(arguments[0].int(), [len; 2], span)?),
            Change::TakeAll => (given, items) = (old.clone(), Vec::new()),
            Change::Draw => given = self.draw(&mut items)?,
            Change::DrawMany => {
                let drawn = (0..arguments[0].int().min(len as i64)).map(|_| self.draw(&mut items));
                let drawn = drawn.collect::<Run<_>>()?;
                given = self.bag(drawn, ty);
            }
        }
        let new = if let Value::Bag(_) = old { self.bag(items, ty) } else { Value::Items(items) };
        // A bag that doubles again and again is out of reach.
        counted(1, new.items().len() as i64)?;
        check_room(&new, ty, &place.room, span)?;
        self.set(&found, new);
        Ok(given)
    }

    fn draw(&mut self, items: &mut Vec<Value>) -> Run<Value> {
        if items.is_empty() {
            Ok(Value::None)
        } else {
            Ok(items.remove(self.chance.one_of((0..items.len()).collect())?))
        }
    }
}
