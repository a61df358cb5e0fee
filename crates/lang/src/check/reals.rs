//! Where arithmetic is done on real numbers, and not on exact fractions.

use super::{Body, builtin};
use crate::diagnostic::{Result, Span};
use crate::rules::{Arithmetic, Builtin, Expr, ExprKind};
use crate::syntax;
use crate::types::Type;

/// An int or a number as a real.
///
/// An exact `pow` soon overflows, and the `sqrt` of a number has only six decimals. So a formula that has either is worked
/// out in reals from there on: `x * (1 + sqrt(5))` is right to the last digit if `x` is real.
pub(super) fn as_real(value: Expr) -> Expr {
    let span = value.span;
    if value.ty == Type::Real {
        return value;
    }
    if !has_power(&value) {
        return builtin(Builtin::ToReal, [value], Type::Real, span);
    }
    let kind = match value.kind {
        ExprKind::Builtin(Builtin::ToNumber, mut whole) => return as_real(whole.remove(0)),
        ExprKind::Builtin(which, operands) => ExprKind::Builtin(which, operands.into_iter().map(as_real).collect()),
        ExprKind::If(condition, yes, no) => ExprKind::If(condition, Box::new(as_real(*yes)), Box::new(as_real(*no))),
        _ => unreachable!("nothing else has a power"),
    };
    Expr { kind, ty: Type::Real, span }
}

fn has_power(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Builtin(Builtin::Power | Builtin::Root, _) => true,
        ExprKind::Builtin(Builtin::Arithmetic(Arithmetic::Modulo), _) => false,
        ExprKind::Builtin(Builtin::Arithmetic(_) | Builtin::Abs | Builtin::ToNumber, operands) => {
            operands.iter().any(has_power)
        }
        ExprKind::If(_, yes, no) => has_power(yes) || has_power(no),
        _ => false,
    }
}

impl Body<'_> {
    /// A real stays one, and anything else must be a number.
    pub(super) fn number_or_real(&self, value: Expr) -> Result<Expr> {
        if value.ty == Type::Real { Ok(value) } else { self.convert(value, &Type::Number) }
    }

    /// It is exact for an exact base and a whole exponent.
    pub(super) fn power(&mut self, base: &syntax::Expr, exponent: &syntax::Expr, span: Span) -> Result<Expr> {
        let (base, exponent) = (self.numeric(base)?, self.numeric(exponent)?);
        let is_exact = base.ty != Type::Real && exponent.ty == Type::Int;
        let operands = if is_exact { [base, exponent] } else { [base, exponent].map(as_real) };
        let ty = operands[0].ty.clone();
        Ok(builtin(Builtin::Power, operands, ty, span))
    }
}
