//! Works out the reals that are known before a fight, in a constant or in a scenario's formula.

use super::Body;
use crate::datum::Datum;
use crate::diagnostic::{Result, Span};
use crate::number::{LARGEST, Real};
use crate::syntax::{Expr, ExprKind, Name};
use crate::types::Type;

pub(super) fn is_real(datum: &Datum) -> bool {
    matches!(datum, Datum::Real(_))
}

pub(super) fn real(value: f64, span: Span) -> Result<Datum> {
    Real::new(value).map(Datum::Real).ok_or_else(|| span.error("this has no value, or is too large to hold"))
}

/// A built-in function, worked out in reals. `None` if there is no such one.
pub(super) fn apply(name: &Name, arguments: &[Datum]) -> Option<Result<Datum>> {
    let whole = |value: f64| match value.abs() <= LARGEST as f64 {
        true => Ok(Datum::Int(value as i64)),
        false => Err(name.span.error("this constant is too large: the limit is 10^15")),
    };
    let value = match (name.text.as_str(), &arguments.iter().map(Datum::as_float).collect::<Option<Vec<_>>>()?[..]) {
        ("floor", &[x]) => return Some(whole(x.floor())),
        ("ceil", &[x]) => return Some(whole(x.ceil())),
        ("round", &[x]) => return Some(whole(x.round())),
        ("real", &[x]) => x,
        ("abs", &[x]) => x.abs(),
        ("min", &[x, y]) => x.min(y),
        ("max", &[x, y]) => x.max(y),
        ("sqrt", &[x]) => libm::sqrt(x),
        ("ln", &[x]) => libm::log(x),
        ("exp", &[x]) => libm::exp(x),
        ("pow", &[x, y]) => libm::pow(x, y),
        _ => return None,
    };
    Some(real(value, name.span))
}

fn wants_real(wanted: Option<&Type>) -> bool {
    wanted.is_some_and(|ty| *ty.innermost() == Type::Real)
}

impl Body<'_> {
    /// A part of a constant. It stays exact if it can, as it would in a fight.
    pub(super) fn operand(&self, syntax: &Expr, whole: Option<&Type>) -> Result<Datum> {
        let takes_type = wants_real(whole) && !matches!(syntax.kind, ExprKind::Name(_));
        Ok(self.evaluate_as_written(syntax, takes_type.then_some(&Type::Real))?.1)
    }

    /// Beside a real, a real is wanted.
    pub(super) fn operands(&self, [left, right]: [&Expr; 2], whole: Option<&Type>) -> Result<[Datum; 2]> {
        let left = self.operand(left, whole)?;
        let right = self.operand(right, if is_real(&left) { Some(&Type::Real) } else { whole })?;
        Ok([left, right])
    }

    /// `None` unless the call would be worked out in reals in a fight too.
    pub(super) fn constant_call(
        &self,
        name: &Name,
        arguments: &[Expr],
        wanted: Option<&Type>,
    ) -> Result<Option<Datum>> {
        let is_power = matches!(name.text.as_str(), "pow" | "sqrt");
        let takes_reals = matches!(name.text.as_str(), "ln" | "exp" | "real") || is_power && wants_real(wanted);
        let arguments = arguments.iter().map(|argument| self.operand(argument, takes_reals.then_some(&Type::Real)));
        let Ok(arguments) = arguments.collect::<Result<Vec<_>>>() else { return Ok(None) };
        let has_fractional_exponent = is_power && matches!(arguments[..], [_, Datum::Number(_)]);
        let is_in_reals = takes_reals || has_fractional_exponent || arguments.iter().any(is_real);
        apply(name, &arguments).filter(|_| is_in_reals).transpose()
    }
}
