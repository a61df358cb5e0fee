//! Names the options of each decision, for the reports of best play.

use std::sync::Arc;

use warodds_lang::types::{RecordId, Type};

use super::Lowering;
use super::rows::Column;
use crate::program::phrases::Phrase;

impl Lowering<'_> {
    pub(super) fn name_options(&mut self) {
        for decision in self.rules.decisions.iter().filter(|_| !self.setup.best.is_empty()) {
            let phrase = match decision.ty {
                Type::Record(id) if self.rules.is_nameless(&decision.ty) => Phrase::Name(self.descriptions(id)),
                _ => self.phrase_for(&decision.ty),
            };
            self.builder.frame.option_names.push(phrase);
        }
    }

    /// Each row of a record, told from the others by its plain stats, as in `Move(power = 3)`.
    fn descriptions(&mut self, id: RecordId) -> Arc<[Arc<str>]> {
        let (record, mut rows) = (self.rules.record(id), vec![Vec::new(); self.data.rows[id.0].max(1)]);
        for (index, field) in record.fields.iter().enumerate() {
            let is_plain =
                field.ty.is_numeric() || matches!(field.ty, Type::Bool | Type::Text | Type::Dice | Type::Enum(_));
            let is_given =
                !field.is_made && !self.rules.formulas.iter().any(|formula| (formula.0, formula.1) == (id, index));
            let tables = self.data.stats[id.0][index].iter().map(|column| match column {
                Column::Table(table) => Some(self.builder.tables[table.index()].values.to_vec()),
                Column::Array(_) => None,
            });
            let Some(tables) = tables.collect::<Option<Vec<_>>>().filter(|_| is_plain && is_given) else { continue };
            if tables.iter().all(|values| values.iter().all(|&value| value == values[0])) {
                continue;
            }
            let phrase = self.phrase_for(&field.ty);
            for (row, stats) in rows.iter_mut().enumerate() {
                let mut stat = format!("{} = ", field.name);
                phrase.write([0, 1].map(|word| tables.get(word).map_or(0, |values| values[row])), &mut stat);
                stats.push(stat);
            }
        }
        rows.iter().map(|stats| format!("{}({})", record.name, stats.join(", ")).into()).collect()
    }
}
