//! Arithmetic and comparisons.

use super::Translator;
use crate::compile::backend::{Backend, Binary, Helper, Overflowing};
use crate::program::bounds::Bounds;
use crate::program::op::{Operator, Reg, SiteId};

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
            self.fail_if(overflowed, site.0.into());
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
            Operator::Min if bools => Binary::And,
            Operator::Max if bools => Binary::Or,
            Operator::Min => Binary::Min,
            Operator::Max => Binary::Max,
            Operator::Equal => Binary::Equal,
            Operator::Unequal => Binary::Unequal,
            Operator::Less => Binary::Less,
            Operator::AtMost => Binary::AtMost,
        };
        self.binary(instruction, a, b)
    }

    /// For a negative `a`, floor(a / b) is !(!a / b), so one unsigned division serves both signs and cannot trap.
    fn floor_divide(&mut self, left: Reg, right: Reg) -> B::Value {
        let (value, divisor) = (self.get(left), self.at_least_one(right));
        let may_be_negative = self.bounds(left).low < 0;
        let sign =
            if may_be_negative { self.binary_with(Binary::ShiftRightSigned, value, 63) } else { self.constant(0) };
        let size = self.binary(Binary::Xor, value, sign);
        let quotient = self.binary(Binary::DivideUnsigned, size, divisor);
        self.binary(Binary::Xor, quotient, sign)
    }
}
