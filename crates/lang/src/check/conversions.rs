//! Where one type may stand for another.

use super::reals::as_real;
use super::{Body, builtin, sound};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::rules::{Builtin, Expr};
use crate::syntax;
use crate::types::Type;

/// An optional value used as a plain one. If it is missing, the fight stops with an error.
pub(super) fn unwrapped(value: Expr) -> Expr {
    match &value.ty {
        Type::Optional(inner) => {
            let (ty, span) = ((**inner).clone(), value.span);
            builtin(Builtin::Unwrap, [value], ty, span)
        }
        _ => value,
    }
}

fn widening(from: &Type, to: &Type) -> Option<Builtin> {
    match (from, to) {
        (Type::Int, Type::Number) => Some(Builtin::ToNumber),
        (Type::Int | Type::Number, Type::Real) => Some(Builtin::ToReal),
        (Type::Int, Type::Dice) => Some(Builtin::ToDice),
        (&Type::SIDE, Type::Group) => Some(Builtin::ToGroup),
        (Type::List(from), Type::Bag(to)) if from == to => Some(Builtin::ToBag),
        _ => None,
    }
}

impl Body<'_> {
    pub(super) fn typed(&mut self, syntax: &syntax::Expr, ty: &Type) -> Result<Expr> {
        let value = self.expression(syntax, Some(ty))?;
        let value = self.as_space(value, ty)?;
        self.note_bags(ty, value.span);
        self.convert(value, ty)
    }

    pub(super) fn plain(&mut self, syntax: &syntax::Expr, hint: Option<&Type>) -> Result<Expr> {
        self.expression(syntax, hint).map(unwrapped)
    }

    pub(super) fn numeric(&mut self, syntax: &syntax::Expr) -> Result<Expr> {
        let value = self.plain(syntax, Some(&Type::Int))?;
        if value.ty.is_numeric() { Ok(value) } else { Err(self.mismatch(value.span, &value.ty, &Type::Number)) }
    }

    pub(super) fn condition(&mut self, syntax: &syntax::Expr) -> Result<Expr> {
        let value = self.expression(syntax, Some(&Type::Bool))?;
        self.truth(value)
    }

    /// As a condition, an optional value asks whether it is there.
    pub(super) fn truth(&self, value: Expr) -> Result<Expr> {
        let span = value.span;
        match value.ty {
            Type::Optional(_) => Ok(builtin(Builtin::IsPresent, [value], Type::Bool, span)),
            _ => self.convert(value, &Type::Bool),
        }
    }

    pub(super) fn convert(&self, value: Expr, to: &Type) -> Result<Expr> {
        let span = value.span;
        match (&value.ty, to) {
            (from, _) if from == to => Ok(value),
            (Type::Optional(_), Type::Optional(_)) => Err(self.mismatch(span, &value.ty, to)),
            (Type::Optional(_), _) => self.convert(unwrapped(value), to),
            (_, Type::Optional(inner)) => Ok(builtin(Builtin::Wrap, [self.convert(value, inner)?], to.clone(), span)),
            (from, _) if self.is_copy_of(from, to) => self.copy_as_trait(value, to),
            (from, _) => match widening(from, to) {
                Some(Builtin::ToReal) => Ok(as_real(value)),
                Some(conversion) => Ok(builtin(conversion, [value], to.clone(), span)),
                None => Err(self.mismatch(span, from, to)),
            },
        }
    }

    /// The type that both convert to.
    pub(super) fn unify(&self, left: &Type, right: &Type, span: Span) -> Result<Type> {
        let (a, b) = (left.present(), right.present());
        let shared = match () {
            () if a == b || widening(b, a).is_some() || self.is_copy_of(b, a) => a.clone(),
            () if widening(a, b).is_some() || self.is_copy_of(a, b) => b.clone(),
            () => return Err(self.mismatch(span, right, left)),
        };
        if a == left && b == right { Ok(shared) } else { sound(shared.optional(), span) }
    }

    pub(super) fn mismatch(&self, span: Span, found: &Type, wanted: &Type) -> Diagnostic {
        if *found == Type::Nothing {
            return span.error("this gives no value").help("a function that gives one says so with `-> type`");
        }
        let error = span.error(format!("expected {}, found {}", self.quoted(wanted), self.quoted(found)));
        match (found.present(), wanted.present()) {
            (found, wanted) if self.quoted(found) == self.quoted(wanted) && found != wanted => error.help(format!(
                "two types have that name: to add to a sealed one, write `extend` before {}",
                self.quoted(found)
            )),
            (Type::Number | Type::Real, Type::Int) => error.help("round it with `floor`, `ceil` or `round`"),
            (Type::Real, Type::Number) => error.help("a `number` is exact: declare it `real` too, or round this"),
            (Type::Dice | Type::Range, wanted) if wanted.is_numeric() => error.help("roll it with `roll(…)`"),
            (found, Type::Bool) if found.is_numeric() => {
                error.help("compare it, as in `x > 0`, or try it with `chance(…)`")
            }
            (Type::Bool, wanted) if wanted.is_numeric() => error.help("write `if x then 1 else 0`"),
            (&Type::UNIT, &Type::SIDE | Type::Group) => error.help("a unit has `.side`, `.allies` and `.foes`"),
            (&Type::SIDE | Type::Group, &Type::UNIT) => error.help("pick one with `first`, `last` or `random`"),
            (Type::Bag(_), Type::List(_)) => error.help("a bag has no order: make a list of it with `list(…)`"),
            (Type::Text, Type::Enum(_)) => error.help("an enum's value is written without quotes"),
            _ => error,
        }
    }
}
