//! Arithmetic and chance as Cranelift's instructions.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I128;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::helpers;
use super::translate::Translator;
use crate::program::bounds::Bounds;
use crate::program::op::{Draw, Operator, Reg, SiteId};
use crate::random::{INCREMENT, SCRAMBLE};

impl Translator<'_> {
    fn at_least_one(&mut self, reg: Reg) -> Value {
        let (value, one) = (self.get(reg), self.constant(1));
        if self.bounds(reg).low >= 1 { value } else { self.builder.ins().smax(value, one) }
    }

    pub fn binary(&mut self, operator: Operator, left: Reg, right: Reg, site: Option<SiteId>) -> Value {
        let (a, b) = (self.get(left), self.get(right));
        let bools = [left, right].iter().all(|&reg| Bounds::BOOL.covers(self.bounds(reg)));
        if let Some(site) = site {
            let (value, overflowed) = match operator {
                Operator::Add => self.builder.ins().sadd_overflow(a, b),
                Operator::Subtract => self.builder.ins().ssub_overflow(a, b),
                Operator::Multiply => self.builder.ins().smul_overflow(a, b),
                _ => {
                    let parts = self.call(helpers::ratio as *const (), &[a, b]);
                    (parts, self.builder.ins().icmp_imm_s(IntCC::Equal, parts, i64::MIN))
                }
            };
            self.fail_if(overflowed, site.0.into());
            return value;
        }
        match operator {
            Operator::Add => self.builder.ins().iadd(a, b),
            Operator::Subtract => self.builder.ins().isub(a, b),
            Operator::Multiply => self.builder.ins().imul(a, b),
            Operator::FloorDivide => self.floor_divide(left, right),
            Operator::Modulo => {
                let (quotient, divisor) = (self.floor_divide(left, right), self.at_least_one(right));
                let whole = self.builder.ins().imul(quotient, divisor);
                self.builder.ins().isub(a, whole)
            }
            Operator::Gcd => self.call(helpers::gcd as *const (), &[a, b]),
            Operator::Ratio => self.call(helpers::ratio as *const (), &[a, b]),
            Operator::Root => self.call(helpers::root as *const (), &[a, b]),
            Operator::Min if bools => self.builder.ins().band(a, b),
            Operator::Max if bools => self.builder.ins().bor(a, b),
            Operator::Min => self.builder.ins().smin(a, b),
            Operator::Max => self.builder.ins().smax(a, b),
            Operator::Equal => self.compare(IntCC::Equal, a, b),
            Operator::Unequal => self.compare(IntCC::NotEqual, a, b),
            Operator::Less => self.compare(IntCC::SignedLessThan, a, b),
            Operator::AtMost => self.compare(IntCC::SignedLessThanOrEqual, a, b),
        }
    }

    /// For a negative `a`, floor(a / b) is !(!a / b), so one unsigned division serves both signs and cannot trap.
    fn floor_divide(&mut self, left: Reg, right: Reg) -> Value {
        let (value, divisor) = (self.get(left), self.at_least_one(right));
        let sign = if self.bounds(left).low >= 0 { self.constant(0) } else { self.builder.ins().sshr_imm_u(value, 63) };
        let size = self.builder.ins().bxor(value, sign);
        let quotient = self.builder.ins().udiv(size, divisor);
        self.builder.ins().bxor(quotient, sign)
    }

    fn wide_product(&mut self, left: Value, right: Value) -> (Value, Value) {
        let [left, right] = [left, right].map(|factor| self.builder.ins().uextend(I128, factor));
        let product = self.builder.ins().imul(left, right);
        self.builder.ins().isplit(product)
    }

    /// As [`crate::random::Stream::word`].
    pub fn random_word(&mut self) -> Value {
        let (stream, increment, scramble) =
            (self.builder.use_var(self.stream), self.constant(INCREMENT as i64), self.constant(SCRAMBLE as i64));
        let stream = self.builder.ins().iadd(stream, increment);
        self.builder.def_var(self.stream, stream);
        let scrambled = self.builder.ins().bxor(stream, scramble);
        let (low, high) = self.wide_product(stream, scrambled);
        self.builder.ins().bxor(high, low)
    }

    pub fn draw(&mut self, draw: Draw) -> Value {
        let word = self.random_word();
        match draw {
            Draw::Below(count) => {
                let count = self.at_least_one(count);
                self.builder.ins().umulhi(word, count)
            }
            Draw::Chance(top, bottom) => {
                let (top, bottom) = (self.get(top), self.at_least_one(bottom));
                let drawn = self.builder.ins().umulhi(word, bottom);
                self.compare(IntCC::SignedLessThan, drawn, top)
            }
            Draw::Dice(dice) => {
                let number = self.get(dice);
                self.dice(number, self.bounds(dice).single().map(|dice| dice as usize), word)
            }
        }
    }

    /// As [`crate::random::Stream::dice`], with no table for one known uniform die.
    pub fn dice(&mut self, dice: Value, known: Option<usize>, word: Value) -> Value {
        let program = self.program;
        let [first, columns] = [0, 1].map(|half| match known {
            Some(dice) => self.constant(program.data[program.dice_start + 2 * dice + half]),
            None => {
                let pair = self.builder.ins().iadd(dice, dice);
                self.datum(program.dice_start + half, pair)
            }
        });
        let column = self.builder.ins().umulhi(word, columns);
        if let Some(faces) = known.map(|dice| &program.frame.dice[dice]).filter(|faces| faces.is_uniform()) {
            return self.builder.ins().iadd_imm_s(column, faces.lowest());
        }
        let (rest, entry) = (self.builder.ins().imul(word, columns), self.builder.ins().imul_imm_s(column, 3));
        let entry = self.builder.ins().iadd(entry, first);
        let [threshold, below, above] = [0, 1, 2].map(|place| self.datum(program.dice_start + place, entry));
        let is_below = self.builder.ins().icmp(IntCC::UnsignedLessThan, rest, threshold);
        self.builder.ins().select(is_below, below, above)
    }
}
