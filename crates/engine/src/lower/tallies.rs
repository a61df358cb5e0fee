//! Tallies. Each is an array with a total for each unit. One that has a key has another array too, with that for each key.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::rules::{Expr, Field, FieldKind};
use warodds_lang::types::{RecordId, Type};

use super::Lowering;
use super::effort::too_much_data;
use super::layout::MOST_CELLS;
use super::rows::{Column, Store};
use super::values::Value;
use crate::program::KeyedTally;
use crate::program::bounds::Bounds;
use crate::program::draft::ArrayKind;
use crate::program::op::{ArrayId, Op, Operator, Reg, TableId};

#[derive(Default)]
pub struct Tallies {
    /// By the field of a unit.
    totals: FxHashMap<usize, Counter>,
    /// With the key of each text, if it goes by the names of records.
    keyed: FxHashMap<usize, (Counter, Option<TableId>)>,
    /// How many times each unit has been summoned.
    entries: Option<Counter>,
}

#[derive(Clone, Copy)]
struct Counter {
    /// The solver keeps this out of its states, so nothing may read it.
    reported: ArrayId,
    /// The same again, if a measure reads it.
    readable: Option<ArrayId>,
}

impl Tallies {
    /// The arrays that measures read.
    pub fn readable(&self) -> impl Iterator<Item = ArrayId> {
        self.totals
            .values()
            .chain(self.keyed.values().map(|(counter, _)| counter))
            .filter_map(|counter| counter.readable)
    }
}

impl Lowering<'_> {
    /// Reports have the totals first, then the entries, and then the keys.
    pub(super) fn create_tallies(&mut self) -> Result<()> {
        let fields = self.rules.record(RecordId::UNIT).fields.iter().enumerate();
        let tallies = fields.filter(|(_, field)| matches!(field.kind, FieldKind::Tally));
        for (index, _) in tallies.clone() {
            let counter = self.new_counter(1, self.is_read(index));
            self.state.fields[RecordId::UNIT.0][index] = Store::of_arrays(counter.readable.as_slice());
            self.state.tallies.totals.insert(index, counter);
        }
        if self.order.is_some() {
            self.state.tallies.entries = Some(self.new_counter(1, false));
        }
        for (index, field) in tallies.filter(|(_, field)| field.tally_key.is_some()) {
            let (keys, key_of_text) = self.keys_of(field)?;
            if keys.len().saturating_mul(self.data.rows[RecordId::UNIT.0]) > MOST_CELLS {
                return Err(too_much_data(self.rules));
            }
            let first = self.builder.frame.tally_count();
            let counter = self.new_counter(keys.len().max(1), self.is_read(index));
            self.builder.frame.keyed_tallies.push(KeyedTally { name: field.key.clone(), first, keys });
            self.state.tallies.keyed.insert(index, (counter, key_of_text));
        }
        Ok(())
    }

    fn is_read(&self, field: usize) -> bool {
        let is_measured = self.setup.measures.iter().any(|measure| measure.tallies.contains(&field));
        self.marks.is_some() || is_measured || self.rules.tallies_read.contains(&field)
    }

    fn new_counter(&mut self, keys: usize, is_read: bool) -> Counter {
        let (cells, kind) =
            (keys * self.data.rows[RecordId::UNIT.0], if keys == 1 { ArrayKind::Units } else { ArrayKind::Rows });
        let mut array = || self.builder.array(kind, vec![0; cells], Bounds::ANY);
        let counter = Counter { readable: is_read.then(&mut array), reported: array() };
        self.builder.frame.add_tally(counter.reported, keys);
        counter
    }

    /// An enum's values, or each name that some row of a record has, in byte order.
    fn keys_of(&mut self, tally: &Field) -> Result<(Vec<Arc<str>>, Option<TableId>)> {
        let id = match tally.tally_key {
            Some(Type::Record(id)) => id,
            Some(Type::Enum(id)) => {
                return Ok((self.rules.variant_keys(id).iter().map(|key| key.as_str().into()).collect(), None));
            }
            _ => unreachable!("the checker saw an enum or a record"),
        };
        let (record, rows) = (self.rules.record(id), self.data.rows[id.0]);
        let field = record.name_field().expect("the checker saw a name");
        let names = match self.data.stats[id.0][field][..] {
            [] => Vec::new(),
            [column]
                if !record.fields[field].is_made && (matches!(column, Column::Table(_)) || self.marks.is_some()) =>
            {
                let (first, varying) = self.first_words(column);
                Vec::from_iter(first[..rows].iter().chain(varying.iter().flat_map(|entry| &*entry.values)).copied())
            }
            _ => {
                let message =
                    format!("`{}` goes by `{}`, whose names must be known before the fight", tally.name, record.name);
                return Err(self.rules.battle_span.error(message));
            }
        };
        let mut distinct = names;
        distinct.sort_unstable();
        distinct.dedup();
        let key_of_text =
            (0..self.data.texts.len() as i64).map(|text| distinct.binary_search(&text).unwrap_or(0) as i64).collect();
        let keys = distinct.iter().map(|&name| self.data.texts[name as usize].clone()).collect();
        Ok((keys, Some(self.builder.table(key_of_text))))
    }

    pub(super) fn tally(&mut self, unit: &Expr, field: usize, key: Option<&Expr>, amount: &Expr) -> Result<()> {
        let (unit, key) = (self.word(unit)?, key.map(|key| self.expression(key)).transpose()?);
        let (span, amount) = (amount.span, self.word(amount)?);
        self.count(self.state.tallies.totals[&field], unit, amount, span);
        let Some((is_given, key)) = key.map(|key| key.split()) else { return Ok(()) };
        self.when(is_given, |this| {
            let (counter, cell) = this.keyed_cell(field, unit, &key);
            this.count(counter, cell, amount, span);
            Ok(())
        })
    }

    pub(super) fn tally_entry(&mut self, unit: Reg, span: Span) {
        let one = self.builder.constant(1);
        self.count(self.state.tallies.entries.expect("units can enter"), unit, one, span);
    }

    pub(super) fn read_keyed_tally(&mut self, field: usize, unit: Reg, key: &Value) -> Reg {
        let (counter, cell) = self.keyed_cell(field, unit, key);
        self.builder.load(counter.readable.expect("a measure reads it"), cell)
    }

    fn keyed_cell(&mut self, field: usize, unit: Reg, key: &Value) -> (Counter, Reg) {
        let (counter, key_of_text) = self.state.tallies.keyed[&field];
        let key = match (key_of_text, &self.rules.record(RecordId::UNIT).fields[field].tally_key) {
            (Some(table), &Some(Type::Record(id))) => {
                let name = self.stat(key, id, self.rules.record(id).name_field().expect("the checker saw a name"));
                self.builder.lookup(table, name.word())
            }
            _ => key.word(),
        };
        let first = self.builder.binary_with(Operator::Multiply, key, self.data.rows[RecordId::UNIT.0] as i64);
        (counter, self.builder.binary(Operator::Add, first, unit))
    }

    fn count(&mut self, counter: Counter, cell: Reg, amount: Reg, span: Span) {
        if self.setup.reports_tallies || self.marks.is_some() {
            let site = self.builder.overflow_site(span);
            self.builder.op(Op::Tally { array: counter.reported, unit: cell, amount, site });
        }
        if let Some(array) = counter.readable {
            let old = self.builder.load(array, cell);
            let new = self.builder.checked(Operator::Add, old, amount, span);
            self.builder.store(array, cell, new);
        }
    }
}
