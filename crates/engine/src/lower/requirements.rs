//! Holds a scenario's stats against what the records of its rules require.

use warodds_lang::diagnostic::{Diagnostic, Result, Span};
use warodds_lang::rules::Expr;
use warodds_lang::types::RecordId;

use super::Lowering;
use super::variations::unshareable;
use crate::program::bounds::Bounds;
use crate::program::op::Reg;

impl Lowering<'_> {
    pub(super) fn check_requirements(&mut self) -> Result<()> {
        for (id, record) in self.rules.records.iter().enumerate() {
            for (condition, message) in &record.requirements {
                self.check_rows(RecordId(id), condition, message)?;
            }
        }
        Ok(())
    }

    fn check_rows(&mut self, id: RecordId, condition: &Expr, message: &str) -> Result<()> {
        let rows = self.data.rows[id.0];
        let any_row = self.builder.register(Bounds::indexes(rows));
        if self.settles(condition, (id, any_row))? == Some(true) {
            return Ok(());
        }
        for row in 0..rows {
            if self.data.blank_rows.contains(&(id, row)) {
                continue;
            }
            let is_a_repeat = |owner| self.data.unit_kinds.binary_search_by_key(owner, |kind| kind.start).is_err();
            if self.data.owners[id.0].get(row).is_some_and(is_a_repeat) {
                continue;
            }
            let word = self.builder.constant(row as i64);
            match self.known_to_members(|this| this.settles(condition, (id, word)))? {
                Some(members) if !members.contains(&false) => {}
                Some(_) => return Err(self.blame_row(id, row, message, condition.span)),
                None if self.may_be_vacant(id) => return Err(unshareable()),
                None => return self.check_in_each_fight(id, condition, message),
            }
        }
        Ok(())
    }

    /// For a requirement that depends on a rolled stat.
    fn check_in_each_fight(&mut self, id: RecordId, condition: &Expr, message: &str) -> Result<()> {
        let rows = (0..self.data.rows[id.0]).filter(|&row| !self.data.blank_rows.contains(&(id, row)));
        let rows: Vec<i64> = rows.map(|row| row as i64).collect();
        let (count, rows) = (self.builder.constant(rows.len() as i64), self.builder.table(rows));
        self.count_up(count, &mut |this, place, _| {
            let row = this.builder.lookup(rows, place);
            let holds = this.first_value((id, row), condition)?.word();
            let broken = this.builder.not(holds);
            this.when(broken, |this| {
                this.print_text(message);
                this.fail(condition.span, "");
                Ok(())
            })
        })
    }

    fn settles(&mut self, condition: &Expr, row: (RecordId, Reg)) -> Result<Option<bool>> {
        self.fold(|this| {
            this.first_value(row, condition).map(|holds| this.builder.known(holds.word()).map(|holds| holds != 0))
        })
    }

    /// Blames the unit that holds the row, and otherwise `span`.
    pub(super) fn blame_row(&self, id: RecordId, row: usize, message: &str, span: Span) -> Diagnostic {
        let record = self.rules.record(id);
        let owner = self.data.owners[id.0].get(row);
        let owner = owner.and_then(|&owner| self.setup.sides.iter().flat_map(|side| &side.units).nth(owner));
        let name = record.name_field().filter(|_| id != RecordId::UNIT).map(|field| self.data.stats[id.0][field][0]);
        let name = name.map(|column| &self.data.texts[self.first_word(column, row) as usize]);
        let names = owner.map(|unit| &unit.id).into_iter().chain(name).map(|name| format!("`{name}`"));
        let subject = names.reduce(|unit, name| format!("{name} of {unit}")).unwrap_or_else(|| record.name.clone());
        owner.map_or(span, |unit| unit.span).error(format!("{subject}: {message}"))
    }
}
