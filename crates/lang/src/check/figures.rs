//! Works out a value that a scenario or a library writes as a formula on a unit's other stats.
//!
//! These are needed before there is a fight, since they can decide which records a unit has.

use super::Body;
use super::constants::{fold, typed};
use super::real_constants;
use crate::datum::Datum;
use crate::diagnostic::{Result, Span};
use crate::number::Fraction;
use crate::rules::{Comparison, FieldKind, Rules, unit_field};
use crate::syntax::{Expr, ExprKind, Name, Operator};
use crate::types::{RecordId, Type};

/// What the names in such a formula can stand for, beside the rules' constants.
pub struct Surroundings<'a> {
    /// The value of a field of the unit.
    pub stat: &'a dyn Fn(usize) -> Result<Datum>,
    /// Whether it is in a built-in file, and so knows nothing of house rules.
    pub is_built_in: bool,
}

/// The value of the formula that `span` covers in `source`.
pub fn work_out(rules: &Rules, (source, span): (&str, Span), wanted: &Type, around: Surroundings) -> Result<Datum> {
    let (syntax, modules) = (crate::parser::parse_formula(source, span, 0)?, &rules.names.modules);
    let body = Body::new(rules, if around.is_built_in { modules.last_built_in() } else { modules.last() });
    Figures { body, stat: around.stat }.of_type(&syntax, wanted)
}

struct Figures<'a> {
    body: Body<'a>,
    stat: &'a dyn Fn(usize) -> Result<Datum>,
}

impl Figures<'_> {
    fn of_type(&self, syntax: &Expr, wanted: &Type) -> Result<Datum> {
        let (found, datum) = self.value(syntax, Some(wanted))?;
        self.body.widen(datum, &found, wanted).ok_or_else(|| self.body.mismatch(syntax.span, &found, wanted))
    }

    fn holds(&self, syntax: &Expr) -> Result<bool> {
        Ok(self.of_type(syntax, &Type::Bool)? == Datum::Bool(true))
    }

    fn value(&self, syntax: &Expr, hint: Option<&Type>) -> Result<(Type, Datum)> {
        let (span, flag) = (syntax.span, |holds| typed(Datum::Bool(holds)));
        Ok(match &syntax.kind {
            ExprKind::Name(text) => match self.stat(&Name { text: text.clone(), span })? {
                Some(stat) => stat,
                None => self.body.evaluate_as_written(syntax, hint)?,
            },
            ExprKind::If(condition, yes, no) => self.value(if self.holds(condition)? { yes } else { no }, hint)?,
            ExprKind::Not(inner) => flag(!self.holds(inner)?),
            ExprKind::Binary(Operator::And, left, right) => flag(self.holds(left)? && self.holds(right)?),
            ExprKind::Binary(Operator::Or, left, right) => flag(self.holds(left)? || self.holds(right)?),
            ExprKind::Binary(Operator::Compare(comparison), left, right) => {
                flag(self.compare(*comparison, left, right)?)
            }
            ExprKind::Binary(Operator::Arithmetic(operator), left, right) => {
                fold(*operator, self.value(left, None)?.1, self.value(right, None)?.1, span)?
            }
            ExprKind::Negate(inner) => {
                fold(crate::rules::Arithmetic::Subtract, Datum::Int(0), self.value(inner, None)?.1, span)?
            }
            ExprKind::Index(owner, index) => self.item(owner, index)?,
            ExprKind::Field(owner, name) if self.body.qualified_variant(owner, name)?.is_none() => {
                self.item(owner, &Expr { kind: ExprKind::Name(name.text.clone()), span: name.span })?
            }
            ExprKind::Call(name, arguments) => self.call(name, arguments)?,
            _ => self.body.evaluate_as_written(syntax, hint)?,
        })
    }

    fn stat(&self, name: &Name) -> Result<Option<(Type, Datum)>> {
        let Some((_, field)) = self.body.field_named(RecordId::UNIT, name)? else { return Ok(None) };
        let field = if field == unit_field::HEALTH { unit_field::START_HEALTH } else { field };
        let declared = &self.body.rules.record(RecordId::UNIT).fields[field];
        let ty = declared.ty.present().clone();
        let unknown = |why: &str| Err(name.span.error(format!("this formula needs `{}`, which {why}", name.text)));
        if !matches!(declared.kind, FieldKind::Stat(_)) {
            return unknown("has a value only in a fight");
        }
        match (self.stat)(field)? {
            Datum::None => unknown("this unit lacks"),
            Datum::Derived(_) => unknown("is left to the rules: give it a value"),
            Datum::Dice(_) if ty == Type::Int => unknown("is rolled for each fight: give it one value"),
            datum => Ok(Some((ty, datum))),
        }
    }

    fn compare(&self, comparison: Comparison, left: &Expr, right: &Expr) -> Result<bool> {
        let (ty, first) = self.value(left, None)?;
        if !ty.is_numeric() && matches!(comparison, Comparison::Equal | Comparison::Unequal) {
            return Ok((first == self.of_type(right, &ty)?) == (comparison == Comparison::Equal));
        }
        let (other, second) = self.value(right, None)?;
        let order = match (first.as_fraction().zip(second.as_fraction()), first.as_float(), second.as_float()) {
            (Some((first, second)), ..) => first.cmp(&second),
            (_, Some(first), Some(second)) => first.total_cmp(&second),
            (_, None, _) => return Err(self.body.mismatch(left.span, &ty, &Type::Number)),
            _ => return Err(self.body.mismatch(right.span, &other, &Type::Number)),
        };
        Ok(match comparison {
            Comparison::Equal => order.is_eq(),
            Comparison::Unequal => order.is_ne(),
            Comparison::Less => order.is_lt(),
            Comparison::AtMost => order.is_le(),
            Comparison::Greater => order.is_gt(),
            Comparison::AtLeast => order.is_ge(),
        })
    }

    fn item(&self, owner: &Expr, index: &Expr) -> Result<(Type, Datum)> {
        let (ty, whole) = self.value(owner, None)?;
        let (item, place) = match ty {
            Type::Table(key, entry) => (entry, self.of_type(index, &Type::Enum(key))?),
            Type::List(item) => (item, self.of_type(index, &Type::Int)?),
            _ => return Err(owner.span.error(format!("expected a list or a table, found {}", self.body.quoted(&ty)))),
        };
        let found = match place {
            Datum::Variant(variant) => whole.parts().get(variant),
            Datum::Int(number) => usize::try_from(number - 1).ok().and_then(|place| whole.parts().get(place)),
            _ => None,
        };
        match found {
            Some(Datum::Dice(_)) if *item == Type::Int => Err(index.span.error("this item is rolled for each fight")),
            Some(found) => Ok((*item, found.clone())),
            None => Err(index.span.error(format!("this list has items 1 to {}", whole.parts().len()))),
        }
    }

    fn call(&self, name: &Name, arguments: &[Expr]) -> Result<(Type, Datum)> {
        let values = arguments.iter().map(|argument| Ok(self.value(argument, None)?.1)).collect::<Result<Vec<_>>>()?;
        let exact: Option<Vec<Fraction>> = values.iter().map(Datum::as_fraction).collect();
        let value = match (name.text.as_str(), exact.as_deref()) {
            ("floor", Some([value])) => value.floor(),
            ("ceil", Some([value])) => value.ceil(),
            ("round", Some([value])) => value.round(),
            ("abs", Some(&[value])) => value.max(-value),
            ("min", Some(&[first, second])) => first.min(second),
            ("max", Some(&[first, second])) => first.max(second),
            _ => {
                let error = name.span.error(format!("a stat's formula cannot call `{}` like this", name.text));
                let help = "it has `floor`, `ceil`, `round`, `abs`, `sqrt`, `ln` and `exp` of one number, and `min`, `max` and `pow` of two";
                return real_constants::apply(name, &values).unwrap_or(Err(error.help(help))).map(typed);
            }
        };
        Ok(typed(if value.is_integer() { Datum::Int(value.to_integer()) } else { Datum::Number(value) }))
    }
}
