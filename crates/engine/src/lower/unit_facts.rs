//! Turns a function of one unit into a table, where it follows from that unit's stats alone.
//!
//! Take `fn is_caster(u: unit) = any(a in u.spells where a.level <= count(u.slots))`. For an unknown unit that is a loop,
//! whose result could be anything. For each unit by itself it folds. If it is false for all, so is every call of it.

use warodds_lang::diagnostic::Result;
use warodds_lang::types::Type;

use super::Lowering;
use super::values::Value;
use crate::program::op::TableId;

/// The function is tried on each unit, so a crowd gets no tables.
const MOST_UNITS: usize = 64;

impl Lowering<'_> {
    /// The result of a call, if it can be looked up.
    pub(super) fn unit_fact(&mut self, function: usize, arguments: &[Value]) -> Result<Option<Value>> {
        let declared = &self.rules.functions[function];
        let is_fit = matches!(declared.parameters[..], [(_, Type::UNIT)])
            && matches!(declared.returns, Type::Bool | Type::Int)
            && !declared.may_change()
            && !declared.raises;
        if !is_fit || !self.calls.may_share || self.marks.is_some() || self.builder.frame.roster.units() > MOST_UNITS {
            return Ok(None);
        }
        if !self.calls.unit_facts.contains_key(&function) {
            let table = self.table_of_units(function)?;
            self.calls.unit_facts.insert(function, table);
        }
        Ok(self.calls.unit_facts[&function].map(|table| self.builder.lookup(table, arguments[0].word()).into()))
    }

    fn table_of_units(&mut self, function: usize) -> Result<Option<TableId>> {
        let mut facts = Vec::new();
        for unit in 0..self.builder.frame.roster.units() {
            let unit = self.builder.constant(unit as i64);
            let fact = self.fold(|this| {
                let result = this.inline(function, vec![unit.into()], None)?;
                Ok(this.builder.known(result.word()))
            });
            let Some(fact) = fact? else { return Ok(None) };
            facts.push(fact);
        }
        Ok(Some(self.builder.table(facts)))
    }
}
