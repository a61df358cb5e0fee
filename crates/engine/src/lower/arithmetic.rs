//! Exact arithmetic. A number is a numerator and a positive denominator, reduced only when it could grow too large.

use num_integer::Integer;
use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::rules::{Arithmetic, Comparison};
use warodds_lang::types::Type;

use super::Lowering;
use super::values::Value;
use crate::program::bounds::Bounds;
use crate::program::op::{Operator, ROOT_SCALE, Reg};

type Number = [Reg; 2];

const LARGEST_UNREDUCED: i64 = 1 << 24;

impl Lowering<'_> {
    /// `ty` is the type of the result.
    pub(super) fn arithmetic(
        &mut self,
        arithmetic: Arithmetic,
        left: &Value,
        right: &Value,
        ty: &Type,
        span: Span,
    ) -> Value {
        if *ty == Type::Real {
            return self.real_arithmetic(arithmetic, left.word(), right.word(), span).into();
        }
        let operator = match arithmetic {
            Arithmetic::Add => Operator::Add,
            Arithmetic::Subtract => Operator::Subtract,
            Arithmetic::Multiply => Operator::Multiply,
            Arithmetic::Modulo => Operator::Modulo,
            Arithmetic::Min => Operator::Min,
            Arithmetic::Max => Operator::Max,
            Arithmetic::Divide => {
                let inverse = self.inverse(right.pair(), span);
                return Value::of(self.multiply(left.pair(), inverse, span));
            }
        };
        match (ty, left.words(), right.words()) {
            (Type::Dice, &[dice, modifier], &[more]) | (Type::Dice, &[more], &[dice, modifier]) => {
                Value::of([dice, self.builder.checked(operator, modifier, more, span)])
            }
            (&Type::Enum(id), &[variant], &[steps]) => {
                let variants = Bounds::indexes(self.rules.variants(id).len());
                let steps = self.builder.clamp(steps, Bounds::new(-variants.high, variants.high));
                let stepped = self.builder.binary(operator, variant, steps);
                self.builder.clamp(stepped, variants).into()
            }
            (Type::Number, ..) if operator == Operator::Multiply => {
                Value::of(self.multiply(left.pair(), right.pair(), span))
            }
            (Type::Number, ..) => {
                let ([a, b], factor) = self.over_one_denominator(left.pair(), right.pair(), span);
                let top = self.builder.checked(operator, a, b, span);
                let bottom = self.builder.checked(Operator::Multiply, left.pair()[1], factor, span);
                Value::of(self.reduced([top, bottom]))
            }
            _ => {
                if operator == Operator::Modulo {
                    let positive = self.builder.is_positive(right.word());
                    self.builder.require(positive, span, "`mod` divides by zero or by a negative number", None);
                }
                self.builder.checked(operator, left.word(), right.word(), span).into()
            }
        }
    }

    /// A quotient of whole numbers that is only rounded needs no reducing, which costs more than the division does.
    pub(super) fn quotient_to_round(&mut self, top: Number, bottom: Number, span: Span) -> Number {
        let inverse = self.inverse(bottom, span);
        if [top[1], bottom[1]].iter().any(|&denominator| self.builder.known(denominator) != Some(1)) {
            return self.multiply(top, inverse, span);
        }
        [self.builder.checked(Operator::Multiply, top[0], inverse[0], span), inverse[1]]
    }

    /// The two numerators, and the factor by which the left one grew.
    fn over_one_denominator(&mut self, [a, b]: Number, [c, d]: Number, span: Span) -> ([Reg; 2], Reg) {
        let (b_part, d_part) = self.cancelled(b, d);
        let b_part = self.builder.binary_with(Operator::Max, b_part, 1);
        let tops =
            [(a, d_part), (c, b_part)].map(|(top, factor)| self.builder.checked(Operator::Multiply, top, factor, span));
        (tops, d_part)
    }

    /// Divides both by their common factor, if that is known or they could be large.
    fn cancelled(&mut self, top: Reg, bottom: Reg) -> (Reg, Reg) {
        let divisor = match (self.builder.known(top), self.builder.known(bottom)) {
            (Some(top), Some(bottom)) => self.builder.constant(top.unsigned_abs().gcd(&(bottom as u64)) as i64),
            _ if self.builder.bounds(bottom).high <= LARGEST_UNREDUCED => return (top, bottom),
            _ => self.builder.binary(Operator::Gcd, top, bottom),
        };
        let [top, bottom] = [top, bottom].map(|half| self.builder.binary(Operator::FloorDivide, half, divisor));
        (top, self.builder.binary_with(Operator::Max, bottom, 1))
    }

    fn reduced(&mut self, [top, bottom]: Number) -> Number {
        self.cancelled(top, bottom).into()
    }

    fn multiply(&mut self, [a, b]: Number, [c, d]: Number, span: Span) -> Number {
        let ((a, d), (c, b)) = (self.cancelled(a, d), self.cancelled(c, b));
        let product = [(a, c), (b, d)].map(|(left, right)| self.builder.checked(Operator::Multiply, left, right, span));
        self.reduced(product)
    }

    fn inverse(&mut self, [top, bottom]: Number, span: Span) -> Number {
        let nonzero = self.builder.binary_with(Operator::Unequal, top, 0);
        self.builder.require(nonzero, span, "this divides by zero", None);
        let size = self.abs(top, span);
        [self.with_sign_of(top, bottom, span), self.builder.binary_with(Operator::Max, size, 1)]
    }

    pub(super) fn negated(&mut self, value: Reg, span: Span) -> Reg {
        let zero = self.builder.constant(0);
        self.builder.checked(Operator::Subtract, zero, value, span)
    }

    fn with_sign_of(&mut self, signed: Reg, size: Reg, span: Span) -> Reg {
        let (negative, negated) = (self.builder.binary_with(Operator::Less, signed, 0), self.negated(size, span));
        self.builder.select(negative, negated, size)
    }

    pub(super) fn abs(&mut self, value: Reg, span: Span) -> Reg {
        let negated = self.negated(value, span);
        let size = self.builder.binary(Operator::Max, value, negated);
        self.builder.binary_with(Operator::Max, size, 0)
    }

    pub(super) fn ceil(&mut self, [top, bottom]: Number, span: Span) -> Reg {
        let negated = self.negated(top, span);
        let floor = self.builder.binary(Operator::FloorDivide, negated, bottom);
        self.negated(floor, span)
    }

    /// Halves go away from zero, as in a spreadsheet: floor((|top| + floor(bottom / 2)) / bottom).
    pub(super) fn nearest(&mut self, [top, bottom]: Number, span: Span) -> Reg {
        let (size, half) = (self.abs(top, span), self.builder.binary_with(Operator::FloorDivide, bottom, 2));
        let raised = self.builder.checked(Operator::Add, size, half, span);
        let rounded = self.builder.binary(Operator::FloorDivide, raised, bottom);
        self.with_sign_of(top, rounded, span)
    }

    pub(super) fn power(&mut self, base: &Value, times: Reg, ty: &Type, span: Span) -> Result<Value> {
        const MOST_WRITTEN_OUT: i64 = 16;
        let (zero, one) = (self.builder.constant(0), self.builder.constant(1));
        let allowed = self.builder.binary(Operator::AtMost, zero, times);
        self.builder.require(allowed, span, "this power is negative", Some("write `1 / pow(x, n)`"));
        let (base, unit) = (self.snapshot(base.clone()), Value::of(base.words().iter().map(|_| one)));
        if let Some(times @ 0..=MOST_WRITTEN_OUT) = self.builder.known(times) {
            return Ok(
                (0..times).fold(unit, |product, _| self.arithmetic(Arithmetic::Multiply, &product, &base, ty, span))
            );
        }
        let product = Value::of(self.word_bounds(ty).into_iter().map(|bounds| self.builder.variable_from(bounds, 1)));
        self.count_up(times, &mut |this, _, _| {
            let next = this.arithmetic(Arithmetic::Multiply, &product, &base, ty, span);
            for (&word, &next) in product.words().iter().zip(next.words()) {
                this.builder.assign(word, next);
            }
            Ok(())
        })?;
        Ok(product)
    }

    pub(super) fn require_root(&mut self, signed: Reg, span: Span) {
        let zero = self.builder.constant(0);
        let allowed = self.builder.binary(Operator::AtMost, zero, signed);
        self.builder.require(allowed, span, "this takes the square root of a negative number", None);
    }

    pub(super) fn root(&mut self, [top, bottom]: Number, span: Span) -> Number {
        self.require_root(top, span);
        let parts = [self.builder.binary(Operator::Root, top, bottom), self.builder.constant(ROOT_SCALE)];
        self.reduced(parts)
    }

    /// `ty` is the type of both operands.
    pub(super) fn compare(
        &mut self,
        comparison: Comparison,
        left: &Value,
        right: &Value,
        ty: &Type,
        span: Span,
    ) -> Reg {
        let [a, b] = match ty {
            Type::Number => self.over_one_denominator(left.pair(), right.pair(), span).0,
            Type::Optional(inner) => {
                let ((has_left, left), (has_right, right)) = (left.split(), right.split());
                let same = self.compare(Comparison::Equal, &left, &right, inner, span);
                let (both, neither) =
                    (self.builder.binary(Operator::Min, has_right, same), self.builder.not(has_right));
                [self.builder.select(has_left, both, neither), self.builder.constant(1)]
            }
            _ => [left.word(), right.word()],
        };
        match comparison {
            Comparison::Equal => self.builder.binary(Operator::Equal, a, b),
            Comparison::Unequal => self.builder.binary(Operator::Unequal, a, b),
            Comparison::Less => self.builder.binary(Operator::Less, a, b),
            Comparison::AtMost => self.builder.binary(Operator::AtMost, a, b),
            Comparison::Greater => self.builder.binary(Operator::Less, b, a),
            Comparison::AtLeast => self.builder.binary(Operator::AtMost, b, a),
        }
    }
}
