//! Queries as bit tricks on the word of active units. With more than 64 units they are called out.

use rustc_hash::FxHashMap;

use super::calls::Count;
use super::{Translator, engine_cell};
use crate::compile::backend::{Address, Backend, Binary, Region, Unary};
use crate::program::op::{Ask, Lead, Op, Operator, Reg};
use crate::program::{cell, code};

/// Up to this place, the nth member is found without a loop.
const MOST_UNROLLED: i64 = 7;

impl<B: Backend> Translator<'_, '_, B> {
    pub(super) fn set_active(&mut self, unit: Reg, active: bool) {
        let (unit, one) = (self.get(unit), self.constant(1));
        let (bit, change) =
            (self.binary(Binary::ShiftLeft, one, unit), if active { Binary::Or } else { Binary::AndNot });
        if let Some(count) = self.active {
            let word = self.count(count);
            let word = self.binary(change, word, bit);
            return self.set_count(count, word);
        }
        let index = Some(self.binary_with(Binary::ShiftRight, unit, 6));
        let address = Address { region: Region::Engine, start: cell::ACTIVE, index };
        let word = self.backend.load(address);
        let word = self.binary(change, word, bit);
        self.backend.store(address, word);
    }

    fn members(&mut self, group: Reg, active: Count<B::Variable>) -> B::Value {
        let (program, bounds) = (self.program, self.bounds(group));
        let (number, active) = (self.get(group), self.count(active));
        let mut mask = match bounds.single() {
            Some(group) => self.constant(program.data[program.groups_start + group as usize]),
            None => self.datum(program.groups_start, number),
        };
        let (present, rosters) = (self.binary(Binary::And, mask, active), program.frame.roster.rosters());
        if !rosters.overlaps(bounds) {
            return present;
        }
        if program.frame.roster.vacancies.is_some() {
            let filled = self.backend.load(engine_cell(cell::ACTIVE + 1));
            mask = self.binary(Binary::And, mask, filled);
        }
        if rosters.covers(bounds) {
            return mask;
        }
        let place = self.binary_with(Binary::Subtract, number, rosters.low);
        let is_roster = self.binary_with(Binary::LessUnsigned, place, rosters.high - rosters.low + 1);
        self.backend.select(is_roster, mask, present)
    }

    pub(super) fn query(
        &mut self,
        to: Reg,
        ask: Ask,
        [group, argument]: [Reg; 2],
        active: Count<B::Variable>,
    ) -> B::Value {
        let (given, members) = (self.get(argument), self.members(group, active));
        match ask {
            Ask::Count => self.backend.unary(Unary::CountOnes, members),
            Ask::Any => self.binary_with(Binary::Unequal, members, 0),
            Ask::Has => {
                let shifted = self.binary(Binary::ShiftRight, members, given);
                self.binary_with(Binary::And, shifted, 1)
            }
            Ask::First(otherwise) => self.lowest(members, otherwise),
            Ask::Last(otherwise) => {
                let guarded = self.binary_with(Binary::Or, members, 1 << otherwise);
                let zeros = self.backend.unary(Unary::LeadingZeros, guarded);
                self.binary_with(Binary::Xor, zeros, 63)
            }
            Ask::After => {
                let later = self.after(members, argument);
                if let Some(&left) = self.members_left.get(&to) {
                    self.backend.set(left, later);
                }
                let (first, none) = (self.backend.unary(Unary::TrailingZeros, later), self.constant(-1));
                self.backend.select(later, first, none)
            }
            Ask::Next(otherwise) => {
                let later = self.after(members, argument);
                let from = self.backend.select(later, later, members);
                self.lowest(from, otherwise)
            }
            Ask::Nth(otherwise) => {
                let rest = self.without_first(members, given, self.bounds(argument).high);
                self.lowest(rest, otherwise)
            }
        }
    }

    /// Notes the registers with which this function walks through a group.
    pub(super) fn find_walks(&mut self, function: usize) {
        let mut is_walk = FxHashMap::<Reg, bool>::default();
        code::for_each_op(&self.program.functions[function], &mut |op| {
            if let Some(to) = op.output() {
                // The bits would pass by a clamp.
                *is_walk.entry(to).or_insert(true) &= matches!(op, Op::Query { ask: Ask::After, .. })
                    && self.translation.safety.unproved(self.program, op) == [None; 2];
            }
        });
        let mut walks = Vec::from_iter(is_walk.into_iter().filter_map(|(reg, is_walk)| is_walk.then_some(reg)));
        walks.retain(|reg| self.active.is_some() && self.registers.contains_key(reg));
        walks.sort_unstable();
        self.members_left.extend(walks.into_iter().map(|reg| (reg, self.backend.variable())));
    }

    /// Each step of a walk asks whether the next member is -1, and then raises it to a unit. Both follow sooner from the bits.
    pub(super) fn of_next_member(&mut self, operator: Operator, member: Reg, other: Reg) -> Option<B::Value> {
        let (&left, other) = self.members_left.get(&member).zip(self.bounds(other).single())?;
        let left = self.backend.get(left);
        match (operator, other) {
            (Operator::Less, 0) => Some(self.binary_with(Binary::Equal, left, 0)),
            (Operator::Max, 0..) => {
                // With none left, there are 64 zeros, and that makes unit 0.
                let zeros = self.backend.unary(Unary::TrailingZeros, left);
                let unit = self.binary_with(Binary::And, zeros, 63);
                Some(if other == 0 { unit } else { self.binary_with(Binary::Max, unit, other) })
            }
            _ => None,
        }
    }

    pub(super) fn leader(&mut self, lead: Lead, active: Count<B::Variable>) -> B::Value {
        let [rest, leader, best] = [(); 3].map(|()| self.backend.variable());
        let (members, region) = (self.members(lead.group, active), Region::Array(lead.array));
        let (start, first) = (self.program.cells(lead.array).start, self.lowest(members, lead.otherwise));
        let (entry, others) =
            (self.backend.load(Address { region, start, index: Some(first) }), self.without_lowest(members));
        for (variable, value) in [(rest, others), (leader, first), (best, entry)] {
            self.backend.set(variable, value);
        }
        self.backend.open(true);
        let members = self.backend.get(rest);
        self.backend.leave_if(members, false, 0);
        let unit = self.backend.unary(Unary::TrailingZeros, members);
        let (entry, so_far) = (self.backend.load(Address { region, start, index: Some(unit) }), self.backend.get(best));
        let leads = if lead.greatest {
            self.binary(Binary::Less, so_far, entry)
        } else {
            self.binary(Binary::Less, entry, so_far)
        };
        for (variable, value) in [(leader, unit), (best, entry)] {
            let old = self.backend.get(variable);
            let new = self.backend.select(leads, value, old);
            self.backend.set(variable, new);
        }
        let others = self.without_lowest(members);
        self.backend.set(rest, others);
        self.backend.close();
        self.backend.get(leader)
    }

    /// After a change to a unit, in a crowd.
    pub(super) fn forget_leaders(&mut self, unit: Reg) {
        let (unit, nothing) = (self.get(unit), self.constant(0));
        let index = Some(self.binary_with(Binary::ShiftRight, unit, 6));
        self.backend.store(Address { region: Region::Engine, start: self.program.leaders.start, index }, nothing);
    }

    /// The members after a unit, or all of them if it is -1.
    fn after(&mut self, members: B::Value, unit: Reg) -> B::Value {
        let (given, all_but_first) = (self.get(unit), self.constant(-2));
        // A shift by 64 would wrap round, so this way is only for a smaller roster.
        if self.bounds(unit).low == -1 && self.bounds(unit).high < 63 {
            let (next, all) = (self.binary_with(Binary::Add, given, 1), self.constant(-1));
            let later = self.binary(Binary::ShiftLeft, all, next);
            return self.binary(Binary::And, members, later);
        }
        let later = self.binary(Binary::ShiftLeft, all_but_first, given);
        let later = self.binary(Binary::And, members, later);
        if self.bounds(unit).low >= 0 {
            return later;
        }
        let from_start = self.binary_with(Binary::Less, given, 0);
        self.backend.select(from_start, members, later)
    }

    fn lowest(&mut self, members: B::Value, otherwise: u32) -> B::Value {
        let guarded = self.binary_with(Binary::Or, members, 1 << otherwise);
        self.backend.unary(Unary::TrailingZeros, guarded)
    }

    fn without_lowest(&mut self, members: B::Value) -> B::Value {
        let below = self.binary_with(Binary::Add, members, -1);
        self.binary(Binary::And, members, below)
    }

    /// `members` without its first `count`, which is at most `most`.
    fn without_first(&mut self, members: B::Value, count: B::Value, most: i64) -> B::Value {
        if most <= MOST_UNROLLED {
            let (mut rest, mut chosen) = (members, members);
            for dropped in 1..=most {
                rest = self.without_lowest(rest);
                let stops_short = self.binary_with(Binary::Less, count, dropped);
                chosen = self.backend.select(stops_short, chosen, rest);
            }
            return chosen;
        }
        let (rest, left) = (self.backend.variable(), self.backend.variable());
        self.backend.set(rest, members);
        self.backend.set(left, count);
        self.backend.open(true);
        let (members, count) = (self.backend.get(rest), self.backend.get(left));
        let done = self.binary_with(Binary::AtMost, count, 0);
        self.backend.leave_if(done, true, 0);
        let (members, count) = (self.without_lowest(members), self.binary_with(Binary::Add, count, -1));
        self.backend.set(rest, members);
        self.backend.set(left, count);
        self.backend.close();
        self.backend.get(rest)
    }
}
