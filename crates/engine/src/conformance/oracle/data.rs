//! Turns a scenario's data into values and rows.

use warodds_lang::datum::{Adjustment, Datum};
use warodds_lang::diagnostic::Span;
use warodds_lang::number::to_float;
use warodds_lang::rules::{Arithmetic, FieldKind, trait_field};
use warodds_lang::types::{RecordId, Type};

use super::arithmetic::calculate;
use super::value::Value;
use super::{Fight, Run, reals};

impl Fight<'_> {
    pub(super) fn add_row(&mut self, record: RecordId, stats: &[Datum]) -> Run<usize> {
        let (mut row, number) = (Vec::new(), self.world.rows[record.0].len());
        self.world.rows[record.0].push(Vec::new());
        self.world.inside.push(record);
        for (index, field) in self.rules.record(record).fields.iter().enumerate() {
            if let Some(&Datum::Derived(adjustment)) = stats.get(index) {
                self.world.derived.insert((record, number, index), adjustment);
            }
            row.push(match field.kind {
                FieldKind::Stat(_) => self.bring_in(&stats[index], &field.ty)?,
                FieldKind::Tally => Value::Int(0),
                FieldKind::Var(_) | FieldKind::Standing => Value::Unset,
            });
        }
        if Some(record) == self.rules.any_trait {
            let own = self.add_row(self.rules.traits[row[trait_field::NUMBER].int() as usize].stats, stats)?;
            self.world.stats_of_traits.insert(number, own);
        }
        self.world.inside.pop();
        self.world.rows[record.0][number] = row;
        Ok(number)
    }

    fn known_row(&self, record: RecordId, datum: &Datum) -> Option<usize> {
        self.world
            .known
            .get(&(record, datum.clone()))
            .copied()
            .filter(|_| !self.is_unique(datum, &Type::Record(record), None))
    }

    /// Whether it holds a `var` or a rolled stat, and so is not the same as another that is written alike.
    fn is_unique(&self, datum: &Datum, ty: &Type, inside: Option<RecordId>) -> bool {
        match (datum, ty.present()) {
            (Datum::Dice(_), ty) => *ty != Type::Dice,
            (Datum::Named(name), &Type::Record(id)) => {
                inside != Some(id) && self.is_unique(&self.setup.catalog.records[&(id, name.clone())], ty, inside)
            }
            (Datum::Parts(stats), &Type::Record(id)) => {
                let record = self.rules.record(self.rules.record_of(id, datum));
                record.has_variables()
                    || stats.iter().zip(&record.fields).any(|(stat, field)| self.is_unique(stat, &field.ty, Some(id)))
            }
            (_, Type::Bag(item)) => datum.copies().any(|(part, _)| self.is_unique(part, item, inside)),
            (_, Type::List(item) | Type::Table(_, item)) => {
                datum.parts().iter().any(|part| self.is_unique(part, item, inside))
            }
            _ => false,
        }
    }

    /// Rolls the ints that are given as dice, and gives each record its row.
    pub(super) fn bring_in(&mut self, datum: &Datum, ty: &Type) -> Run<Value> {
        self.step()?;
        Ok(match (datum, ty.present()) {
            (Datum::None, _) => Value::None,
            (Datum::Blank | Datum::Derived(_), _) => Value::Unset,
            (Datum::Named(name), &Type::Record(record)) => {
                let key = (record, name.clone());
                let datum = &self.setup.catalog.records[&key];
                let next = self.known_row(record, datum).unwrap_or(self.world.rows[record.0].len());
                let is_new = !self.world.first_rows.contains_key(&key);
                let first = *self.world.first_rows.entry(key).or_insert(next);
                if self.world.inside.contains(&record) && !is_new {
                    Value::Row(first)
                } else {
                    self.bring_in(datum, ty)?
                }
            }
            (Datum::Named(name), _) => Value::Template(name.clone()),
            (Datum::Int(value), _) => Value::Int(*value),
            (Datum::Real(value), _) => reals::real(value.get(), Span::default())?,
            (Datum::Number(value), _) => Value::Number(*value),
            (Datum::Bool(value), _) => Value::Bool(*value),
            (Datum::Text(cell), Type::Record(_)) => Value::Row(self.world.drawing.find(cell).unwrap()),
            (Datum::Text(text), _) => Value::Text(text.clone()),
            (Datum::Variant(variant), _) => Value::Variant(*variant),
            (Datum::Dice(dice), Type::Dice) => Value::Dice(dice.clone()),
            (Datum::Dice(dice), _) => Value::Int(self.chance.roll(dice, Span::default())?),
            (Datum::Parts(stats), &Type::Record(record)) => {
                let row = self.known_row(record, datum).map_or_else(|| self.add_row(record, stats), Ok)?;
                self.world.known.insert((record, datum.clone()), row);
                Value::Row(row)
            }
            (Datum::Parts(_), Type::Bag(item)) => {
                let mut items = Vec::new();
                for (datum, copies) in datum.copies() {
                    items.extend(vec![self.bring_in(datum, item)?; copies as usize]);
                }
                self.bag(items, ty)
            }
            (Datum::Parts(parts), Type::List(item) | Type::Table(_, item)) => {
                Value::Items(parts.iter().map(|part| self.bring_in(part, item)).collect::<Run<_>>()?)
            }
            (Datum::Parts(_), other) => panic!("{other:?} has no parts"),
        })
    }

    pub(super) fn work_out_defaults(&mut self) -> Run<()> {
        for &(record, field, ref formula) in &self.rules.formulas {
            for row in 0..self.world.rows[record.0].len() {
                let Some(&Adjustment { times, plus }) = self.world.derived.get(&(record, row, field)) else { continue };
                self.bind(0, Value::Row(row));
                self.world.rows[record.0][row][field] = match self.value(formula)? {
                    Value::Int(value) => Value::Int((times * value + plus).round().to_integer()),
                    Value::Number(value) => Value::Number(times * value + plus),
                    Value::Real(value) => reals::real(value.0 * to_float(times) + to_float(plus), formula.span)?,
                    dice @ Value::Dice(_) => {
                        calculate(Arithmetic::Add, &dice, &Value::Int(plus.to_integer()), formula.span)?
                    }
                    other => other,
                };
            }
        }
        Ok(())
    }
}
