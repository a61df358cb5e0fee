//! Tallies, and their parts by key.

use std::collections::BTreeSet;

use warodds_lang::rules::{Expr, FieldKind};
use warodds_lang::types::{RecordId, Type};

use super::arithmetic::add;
use super::value::Value;
use super::{Fight, Run};

impl Fight<'_> {
    pub(super) fn tally(&mut self, unit: &Expr, field: usize, key: Option<&Expr>, amount: &Expr) -> Run<()> {
        let (unit, key) = (self.value(unit)?.row(), key.map_or(Ok(Value::None), |key| self.value(key))?);
        let more = self.value(amount)?.int();
        let total = &mut self.world.rows[RecordId::UNIT.0][unit][field];
        *total = Value::Int(add(total.int(), more, amount.span)?);
        if key != Value::None {
            let part = add(self.keyed_tally(field, unit, &key), more, amount.span)?;
            self.world.keyed_tallies.insert((field, unit, self.key_name(field, &key)), part);
        }
        Ok(())
    }

    pub(super) fn keyed_tally(&self, field: usize, unit: usize, key: &Value) -> i64 {
        self.world.keyed_tallies.get(&(field, unit, self.key_name(field, key))).copied().unwrap_or(0)
    }

    fn key_name(&self, field: usize, key: &Value) -> String {
        self.show(key, self.rules.record(RecordId::UNIT).fields[field].tally_key.as_ref().unwrap())
    }

    /// The totals, then the entries of summons, and then the parts. Each has a figure for every unit.
    pub(super) fn all_tallies(&self) -> Vec<i64> {
        let (world, fields, mut tallies) = (&self.world, &self.rules.record(RecordId::UNIT).fields, Vec::new());
        for field in (0..fields.len()).filter(|&field| matches!(fields[field].kind, FieldKind::Tally)) {
            tallies.extend(world.units().map(|unit| world.field(RecordId::UNIT, unit, field).int()));
        }
        if self.setup.starts().contains(&false) {
            tallies.extend(&world.entries);
        }
        for (field, declared) in fields.iter().enumerate() {
            let mut keys = match declared.tally_key {
                Some(Type::Enum(id)) => self.rules.variants(id).to_vec(),
                Some(Type::Record(id)) => {
                    let names = (0..world.rows[id.0].len()).map(|row| self.key_name(field, &Value::Row(row)));
                    Vec::from_iter(BTreeSet::from_iter(names))
                }
                _ => continue,
            };
            keys.resize(keys.len().max(1), String::new());
            for key in keys {
                tallies.extend(
                    world.units().map(|unit| world.keyed_tallies.get(&(field, unit, key.clone())).unwrap_or(&0)),
                );
            }
        }
        tallies
    }
}
