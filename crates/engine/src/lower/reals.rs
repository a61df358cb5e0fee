//! Arithmetic on reals. Each is one word, which [has its order](crate::program::real).

use warodds_lang::diagnostic::Span;
use warodds_lang::rules::{Arithmetic, Builtin};
use warodds_lang::types::Type;

use super::Lowering;
use super::values::Value;
use crate::program::bounds::Bounds;
use crate::program::op::{Operator, Reg};
use crate::program::real::{self, Real};

/// A real probability is rounded down to these parts of 1.
const CHANCE_SCALE: i64 = 1 << 62;

impl Lowering<'_> {
    fn on_reals(&mut self, operator: Real, left: Reg, right: Reg, span: Span) -> Reg {
        self.builder.checked(Operator::Real(operator), left, right, span)
    }

    /// From an int, or from both halves of a number.
    pub(super) fn real_of(&mut self, words: &[Reg]) -> Reg {
        let bottom = words.get(1).copied().unwrap_or_else(|| self.builder.constant(1));
        self.builder.binary(Operator::Real(Real::OfFraction), words[0], bottom)
    }

    pub(super) fn real_arithmetic(&mut self, arithmetic: Arithmetic, left: Reg, right: Reg, span: Span) -> Reg {
        let operator = match arithmetic {
            Arithmetic::Min => return self.builder.binary(Operator::Min, left, right),
            Arithmetic::Max => return self.builder.binary(Operator::Max, left, right),
            Arithmetic::Add => Real::Add,
            Arithmetic::Subtract => Real::Subtract,
            Arithmetic::Multiply => Real::Multiply,
            Arithmetic::Divide => {
                let nonzero = self.builder.binary_with(Operator::Unequal, right, 0);
                self.builder.require(nonzero, span, "this divides by zero", None);
                Real::Divide
            }
            Arithmetic::Modulo => unreachable!("the checker saw ints"),
        };
        self.on_reals(operator, left, right, span)
    }

    /// `None` if the function has no form for reals.
    pub(super) fn real_function(&mut self, function: Builtin, values: &[Value], span: Span) -> Option<Reg> {
        let (first, zero) = (values[0].word(), self.builder.constant(0));
        let operator = match function {
            Builtin::Power => return Some(self.on_reals(Real::Power, first, values[1].word(), span)),
            Builtin::Ceil => {
                let negated = self.negated(first, span);
                let floor = self.on_reals(Real::Floor, negated, zero, span);
                return Some(self.negated(floor, span));
            }
            Builtin::Floor => Real::Floor,
            Builtin::Nearest => Real::Nearest,
            Builtin::Exp => Real::Exp,
            Builtin::Root => {
                self.require_root(first, span);
                Real::Root
            }
            Builtin::Ln => {
                let positive = self.builder.is_positive(first);
                self.builder.require(positive, span, "this takes the logarithm of zero or of a negative number", None);
                Real::Ln
            }
            _ => return None,
        };
        Some(self.on_reals(operator, first, zero, span))
    }

    /// A number or a real as the fraction that a draw takes.
    pub(super) fn probability(&mut self, share: &Value, ty: &Type, span: Span) -> [Reg; 2] {
        if *ty != Type::Real {
            return share.pair();
        }
        let share = self.builder.clamp(share.word(), Bounds::new(0, real::word(1.0)));
        let [zero, scale, whole] =
            [0, real::word(CHANCE_SCALE as f64), CHANCE_SCALE].map(|word| self.builder.constant(word));
        let parts = self.on_reals(Real::Multiply, share, scale, span);
        [self.on_reals(Real::Floor, parts, zero, span), whole]
    }
}
