//! Records as values. One is its row, followed by the words of each stat that the rules give in a fight.
//!
//! Large rules give many stats that a given fight never does. So they start with none, and a pass that meets one asks
//! for another in which it has its words. Until then it is read from the row, as any other stat is.

use std::ops::Range;

use warodds_lang::diagnostic::Result;
use warodds_lang::rules::{Expr, Field, RecordKind};
use warodds_lang::types::{RecordId, Type};

use super::Lowering;
use super::values::{Value, Words};
use crate::program::op::Reg;

/// By record, each stat that has words of its own, and where those stand among the record's.
pub type MadeStats = Vec<Vec<(usize, Range<usize>)>>;

impl<'a> Lowering<'a> {
    pub(super) fn made_stats(&self, record: RecordId) -> impl Iterator<Item = (usize, &'a Field)> {
        let fields = &self.rules.record(record).fields;
        self.made[record.0].iter().map(move |&(field, _)| (field, &fields[field]))
    }

    /// A record holds only those above it, so their widths are known by then.
    pub(super) fn lay_out_made_stats(&mut self) {
        for (id, record) in (0..).map(RecordId).zip(&self.rules.records) {
            let is_met = |index| record.kind != RecordKind::Plain || self.capacities.is_given(id, index);
            let (mut stats, mut end) = (Vec::new(), 1);
            for (index, field) in record.fields.iter().enumerate().filter(|&(index, it)| it.is_made && is_met(index)) {
                let start = end;
                end += self.word_bounds(&field.ty).len();
                stats.push((index, start..end));
            }
            self.made[id.0] = stats;
        }
    }

    /// `None` if the stat is read from the row.
    pub(super) fn words_of_stat(&self, record: RecordId, field: usize) -> Option<Range<usize>> {
        let stats = &self.made[record.0];
        Some(stats[stats.binary_search_by_key(&field, |&(field, _)| field).ok()?].1.clone())
    }

    /// The same, for code that gives the stat a value. After `None`, this pass counts for nothing.
    pub(super) fn words_to_give(&mut self, record: RecordId, field: usize) -> Option<Range<usize>> {
        let words = self.words_of_stat(record, field);
        if words.is_none() {
            self.capacities.give(record, field);
        }
        words
    }

    /// The record in a row of the data, or an enum's value.
    pub(super) fn of_row(&mut self, row: Reg, ty: &Type) -> Value {
        let mut words = Words::from_elem(row, 1);
        if let Type::Record(id) = *ty {
            for (index, field) in Vec::from_iter(self.made_stats(id)) {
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
        let ty = &self.rules.record(record).fields[field].ty;
        match self.words_of_stat(record, field) {
            Some(words) => Value::Words(owner.words()[words].into()),
            None => self.read_data(&self.data.stats[record.0][field].clone(), owner.word(), ty),
        }
    }

    pub(super) fn make(&mut self, base: &Expr, record: RecordId, stats: &[(usize, Expr)]) -> Result<Value> {
        let mut words: Words = self.expression(base)?.words().into();
        for (field, value) in stats {
            let value = self.expression(value)?;
            if let Some(own) = self.words_to_give(record, *field) {
                words[own].copy_from_slice(value.words());
            }
        }
        Ok(Value::Words(words))
    }
}
