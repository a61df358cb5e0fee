//! Makes the variables that last the whole fight, and gives them their first values.

use std::ops::Range;

use warodds_lang::diagnostic::Result;
use warodds_lang::rules::{Builtin, Expr, ExprKind, FieldKind, Lasting, unit_field};
use warodds_lang::types::{RecordId, Type};

use super::capacities::Holder;
use super::effort::too_much_data;
use super::rows::Store;
use super::values::{Binding, Value};
use super::{Lowering, layout};
use crate::program::bounds::Bounds;
use crate::program::draft::ArrayKind;
use crate::program::op::{Operator, Reg};

type KnownWords = Option<Vec<i64>>;

/// Whether this could give two units with the same stats different answers, when it is asked about each.
/// So could a variable that is not local.
pub(super) fn looks_around(kind: &ExprKind, ty: &Type) -> bool {
    let is_of_units = |ty: &Type| matches!(*ty.innermost(), Type::UNIT | Type::Group);
    match kind {
        ExprKind::Local(_) => false,
        ExprKind::Builtin(Builtin::CopyOf(_) | Builtin::CopiesOf(_) | Builtin::SideOf, _) => false,
        ExprKind::Builtin(_, arguments) if arguments.iter().any(|argument| is_of_units(&argument.ty)) => true,
        _ => is_of_units(ty),
    }
}

impl Lowering<'_> {
    pub(super) fn create_state(&mut self) -> Result<()> {
        let rules = self.rules;
        for (id, record) in rules.records.iter().enumerate() {
            let fields = (0..record.fields.len()).map(|field| self.create_field(RecordId(id), field));
            let fields = fields.collect::<Result<_>>()?;
            self.state.fields.push(fields);
        }
        self.create_tallies()?;
        // Only a message can read a global before it has its first value, and it then shows a blank.
        for global in &rules.globals {
            let blank = self.placeholder(&global.ty);
            let binding = self.new_variable(&blank, &global.initial, &global.room)?;
            self.state.globals.push(binding);
        }
        for &variable in &rules.first_values {
            self.call.locals.clear();
            match variable {
                Lasting::Global(id) => {
                    let initial = &rules.globals[id].initial;
                    let value = self.expression(initial)?;
                    self.state.globals[id] = self.new_variable(&value, initial, &rules.globals[id].room)?;
                }
                Lasting::Field(record, field) => {
                    let FieldKind::Var(initial) = &rules.record(record).fields[field].kind else { continue };
                    self.fill_field(&self.state.fields[record.0][field].clone(), record, initial)?;
                }
            }
        }
        Ok(())
    }

    /// Where the rules read a field from.
    fn create_field(&mut self, record: RecordId, index: usize) -> Result<Store> {
        let (field, rows) = (&self.rules.record(record).fields[index], self.data.rows[record.0]);
        let kind = self.kind_of_arrays(record);
        let arrays = match field.kind {
            FieldKind::Stat(_) | FieldKind::Tally => Vec::new(),
            FieldKind::Standing if index == unit_field::HEALTH => vec![self.builder.frame.health],
            FieldKind::Standing => vec![self.builder.frame.out],
            FieldKind::Var(ref initial) if self.holds_lists(&field.ty) => {
                let ((entry, entries), holder) = (self.entries_of(&field.ty), Holder::Variable(initial.span));
                return Ok(self.new_store((entry, &field.room), (holder, 0), ArrayKind::Rows, rows as i64 * entries));
            }
            FieldKind::Var(_) => {
                let words = self.stored_bounds(&field.ty).into_iter();
                words.map(|bounds| self.builder.blank_array(kind, rows, bounds)).collect()
            }
        };
        if self.builder.cells > layout::MOST_CELLS {
            return Err(too_much_data(self.rules));
        }
        Ok(Store::of_arrays(&arrays))
    }

    /// First values that are known go into the initial memory, and cost a fight nothing.
    fn fill_field(&mut self, store: &Store, record: RecordId, initial: &Expr) -> Result<()> {
        let (rows, arrays) = (self.data.rows[record.0], store.arrays());
        if rows == 0 {
            return Ok(());
        }
        let mut uniform =
            self.alike_rows(0..rows, &mut |this, any_row| this.known_first_words((record, any_row), initial))?;
        // Of a trait's copies only some are there at the start. All the rows of other records are.
        if self.trait_with_copies(record).is_none() {
            for (rows, words) in uniform.extract_if(.., |(_, words)| words.is_some()) {
                for (&array, &word) in arrays.iter().zip(words.iter().flatten()) {
                    self.builder.start_all_with(array, rows.clone(), word);
                }
            }
        }
        // The words of the last unit, and the end of those units that would get the same.
        let mut twins = (Vec::new(), 0);
        for (row, uniform) in uniform.iter().flat_map(|(rows, words)| rows.clone().map(move |row| (row, words))) {
            let word = self.builder.constant(row as i64);
            let starts = self.is_known_to_start(record, word)?;
            if starts == Some(false) {
                continue;
            }
            if let Some(words) = uniform.as_ref().filter(|_| starts.is_some()).or((row < twins.1).then_some(&twins.0)) {
                arrays.iter().zip(words).for_each(|(&array, &word)| self.builder.start_with(array, row, &[word]));
                continue;
            }
            self.has_looked_around = self.data.depends_on_order || matches!(initial.ty.innermost(), Type::Record(_));
            let members = self.known_to_members(|this| match this.is_known_to_start(record, word)? {
                Some(false) => Ok(Some(Vec::new())),
                Some(true) => this.known_first_words((record, word), initial),
                None => Ok(None),
            })?;
            let Some(members) = members else { return self.fill_in_each_fight(store, record, initial) };
            if let (RecordId::UNIT, false, [words]) = (record, self.has_looked_around, &members[..]) {
                let kinds = &self.data.unit_kinds;
                twins = (words.clone(), kinds[kinds.partition_point(|kind| kind.end <= row)].end);
            }
            let words = members.iter().map(Vec::len).max().unwrap_or(0);
            for (word, &array) in arrays.iter().enumerate().take(words) {
                let blank = self.builder.arrays[array.index()].initial[row];
                let values = Vec::from_iter(members.iter().map(|words| words.get(word).copied().unwrap_or(blank)));
                self.builder.start_with(array, row, &values);
            }
        }
        Ok(())
    }

    /// Cuts `rows` into stretches, each with the words that `work` is known to give for any row of it, if there are such.
    /// The rows of a crowd lie together, so that it takes a few tries and not one for each row.
    pub(super) fn alike_rows(
        &mut self,
        rows: Range<usize>,
        work: &mut impl FnMut(&mut Self, Reg) -> Result<KnownWords>,
    ) -> Result<Vec<(Range<usize>, KnownWords)>> {
        const FEWEST_HALVED: usize = 32;
        let any_row = self.builder.register(Bounds::new(rows.start as i64, rows.end as i64 - 1));
        let words = work(self, any_row)?;
        if words.is_some() || rows.len() < FEWEST_HALVED {
            return Ok(vec![(rows, words)]);
        }
        let middle = rows.start.midpoint(rows.end);
        Ok([self.alike_rows(rows.start..middle, work)?, self.alike_rows(middle..rows.end, work)?].concat())
    }

    fn is_known_to_start(&mut self, record: RecordId, row: Reg) -> Result<Option<bool>> {
        self.fold(|this| {
            let starts = this.row_starts(record, row);
            Ok(this.builder.known(starts).map(|starts| starts != 0))
        })
    }

    fn fill_in_each_fight(&mut self, store: &Store, record: RecordId, initial: &Expr) -> Result<()> {
        let (rows, since) = (self.builder.constant(self.data.rows[record.0] as i64), self.builder.block.len());
        self.count_up(rows, &mut |this, row, _| {
            let mut is_there = this.row_starts(record, row);
            if let Some(unit) = this.unit_of_row(record, row) {
                let has_entered = this.has_entered(unit);
                is_there = this.builder.binary(Operator::Min, is_there, has_entered);
            }
            this.when(is_there, |this| this.start_field(store, (record, row), initial, false))
        })?;
        self.refuse_work_for_others(record, initial, since)
    }

    pub(super) fn start_field(
        &mut self,
        store: &Store,
        (record, row): (RecordId, Reg),
        initial: &Expr,
        was_used: bool,
    ) -> Result<()> {
        let value = self.first_value((record, row), initial)?;
        self.write_field(store, row, &value, initial, was_used)
    }

    pub(super) fn write_field(
        &mut self,
        store: &Store,
        row: Reg,
        value: &Value,
        initial: &Expr,
        was_used: bool,
    ) -> Result<()> {
        if self.holds_lists(&initial.ty) {
            return self.write_lists(store, row, value, initial, was_used);
        }
        let words = self.stored_words(value, &initial.ty);
        self.store_row(&store.arrays(), row, &words);
        Ok(())
    }

    /// Works out a formula in which local 0 is a row.
    pub(super) fn first_value(&mut self, (record, row): (RecordId, Reg), initial: &Expr) -> Result<Value> {
        let owner = self.of_row(row, &Type::Record(record));
        self.bind(0, Binding::Fixed(owner));
        self.expression(initial)
    }

    fn known_first_words(&mut self, row: (RecordId, Reg), initial: &Expr) -> Result<Option<Vec<i64>>> {
        self.fold(|this| {
            let value = this.first_value(row, initial)?;
            if this.holds_lists(&initial.ty) {
                // An empty list or bag is as its rows start.
                let len = if let Value::List(_) = value { Some(this.len(&value, &initial.ty)?) } else { None };
                return Ok(len.filter(|&len| this.builder.known(len) == Some(0)).map(|_| Vec::new()));
            }
            let words = this.stored_words(&value, &initial.ty);
            Ok(this.known_words(&Value::Words(words)))
        })
    }
}
