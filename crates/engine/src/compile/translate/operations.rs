//! Each operation, and those that touch memory or the engine's counts.

use super::calls::Uses;
use super::{Translator, engine_cell, status};
use crate::compile::backend::{Address, Backend, Binary, Helper, Overflowing, Region};
use crate::program::cell;
use crate::program::op::{ArrayId, Op, Reg};

impl<B: Backend> Translator<'_, '_, B> {
    pub(super) fn operation(&mut self, op: Op) {
        let (to, value) = match op {
            Op::Copy { to, from } => (to, self.get(from)),
            Op::Binary { to, left, .. } if self.translation.safety.guards.count_for(to).is_some() => {
                (to, self.get(left))
            }
            Op::Binary { to, left, right, .. } if self.translation.safety.guards.is_test(to) => {
                let [counter, count] = [left, right].map(|reg| self.get(reg));
                (to, self.binary(Binary::LessUnsigned, counter, count))
            }
            Op::Binary { to, operator, left, right, site } => match self.of_next_member(operator, left, right) {
                Some(value) => (to, value),
                None => (to, self.arithmetic(operator, left, right, site)),
            },
            Op::Select { to, condition, yes, no } => {
                let [condition, yes, no] = [condition, yes, no].map(|reg| self.get(reg));
                (to, self.backend.select(condition, yes, no))
            }
            Op::Lookup { to, table, index } => {
                let index = self.get(index);
                (to, self.datum(self.program.tables[table.index()].start, index))
            }
            Op::Load { to, array, index } => {
                let address = self.element(array, index);
                (to, self.backend.load(address))
            }
            Op::Query { to, ask, group, argument } => match self.active {
                Some(active) => (to, self.query(to, ask, [group, argument], active)),
                None => {
                    let [group, argument] = [group, argument].map(|reg| self.get(reg));
                    (to, self.call_out(op, group, argument))
                }
            },
            Op::Lead(lead) => match self.active {
                Some(active) => (lead.to, self.leader(lead, active)),
                None => {
                    let group = self.get(lead.group);
                    (lead.to, self.call_out(op, group, group))
                }
            },
            Op::Map(call) => {
                let unused = self.constant(0);
                (call.to, self.call_out(op, unused, unused))
            }
            Op::Draw { to, draw } => (to, self.draw(draw)),
            Op::NextRound { to, limit } => (to, self.next_round(limit)),
            _ => return self.effect(op),
        };
        let value = self.held_to_bounds(op, value);
        self.set(to, value);
    }

    /// An operation with no result.
    fn effect(&mut self, op: Op) {
        match op {
            Op::Store { array, index, value } => {
                let (address, value) = (self.element(array, index), self.get(value));
                let value = self.held_to_bounds(op, value);
                self.backend.store(address, value);
                if self.program.leaders.depend_on(array) {
                    self.forget_leaders(index);
                }
            }
            Op::Tally { array, unit, amount, site } => {
                let (address, amount) = (self.element(array, unit), self.get(amount));
                let old = self.backend.load(address);
                let new = if self.translation.steep_tallies.contains(&array) {
                    let [new, overflowed] = self.backend.overflowing(Overflowing::Add, old, amount);
                    self.backend.exit_if(overflowed, site.0.into());
                    new
                } else {
                    self.binary(Binary::Add, old, amount)
                };
                let new = self.held_to_bounds(op, new);
                self.backend.store(address, new);
            }
            Op::SetActive { unit, active } => {
                // A unit falls once, but is wounded many times.
                if !active {
                    self.backend.mark_cold();
                }
                self.set_active(unit, active);
                if self.program.leaders.are_kept() {
                    self.forget_leaders(unit);
                }
            }
            Op::Sort(sort) => {
                let (len, stream) = (self.get(sort.len), self.count(self.stream));
                let stream = self.call_out(op, len, stream);
                self.set_count(self.stream, stream);
            }
            Op::Choose(choice) => {
                self.save_counts(Uses::ALL);
                let status = self.constant(status::PAUSED - i64::from(choice.to.0));
                self.backend.exit(status);
            }
            Op::Step { parts } => self.step(parts.into()),
            Op::Fail { site } => {
                self.backend.mark_cold();
                let status = self.constant(site.0.into());
                self.backend.exit(status);
            }
            // Compiled code prints nothing, and needs no word of what has stopped mattering.
            _ => {}
        }
    }

    fn step(&mut self, parts: i64) {
        let fuel = self.count(self.fuel);
        let fuel = self.binary_with(Binary::Add, fuel, -parts);
        self.set_count(self.fuel, fuel);
        let spent = self.binary_with(Binary::Less, fuel, 0);
        if !self.translation.refills {
            return self.backend.exit_if(spent, status::CUT_OFF);
        }
        self.backend.open(false);
        self.backend.leave_if(spent, false, 0);
        self.backend.mark_cold();
        let fuel = self.backend.call_helper(Helper::Refill, fuel, fuel);
        self.set_count(self.fuel, fuel);
        let spent = self.binary_with(Binary::Less, fuel, 0);
        self.backend.exit_if(spent, status::CUT_OFF);
        self.backend.close();
    }

    /// What `op` writes, clamped to the bounds that are relied on but do not follow from its inputs.
    fn held_to_bounds(&mut self, op: Op, mut value: B::Value) -> B::Value {
        let [low, high] = self.translation.safety.unproved(self.program, op);
        if let Some(low) = low {
            value = self.binary_with(Binary::Max, value, low);
        }
        if let Some(high) = high {
            value = self.binary_with(Binary::Min, value, high);
        }
        value
    }

    fn element(&mut self, array: ArrayId, index: Reg) -> Address<B::Value> {
        let (region, start) = (Region::Array(array), self.program.cells(array).start);
        match self.bounds(index).single() {
            Some(index) => Address { region, start: start + index as usize, index: None },
            None => Address { region, start, index: Some(self.get(index)) },
        }
    }

    /// Gives whether the limit has been reached.
    fn next_round(&mut self, limit: i64) -> B::Value {
        let (rounds, most) = (self.backend.load(engine_cell(cell::ROUNDS)), self.constant(limit));
        let reached = if limit == i64::MAX { self.constant(0) } else { self.binary(Binary::AtMost, most, rounds) };
        let next = self.binary_with(Binary::Add, rounds, 1);
        let next = self.binary(Binary::Subtract, next, reached);
        self.backend.store(engine_cell(cell::ROUNDS), next);
        reached
    }
}
