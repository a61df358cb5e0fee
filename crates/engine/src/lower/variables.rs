//! What changes in a fight: locals, globals and `var` fields.

use rustc_hash::FxHashSet;
use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::rules::{Arithmetic, Expr, Place, Room, Variable};
use warodds_lang::types::Type;

use super::Lowering;
use super::capacities::Holder;
use super::places::{Located, Slot};
use super::rows::Store;
use super::tallies::Tallies;
use super::traits::Copies;
use super::values::{Binding, Value, Words};
use crate::program::bounds::Bounds;
use crate::program::code::Statement;
use crate::program::draft::ArrayKind;
use crate::program::op::{Op, Operator, Reg};

#[derive(Default)]
pub struct State {
    pub globals: Vec<Binding>,
    /// By record and field. A table of plain values has arrays for each entry in turn. Apart, they fold apart.
    pub fields: Vec<Vec<Store>>,
    /// A tally has an entry in `fields` too only if a measure reads it.
    pub tallies: Tallies,
    /// By trait, unless it is not in play.
    pub traits: Vec<Option<Copies>>,
    /// The traits whose `where` is known never to hold.
    pub never_innate: FxHashSet<usize>,
}

/// Which way an assignment can move a value. A wound cannot make a unit active, nor healing make it inactive.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Trend {
    Rising,
    Falling,
    Either,
}

impl Lowering<'_> {
    /// The type and the number of a table's entries. Any other value is its one entry.
    pub(super) fn entries_of<'t>(&self, ty: &'t Type) -> (&'t Type, i64) {
        if let Type::Table(key, entry) = ty { (entry, self.rules.variants(*key).len() as i64) } else { (ty, 1) }
    }

    pub(super) fn holds_lists(&self, ty: &Type) -> bool {
        self.entries_of(ty).0.item().is_some()
    }

    pub(super) fn stored_bounds(&self, ty: &Type) -> Vec<Bounds> {
        let (entry, entries) = self.entries_of(ty);
        self.word_bounds(entry).repeat(entries as usize)
    }

    /// The words that a variable stores for `value`.
    pub(super) fn stored_words(&mut self, value: &Value, ty: &Type) -> Words {
        let Type::Table(key, entry) = ty else { return value.words().into() };
        let mut words = Words::new();
        for key in 0..self.rules.variants(*key).len() {
            let key = self.builder.constant(key as i64);
            words.extend_from_slice(self.table_entry(value.word(), key, entry).words());
        }
        words
    }

    pub(super) fn bind(&mut self, local: usize, binding: Binding) {
        self.call.locals.truncate(local);
        self.call.locals.push(binding);
    }

    /// A variable that starts as `value`. `initial` is its first value as the rules give it.
    pub(super) fn new_variable(&mut self, value: &Value, initial: &Expr, room: &Room) -> Result<Binding> {
        let ty = &initial.ty;
        if self.holds_lists(ty) {
            let longest = if let Value::List(list) = value { self.builder.bounds(list.len).high } else { 0 };
            let ((entry, entries), row) = (self.entries_of(ty), self.builder.constant(0));
            let store =
                self.new_store((entry, room), (Holder::Variable(initial.span), longest), ArrayKind::Scratch, entries);
            self.discard(&store);
            self.write_lists(&store, row, value, initial, false)?;
            return Ok(Binding::Stored(store));
        }
        let words = self.stored_words(value, ty).into_iter().zip(self.stored_bounds(ty));
        Ok(Binding::Registers(words.map(|(word, bounds)| self.builder.variable(bounds, word)).collect()))
    }

    /// The same for a local, whose value is then followed.
    pub(super) fn new_local(&mut self, value: &Value, initial: &Expr, room: &Room) -> Result<Binding> {
        let binding = self.new_variable(value, initial, room)?;
        if let (Binding::Registers(words), false) = (&binding, matches!(initial.ty, Type::Table(..))) {
            words.iter().zip(value.words()).for_each(|(&variable, &word)| self.hold(variable, word));
        }
        Ok(binding)
    }

    /// Gives a variable that [holds lists](Self::holds_lists) its first value. It is cleared first if it `was_used`.
    pub(super) fn write_lists(
        &mut self,
        store: &Store,
        row: Reg,
        value: &Value,
        initial: &Expr,
        was_used: bool,
    ) -> Result<()> {
        let (entry, entries) = self.entries_of(&initial.ty);
        let entries = self.builder.constant(entries);
        self.count_up(entries, &mut |this, key, _| {
            let row = this.row_of_entry(&initial.ty, row, key);
            let list =
                if let Value::List(_) = value { value.clone() } else { this.table_entry(value.word(), key, entry) };
            if was_used {
                this.clear_row(store, row, entry)?;
            }
            this.write_row(store, row, &list, entry, initial.span)
        })
    }

    /// A list that it gives is no copy.
    pub(super) fn read(&mut self, place: &Place, ty: &Type) -> Result<Value> {
        self.has_looked_around |= !matches!(place.variable, Variable::Local(_));
        let value = match self.locate(place)? {
            Located::Row(store, row) => return Ok(self.read_row(&store, row, ty)),
            Located::Slots(slots) => self.fetch(&slots),
        };
        // A call later in the same expression can change a global, but not a local.
        Ok(if let Variable::Global(_) = place.variable { self.snapshot(value) } else { value })
    }

    fn assign_list(&mut self, place: &Place, value: &Expr, span: Span) -> Result<()> {
        let new = self.expression(value)?;
        let (store, row) = self.locate_row(place)?;
        match place.variable {
            Variable::Local(_) | Variable::Global(_) if place.steps.is_empty() => self.discard(&store),
            _ => self.clear_row(&store, row, &value.ty)?,
        }
        self.write_row(&store, row, &new, &value.ty, span)
    }

    pub(super) fn assign(
        &mut self,
        place: &Place,
        operator: Option<Arithmetic>,
        value: &Expr,
        span: Span,
    ) -> Result<()> {
        if value.ty.item().is_some() {
            return self.assign_list(place, value, span);
        }
        let Located::Slots(located) = self.locate(place)? else { unreachable!("the checker saw no list") };
        let mut new = self.expression(value)?;
        let trend = match (operator, new.words()) {
            (Some(Arithmetic::Subtract), &[amount]) if self.builder.bounds(amount).low >= 0 => Trend::Falling,
            (Some(Arithmetic::Add), &[amount]) if self.builder.bounds(amount).low >= 0 => Trend::Rising,
            _ => Trend::Either,
        };
        if let Some(operator) = operator {
            let old = self.fetch(&located);
            new = self.arithmetic(operator, &old, &new, self.rules.type_at(place), span);
        }
        // The new words may be the old ones in another order.
        let new = if new.words().len() > 1 { self.snapshot(new) } else { new };
        for (chosen, slots) in self.candidates(&located) {
            let put = |this: &mut Self| {
                slots.iter().zip(new.words()).for_each(|(&slot, &word)| this.put(slot, word, trend));
                Ok(())
            };
            if self.builder.known(chosen) == Some(1) { put(self) } else { self.when(chosen, put) }?;
        }
        match (&place.variable, located.row()) {
            (&Variable::Field(_, record, field), Some(row)) => self.show_on_map(record, field, row),
            _ => Ok(()),
        }
    }

    fn put(&mut self, slot: Slot, value: Reg, trend: Trend) {
        let (health, out) = (self.builder.frame.health, self.builder.frame.out);
        match slot {
            Slot::Register(reg) => self.set_variable(reg, value),
            Slot::Cell(array, row) if array != health && array != out => self.builder.store(array, row, value),
            Slot::Cell(array, unit) if array == health && trend == Trend::Falling => {
                let (alive, zero) = (self.builder.is_positive(value), self.builder.constant(0));
                let [wounded, fallen] =
                    [value, zero].map(|value| Statement::Op(Op::Store { array, index: unit, value }));
                self.builder.branch(
                    alive,
                    vec![wounded],
                    vec![fallen, Statement::Op(Op::SetActive { unit, active: false })],
                );
            }
            Slot::Cell(array, unit) => {
                self.builder.store(array, unit, value);
                let [health, out] = [health, out]
                    .map(|standing| if standing == array { value } else { self.builder.load(standing, unit) });
                let active = self.is_active(health, out);
                // As a branch, so that the next query does not have to wait for the dice behind this value.
                let set = |active| vec![Statement::Op(Op::SetActive { unit, active })];
                self.builder.branch(active, set(true), if trend == Trend::Rising { Vec::new() } else { set(false) });
            }
        }
    }

    pub(super) fn is_active(&mut self, health: Reg, out: Reg) -> Reg {
        let (alive, present) = (self.builder.is_positive(health), self.builder.not(out));
        self.builder.binary(Operator::Min, alive, present)
    }
}
