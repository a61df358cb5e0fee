//! Lays out the units, one stat at a time.
//!
//! What is known of a value is its least and greatest, so it helps for like to lie with like. All the units' attacks then
//! have a stretch of rows to themselves, and code that takes only attacks is known never to meet a spell.

use warodds_lang::datum::Datum;
use warodds_lang::rules::{Record, RecordKind};
use warodds_lang::types::{RecordId, Type};

use super::layout::{Layout, MOST_CELLS};
use super::variations::Other;

/// The stats of a unit, and what each change makes of them.
pub type UnitRow<'d> = (&'d Datum, Vec<Other<'d>>);

/// Whether lowering has to know which unit holds each row, to start its variables or to blame it.
fn has_owners(record: &Record) -> bool {
    !matches!(record.kind, RecordKind::TraitCopies(_) | RecordKind::Cell)
        && (!record.requirements.is_empty() || record.has_variables() || record.traits.is_some())
}

impl Layout<'_> {
    /// It stops early, and gives that unit, if one names a cell that the map lacks or there is too much data.
    pub fn add_units(&mut self, units: &[UnitRow]) -> Option<usize> {
        self.records[RecordId::UNIT.0].0 = units.len();
        self.owners[RecordId::UNIT.0] = (0..units.len()).collect();
        let blank = (0..units.len()).filter(|&unit| units[unit].0.parts().contains(&Datum::Blank));
        self.blank_rows.extend(blank.map(|unit| (RecordId::UNIT, unit)));
        let owned = Vec::from_iter((0..self.records.len()).filter(|&id| has_owners(&self.rules.records[id])));
        let (empty, fields) = (self.clone(), 0..self.rules.record(RecordId::UNIT).fields.len());
        let stopped = fields.clone().find_map(|field| {
            let ends = Vec::from_iter(self.pools.iter().map(|(_, sheet)| sheet.rows()));
            let stopped = (0..units.len()).find(|&unit| !self.add_stat(units, (unit, field), &owned));
            self.pad_pools(&ends);
            stopped
        });
        if !self.depends_on_order {
            return stopped;
        }
        *self = empty;
        (0..units.len()).find(|&unit| !fields.clone().all(|field| self.add_stat(units, (unit, field), &owned)))
    }

    /// `owned` are the records that [have owners](has_owners). Says whether all is well.
    fn add_stat(&mut self, units: &[UnitRow], (unit, field): (usize, usize), owned: &[usize]) -> bool {
        let (stats, others) = &units[unit];
        let Some(value) = stats.parts().get(field) else { return true };
        self.set_field((RecordId::UNIT, unit), field, value, others);
        if let Type::Record(_) = self.rules.record(RecordId::UNIT).fields[field].ty.innermost() {
            owned.iter().for_each(|&id| self.owners[id].resize(self.records[id].0, unit));
        }
        self.stray.is_none() && self.cells <= MOST_CELLS
    }

    /// As far as bounds can tell, a list that starts last may be the longest. So the pools of records that have grown
    /// past their `ends` repeat their last item, and such a list seems not to run into those of the next stat.
    fn pad_pools(&mut self, ends: &[usize]) {
        for (pool, (ty, sheet)) in self.pools.iter_mut().enumerate() {
            if matches!(ty, Type::Record(_)) && sheet.rows() > ends.get(pool).copied().unwrap_or(0) {
                sheet.repeat_last_row(sheet.longest - 1);
            }
        }
    }
}
