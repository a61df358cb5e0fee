//! Finds the registers, cells or row that a place stands for.

use warodds_lang::diagnostic::Result;
use warodds_lang::rules::{Place, Step, Variable};
use warodds_lang::types::Type;

use super::Lowering;
use super::rows::Store;
use super::values::{Binding, Value, Words};
use crate::program::op::{ArrayId, Operator, Reg};

#[derive(Clone, Copy)]
pub enum Slot {
    Register(Reg),
    Cell(ArrayId, Reg),
}

pub enum Located {
    Slots(Slots),
    /// A list or a bag.
    Row(Store, Reg),
}

/// The words of a value. With a key, there are those of every entry of a table, and the key picks one.
pub struct Slots {
    entries: Vec<Vec<Slot>>,
    key: Option<Reg>,
}

impl Slots {
    /// That of the first word, if it lies in an array.
    pub fn row(&self) -> Option<Reg> {
        if let &Slot::Cell(_, row) = self.entries.first()?.first()? { Some(row) } else { None }
    }
}

impl Located {
    fn of(slots: impl IntoIterator<Item = Slot>) -> Self {
        Self::Slots(Slots { entries: vec![slots.into_iter().collect()], key: None })
    }

    fn in_store(store: &Store, row: Reg) -> Self {
        match store {
            Store::Lists(_) => Self::Row(store.clone(), row),
            _ => Self::of(store.arrays().into_iter().map(|array| Slot::Cell(array, row))),
        }
    }
}

impl Lowering<'_> {
    pub(super) fn locate(&mut self, place: &Place) -> Result<Located> {
        let first_row = self.builder.constant(0);
        let (binding, row) = match &place.variable {
            Variable::Local(local) => (self.call.locals[*local].clone(), first_row),
            Variable::Global(global) => (self.state.globals[*global].clone(), first_row),
            Variable::Field(owner, record, field) => {
                (Binding::Stored(self.state.fields[record.0][*field].clone()), self.word(owner)?)
            }
        };
        let indexes = place.indexes().map(|index| self.word(index)).collect::<Result<Vec<_>>>()?;
        let mut located = match binding {
            Binding::Registers(words) => Located::of(words.into_iter().map(Slot::Register)),
            Binding::Stored(store) => Located::in_store(&store, row),
            Binding::Fixed(_) => unreachable!("the checker saw a variable"),
        };
        let (mut indexes, mut ty) = (indexes.into_iter(), &place.ty);
        for step in &place.steps {
            (located, ty) = match (step, located, ty) {
                (&Step::Stat(record, field), Located::Slots(mut slots), _) => {
                    let ty = &self.rules.record(record).fields[field].ty;
                    for entry in &mut slots.entries {
                        *entry = match self.words_to_give(record, field) {
                            Some(words) => entry[words].to_vec(),
                            None => self.spare_slots(ty),
                        };
                    }
                    (Located::Slots(slots), ty)
                }
                (Step::Entry(index), Located::Row(store, row), Type::List(item)) => {
                    let (list, number) = (self.list_at(store.lists(), row), indexes.next().unwrap_or(row));
                    let place = self.list_place(number, [list.len; 2], index.span)?;
                    (Located::in_store(&list.items, self.builder.binary(Operator::Add, list.start, place)), &**item)
                }
                (_, Located::Row(store, row), Type::Table(_, entry)) => {
                    let row = self.row_of_entry(ty, row, indexes.next().unwrap_or(row));
                    (Located::Row(store, row), &**entry)
                }
                (_, Located::Slots(Slots { entries, .. }), Type::Table(_, entry)) => {
                    let entries = entries[0].chunks(self.word_bounds(entry).len()).map(<[Slot]>::to_vec).collect();
                    (Located::Slots(Slots { entries, key: indexes.next() }), &**entry)
                }
                _ => unreachable!("the checker saw such a part"),
            };
        }
        Ok(located)
    }

    /// They take what is assigned to a stat that has no words yet.
    fn spare_slots(&mut self, ty: &Type) -> Vec<Slot> {
        let words = self.word_bounds(ty).into_iter();
        words.map(|bounds| Slot::Register(self.builder.variable_from(bounds, bounds.clamp(0)))).collect()
    }

    pub(super) fn locate_row(&mut self, place: &Place) -> Result<(Store, Reg)> {
        match self.locate(place)? {
            Located::Row(store, row) => Ok((store, row)),
            Located::Slots(_) => unreachable!("the checker saw a list or a bag"),
        }
    }

    /// A table of lists or bags has a row for each entry.
    pub(super) fn row_of_entry(&mut self, table: &Type, row: Reg, key: Reg) -> Reg {
        let first = self.builder.binary_with(Operator::Multiply, row, self.entries_of(table).1);
        self.builder.binary(Operator::Add, first, key)
    }

    /// The entries that a place may be, each with the condition that it is that one.
    pub(super) fn candidates<'s>(&mut self, slots: &'s Slots) -> Vec<(Reg, &'s [Slot])> {
        let Some(key) = slots.key else { return vec![(self.builder.constant(1), &slots.entries[0][..])] };
        let bounds = self.builder.bounds(key);
        let entries = (0..).zip(&slots.entries).filter(|&(entry, _)| bounds.clamp(entry) == entry);
        entries.map(|(entry, slots)| (self.builder.binary_with(Operator::Equal, key, entry), &slots[..])).collect()
    }

    pub(super) fn fetch(&mut self, located: &Slots) -> Value {
        let mut value: Option<Words> = None;
        for (chosen, slots) in self.candidates(located) {
            let words = slots.iter().enumerate().map(|(index, slot)| {
                let word = match *slot {
                    Slot::Register(reg) => self.held_by(reg),
                    Slot::Cell(array, row) => self.builder.load(array, row),
                };
                value.as_ref().map_or(word, |other| self.builder.select(chosen, word, other[index]))
            });
            value = Some(words.collect());
        }
        Value::Words(value.unwrap_or_default())
    }
}
