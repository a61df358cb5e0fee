//! Fills in the stats that a scenario leaves to a formula. Unless they rest on a roll, they become constant data.

use rustc_hash::FxHashMap;
use warodds_lang::datum::Adjustment;
use warodds_lang::diagnostic::Result;
use warodds_lang::rules::{Arithmetic, Expr, unit_field};
use warodds_lang::types::{RecordId, Type};

use super::Lowering;
use super::layout::Derivation;
use super::rows::{Column, Columns, Store};
use super::values::Value;
use super::variations::unshareable;
use crate::program::bounds::Bounds;
use crate::program::draft::ArrayKind;
use crate::program::family::{Entries, Varying};
use crate::program::op::{Operator, Reg};

/// One stat of every row of a record.
struct Derived<'d> {
    record: RecordId,
    formula: &'d Expr,
    /// What the scenario gives, and the rows that it leaves out.
    given: Columns,
    rows: FxHashMap<usize, Derivation>,
}

impl Derived<'_> {
    fn derivation(&self, row: usize) -> &[Option<Adjustment>] {
        self.rows.get(&row).map_or(&[None], |derivation| derivation)
    }
}

impl Lowering<'_> {
    pub(super) fn work_out_defaults(&mut self) -> Result<()> {
        for &(record, field, ref formula) in &self.rules.formulas {
            let Some(rows) = self.data.derived.remove(&(record, field)) else { continue };
            let derived = Derived { record, formula, given: self.data.stats[record.0][field].clone(), rows };
            let columns = match self.known_columns(&derived)? {
                Some(columns) => columns,
                None => self.columns_for_each_fight(&derived)?,
            };
            if (record, field) == (RecordId::UNIT, unit_field::START_HEALTH) {
                self.set_first_health(columns[0])?;
            }
            self.data.stats[record.0][field] = columns;
        }
        Ok(())
    }

    fn known_columns(&mut self, derived: &Derived) -> Result<Option<Columns>> {
        let mut columns = vec![Entries::default(); derived.given.len()];
        let rows = 0..self.data.rows[derived.record.0];
        for (rows, alike) in self.alike_rows(rows, &mut |this, any_row| this.known_for_any(derived, any_row))? {
            if let Some(words) = alike {
                for (column, word) in columns.iter_mut().zip(words) {
                    column.values.resize(rows.end, word);
                }
                continue;
            }
            for row in rows {
                let Some(members) = self.known_row(derived, row)? else { return Ok(None) };
                for (word, column) in columns.iter_mut().enumerate() {
                    column.push(&Vec::from_iter(members.iter().map(|words| words[word])));
                }
            }
        }
        Ok(Some(columns.into_iter().map(|column| Column::Table(self.builder.table_of(column))).collect()))
    }

    /// The words of every row that `any_row` can be, if those are derived in one way and come to the same.
    fn known_for_any(&mut self, derived: &Derived, any_row: Reg) -> Result<Option<Vec<i64>>> {
        let Bounds { low, high } = self.builder.bounds(any_row);
        let first = derived.derivation(low as usize);
        match first {
            [adjustment] if (low..=high).all(|row| derived.derivation(row as usize) == first) => {
                self.known_by(derived, adjustment, any_row)
            }
            _ => Ok(None),
        }
    }

    fn known_by(&mut self, derived: &Derived, adjustment: &Option<Adjustment>, row: Reg) -> Result<Option<Vec<i64>>> {
        self.fold(|this| {
            let value = match adjustment {
                Some(adjustment) => {
                    let parts = words_of(adjustment).map(|part| this.builder.constant(part));
                    this.derive(derived, row, parts)?
                }
                None => this.read_data(&derived.given, row, &derived.formula.ty),
            };
            Ok(this.known_words(&value))
        })
    }

    /// Its words for all the members of a family, or for each.
    fn known_row(&mut self, derived: &Derived, row: usize) -> Result<Option<Vec<Vec<i64>>>> {
        let derivation = derived.derivation(row);
        // As an entry that varies, it tells apart the members that derive the stat in different ways.
        let ways = derivation.iter().map(|own| derivation.iter().take_while(|other| *other != own).count() as i64);
        let ways = Varying::new(0, &Vec::from_iter(ways));
        self.known_to_members(|this| {
            let way = if ways.is_some() { this.builder.own_entry(ways.as_slice(), 0) } else { Some(0) };
            let Some(way) = way else { return Ok(None) };
            let row = this.builder.constant(row as i64);
            this.known_by(derived, &derivation[way as usize], row)
        })
    }

    fn columns_for_each_fight(&mut self, derived: &Derived) -> Result<Columns> {
        let (ty, rows) = (&derived.formula.ty, self.data.rows[derived.record.0]);
        if derived.rows.values().any(|derivation| derivation.len() > 1) || self.may_be_vacant(derived.record) {
            return Err(unshareable());
        }
        let since = self.builder.block.len();
        let words = self.word_bounds(ty).into_iter();
        let arrays: Vec<_> = words.map(|bounds| self.builder.blank_array(ArrayKind::Rows, rows, bounds)).collect();
        let is_derived = self.builder.table((0..rows).map(|row| derived.rows.contains_key(&row).into()).collect());
        let adjustments = [0, 1, 2, 3].map(|part| {
            let adjustment = |row| derived.rows.get(&row).and_then(|derivation| derivation[0]);
            self.builder
                .table((0..rows).map(|row| words_of(&adjustment(row).unwrap_or(Adjustment::NONE))[part]).collect())
        });
        let rows = self.builder.constant(rows as i64);
        self.count_up(rows, &mut |this, row, _| {
            let (is_derived, parts) =
                (this.builder.lookup(is_derived, row), adjustments.map(|table| this.builder.lookup(table, row)));
            let given = |this: &mut Self| Ok(this.read_data(&derived.given, row, ty));
            let value = this.either(is_derived, ty, |this| this.derive(derived, row, parts), given)?;
            this.store_row(&arrays, row, value.words());
            Ok(())
        })?;
        self.refuse_work_for_others(derived.record, derived.formula, since)?;
        Ok(arrays.into_iter().map(Column::Array).collect())
    }

    /// `adjustment` is a fraction to multiply by, and one to add. Dice take only a whole number to add.
    fn derive(&mut self, derived: &Derived, row: Reg, adjustment: [Reg; 4]) -> Result<Value> {
        let (value, Expr { ty, span, .. }) =
            (self.first_value((derived.record, row), derived.formula)?, derived.formula);
        if adjustment.map(|part| self.builder.known(part)) == words_of(&Adjustment::NONE).map(Some) {
            return Ok(value);
        }
        if *ty == Type::Dice {
            return Ok(self.arithmetic(Arithmetic::Add, &value, &adjustment[2].into(), ty, *span));
        }
        if *ty == Type::Real {
            let [times, plus] = [&adjustment[..2], &adjustment[2..]].map(|fraction| self.real_of(fraction));
            let product = self.real_arithmetic(Arithmetic::Multiply, value.word(), times, *span);
            return Ok(self.real_arithmetic(Arithmetic::Add, product, plus, *span).into());
        }
        let mut number = if *ty == Type::Int { Value::of([value.word(), self.builder.constant(1)]) } else { value };
        for (operator, fraction) in [Arithmetic::Multiply, Arithmetic::Add].into_iter().zip(adjustment.chunks(2)) {
            number = self.arithmetic(operator, &number, &Value::Words(fraction.into()), &Type::Number, *span);
        }
        Ok(if *ty == Type::Int { self.nearest(number.pair(), *span).into() } else { number })
    }

    /// A health below 1 is refused later, by a requirement.
    fn set_first_health(&mut self, start: Column) -> Result<()> {
        let (health, starts) = (self.builder.frame.health, self.setup.starts());
        if let Column::Table(table) = start {
            for unit in (0..starts.len()).filter(|&unit| starts[unit]) {
                let table = &self.builder.tables[table.index()];
                let members =
                    Varying::at(&table.varying, unit).map_or(&table.values[unit..=unit], |entry| &entry.values);
                let members = Vec::from_iter(members.iter().map(|&health| health.max(1)));
                self.builder.start_with(health, unit, &members);
            }
            return Ok(());
        }
        let (units, start) = (self.builder.constant(starts.len() as i64), Store::Words([start].into_iter().collect()));
        self.count_up(units, &mut |this, unit, _| {
            let (has_entered, start) = (this.has_entered(unit), this.read_row(&start, unit, &Type::Int).word());
            let start = this.builder.binary_with(Operator::Max, start, 1);
            this.when(has_entered, |this| {
                this.builder.store(health, unit, start);
                Ok(())
            })
        })
    }
}

fn words_of(Adjustment { times, plus }: &Adjustment) -> [i64; 4] {
    [*times.numer(), *times.denom(), *plus.numer(), *plus.denom()]
}
