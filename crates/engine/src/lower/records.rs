//! Records as values. One is its row, followed by the words of each stat that the rules give in a fight.

use std::ops::Range;

use warodds_lang::diagnostic::Result;
use warodds_lang::rules::{Expr, Field, Record};
use warodds_lang::types::{RecordId, Type};

use super::Lowering;
use super::values::{Value, Words};
use crate::program::op::Reg;

impl<'a> Lowering<'a> {
    pub(super) fn made_stats(&self, record: RecordId) -> impl Iterator<Item = (usize, &'a Field)> + use<'a> {
        self.rules.record(record).fields.iter().enumerate().filter(|(_, field)| field.is_made)
    }

    /// By record and field, where a stat that is made stands among the words of its record.
    pub(super) fn lay_out_made_stats(&self) -> Vec<Vec<Range<usize>>> {
        let lay_out = |record: &Record| {
            let next = |end: &mut usize, field: &Field| {
                let width = if field.is_made { self.word_bounds(&field.ty).len() } else { 0 };
                Some(std::mem::replace(end, *end + width)..*end)
            };
            record.fields.iter().scan(1, next).collect()
        };
        self.rules.records.iter().map(lay_out).collect()
    }

    pub(super) fn words_of_stat(&self, record: RecordId, field: usize) -> Range<usize> {
        self.made_words[record.0][field].clone()
    }

    /// The record in a row of the data, or an enum's value.
    pub(super) fn of_row(&mut self, row: Reg, ty: &Type) -> Value {
        let mut words = Words::from_elem(row, 1);
        if let Type::Record(id) = *ty {
            for (index, field) in self.made_stats(id) {
                let stat = self.read_data(&self.data.stats[id.0][index].clone(), row, &field.ty);
                words.extend_from_slice(stat.words());
            }
        }
        for carried in self.carried_types(ty) {
            words.extend_from_slice(self.placeholder(carried).words());
        }
        Value::Words(words)
    }

    pub(super) fn stat(&mut self, owner: &Value, record: RecordId, field: usize) -> Value {
        if let Some(number) = self.trait_with_copies(record) {
            return self.stat_of_copy(number, owner.word(), field);
        }
        if self.rules.record(record).traits == Some(field) {
            self.capacities.traits.note_list_read();
        }
        if let Some(marks) = &mut self.marks {
            marks.stats_read.insert((record, field));
        }
        match &self.rules.record(record).fields[field] {
            Field { is_made: true, .. } => Value::Words(owner.words()[self.words_of_stat(record, field)].into()),
            Field { ty, .. } => self.read_data(&self.data.stats[record.0][field].clone(), owner.word(), ty),
        }
    }

    pub(super) fn make(&mut self, base: &Expr, record: RecordId, stats: &[(usize, Expr)]) -> Result<Value> {
        let mut words: Words = self.expression(base)?.words().into();
        for (field, value) in stats {
            let value = self.expression(value)?;
            words[self.words_of_stat(record, *field)].copy_from_slice(value.words());
        }
        Ok(Value::Words(words))
    }
}
