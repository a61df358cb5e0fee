//! Queries as bit tricks on the word of active units. With more than 64 units they are called out.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{BlockArg, InstBuilder, MemFlagsData, Value};

use super::translate::Translator;
use crate::program::cell;
use crate::program::op::{Ask, Reg};

/// Up to this place, the nth member is found without a loop.
const MOST_UNROLLED: i64 = 7;

impl Translator<'_> {
    pub fn set_active(&mut self, unit: Reg, active: bool) {
        let (unit, one) = (self.get(unit), self.constant(1));
        // A shift takes its count modulo 64.
        let bit = self.builder.ins().ishl(one, unit);
        let updated = |this: &mut Self, word: Value| {
            if active { this.builder.ins().bor(word, bit) } else { this.builder.ins().band_not(word, bit) }
        };
        if let Some(variable) = self.active {
            let word = self.builder.use_var(variable);
            let word = updated(self, word);
            return self.builder.def_var(variable, word);
        }
        let place = self.builder.ins().ushr_imm_u(unit, 6);
        let (address, offset) = (self.address(self.memory, place), 8 * cell::ACTIVE as i32);
        let word = self.builder.ins().load(I64, MemFlagsData::trusted(), address, offset);
        let word = updated(self, word);
        self.builder.ins().store(MemFlagsData::trusted(), word, address, offset);
    }

    fn members(&mut self, group: Reg, active: Value) -> Value {
        let (program, bounds) = (self.program, self.bounds(group));
        let (number, first_roster) = (self.get(group), program.frame.roster.first_roster());
        let mask = match bounds.single() {
            Some(group) => self.constant(program.data[program.groups_start + group as usize]),
            None => self.datum(program.groups_start, number),
        };
        let present = self.builder.ins().band(mask, active);
        match (bounds.low >= first_roster, bounds.high >= first_roster) {
            (true, _) => mask,
            (_, false) => present,
            _ => {
                let whole = self.builder.ins().icmp_imm_s(IntCC::SignedGreaterThanOrEqual, number, first_roster);
                self.builder.ins().select(whole, mask, present)
            }
        }
    }

    pub fn query(&mut self, ask: Ask, group: Reg, argument: Reg, at: usize) -> Value {
        let given = self.get(argument);
        let Some(active) = self.active.map(|variable| self.builder.use_var(variable)) else {
            let group = self.get(group);
            return self.call_out(at, group, given);
        };
        let (members, zero) = (self.members(group, active), self.constant(0));
        match ask {
            Ask::Count => self.builder.ins().popcnt(members),
            Ask::Any => self.compare(IntCC::NotEqual, members, zero),
            Ask::Has => {
                let shifted = self.builder.ins().ushr(members, given);
                self.builder.ins().band_imm_u(shifted, 1)
            }
            Ask::First(otherwise) => self.lowest(members, otherwise),
            Ask::Last(otherwise) => {
                let guarded = self.builder.ins().bor_imm_s(members, 1 << otherwise);
                let zeros = self.builder.ins().clz(guarded);
                self.builder.ins().bxor_imm_u(zeros, 63)
            }
            Ask::After | Ask::Next(_) => {
                let all_but_first = self.constant(-2);
                let later = self.builder.ins().ishl(all_but_first, given);
                let mut later = self.builder.ins().band(members, later);
                if self.bounds(argument).low < 0 {
                    let from_start = self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, given, 0);
                    later = self.builder.ins().select(from_start, members, later);
                }
                let Ask::Next(otherwise) = ask else {
                    let (first, none) = (self.builder.ins().ctz(later), self.constant(-1));
                    return self.builder.ins().select(later, first, none);
                };
                let from = self.builder.ins().select(later, later, members);
                self.lowest(from, otherwise)
            }
            Ask::Nth(otherwise) => {
                let rest = self.without_first(members, given, self.bounds(argument).high);
                self.lowest(rest, otherwise)
            }
        }
    }

    fn lowest(&mut self, members: Value, otherwise: u32) -> Value {
        let guarded = self.builder.ins().bor_imm_s(members, 1 << otherwise);
        self.builder.ins().ctz(guarded)
    }

    fn without_lowest(&mut self, members: Value) -> Value {
        let below = self.builder.ins().iadd_imm_s(members, -1);
        self.builder.ins().band(members, below)
    }

    /// `members` without its first `count`, which is at most `most`.
    fn without_first(&mut self, members: Value, count: Value, most: i64) -> Value {
        if most <= MOST_UNROLLED {
            let (mut rest, mut chosen) = (members, members);
            for dropped in 1..=most {
                rest = self.without_lowest(rest);
                let reaches = self.builder.ins().icmp_imm_s(IntCC::SignedGreaterThanOrEqual, count, dropped);
                chosen = self.builder.ins().select(reaches, rest, chosen);
            }
            return chosen;
        }
        let [head, pass, done] = [(); 3].map(|()| self.builder.create_block());
        let [rest, left] = [(); 2].map(|()| self.builder.append_block_param(head, I64));
        self.builder.ins().jump(head, &[members, count].map(BlockArg::Value));
        self.builder.switch_to_block(head);
        let more = self.builder.ins().icmp_imm_s(IntCC::SignedGreaterThan, left, 0);
        self.builder.ins().brif(more, pass, &[], done, &[]);
        self.builder.switch_to_block(pass);
        let next = [self.without_lowest(rest), self.builder.ins().iadd_imm_s(left, -1)];
        self.builder.ins().jump(head, &next.map(BlockArg::Value));
        self.builder.switch_to_block(done);
        rest
    }
}
