//! Arithmetic and comparisons.

use super::Translator;
use crate::compile::backend::{Backend, Binary, Helper, Overflowing};
use crate::compile::safety;
use crate::program::bounds::Bounds;
use crate::program::op::{HASH_FACTOR, Operator, Reg, SiteId};
use crate::random::MIXING;

impl<B: Backend> Translator<'_, '_, B> {
    pub(super) fn at_least_one(&mut self, reg: Reg) -> B::Value {
        let value = self.get(reg);
        if self.bounds(reg).low >= 1 { value } else { self.binary_with(Binary::Max, value, 1) }
    }

    pub(super) fn arithmetic(&mut self, operator: Operator, left: Reg, right: Reg, site: Option<SiteId>) -> B::Value {
        let (a, b) = (self.get(left), self.get(right));
        if let Some(site) = site {
            let [value, overflowed] = match operator {
                Operator::Add => self.backend.overflowing(Overflowing::Add, a, b),
                Operator::Subtract => self.backend.overflowing(Overflowing::Subtract, a, b),
                Operator::Multiply => self.backend.overflowing(Overflowing::Multiply, a, b),
                Operator::Ratio | Operator::Real(_) => {
                    let result = self.arithmetic(operator, left, right, None);
                    [result, self.binary_with(Binary::Equal, result, i64::MIN)]
                }
                _ => unreachable!("no other operator overflows"),
            };
            self.backend.exit_if(overflowed, site.0.into());
            return value;
        }
        let bools = [left, right].iter().all(|&reg| Bounds::BOOL.covers(self.bounds(reg)));
        let instruction = match operator {
            Operator::Add => Binary::Add,
            Operator::Subtract => Binary::Subtract,
            Operator::Multiply => Binary::Multiply,
            Operator::FloorDivide => return self.floor_divide(left, right),
            Operator::Modulo => {
                let (quotient, divisor) = (self.floor_divide(left, right), self.at_least_one(right));
                let whole = self.binary(Binary::Multiply, quotient, divisor);
                return self.binary(Binary::Subtract, a, whole);
            }
            Operator::Gcd => return self.backend.call_helper(Helper::Gcd, a, b),
            Operator::Ratio => return self.backend.call_helper(Helper::Ratio, a, b),
            Operator::Root => return self.backend.call_helper(Helper::Root, a, b),
            Operator::Real(operator) => return self.backend.call_helper(Helper::Real(operator), a, b),
            Operator::Hash => return self.hash(a, b),
            Operator::Min if bools => Binary::And,
            Operator::Max if bools => Binary::Or,
            Operator::Min if safety::caps(self.program, left, right) => Binary::MinUnsigned,
            Operator::Min => Binary::Min,
            Operator::Max => Binary::Max,
            Operator::Equal => Binary::Equal,
            Operator::Unequal => Binary::Unequal,
            Operator::Less => Binary::Less,
            Operator::AtMost => Binary::AtMost,
        };
        self.binary(instruction, a, b)
    }

    fn hash(&mut self, left: B::Value, right: B::Value) -> B::Value {
        let next = self.binary_with(Binary::Add, left, 1);
        let scaled = self.binary_with(Binary::Multiply, next, HASH_FACTOR);
        let mut word = self.binary(Binary::Add, scaled, right);
        for (shift, factor) in MIXING {
            let high = self.binary_with(Binary::ShiftRight, word, shift.into());
            let folded = self.binary(Binary::Xor, word, high);
            word = self.binary_with(Binary::Multiply, folded, factor as i64);
        }
        self.binary_with(Binary::ShiftRight, word, 1)
    }

    /// For a negative `a`, floor(a / b) is !(!a / b), so one unsigned division serves both signs and cannot trap.
    fn floor_divide(&mut self, left: Reg, right: Reg) -> B::Value {
        let value = self.get(left);
        if let Some(power) = self.bounds(right).single().filter(|&it| it > 0 && it.count_ones() == 1) {
            return self.binary_with(Binary::ShiftRightSigned, value, power.ilog2().into());
        }
        if self.bounds(left).low >= 0 {
            return self.quotient(value, right);
        }
        let sign = self.binary_with(Binary::ShiftRightSigned, value, 63);
        let size = self.binary(Binary::Xor, value, sign);
        let quotient = self.quotient(size, right);
        self.binary(Binary::Xor, quotient, sign)
    }

    /// Of a `size` below 2^63. With 2^s < d < 2^(s + 1), that is the product with ceil(2^(64 + s) / d), shifted
    /// right by 64 + s (Granlund and Montgomery 1994).
    fn quotient(&mut self, size: B::Value, divisor: Reg) -> B::Value {
        let Some(known) = self.bounds(divisor).single().filter(|&it| it > 2 && it.count_ones() > 1) else {
            let divisor = self.at_least_one(divisor);
            return self.binary(Binary::DivideUnsigned, size, divisor);
        };
        let reciprocal = (1u128 << (64 + known.ilog2())).div_ceil(known as u128);
        let high = self.binary_with(Binary::MultiplyHigh, size, reciprocal as i64);
        self.binary_with(Binary::ShiftRight, high, known.ilog2().into())
    }
}
