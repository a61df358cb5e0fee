//! Works out a value that a scenario or a library writes as a formula on a unit's other stats.
//!
//! These are needed before there is a fight, since they can decide which records a unit has. `access` looks into lists,
//! tables and records, and `calls` has the functions and queries.

mod access;
mod calls;

use std::cell::RefCell;

use super::Body;
use super::constants::{fold, typed};
use crate::datum::Datum;
use crate::diagnostic::{Result, Span};
use crate::rules::{Arithmetic, Comparison, FieldKind, Rules, unit_field};
use crate::syntax::{Expr, ExprKind, Name, Operator};
use crate::types::{RecordId, Type};

/// A value with its type.
pub type Figure = (Type, Datum);

/// What the names in such a formula can stand for, beside the rules' constants.
pub trait Surroundings {
    /// The value of a field of the unit.
    fn stat(&self, field: usize) -> Result<Datum>;
    /// What a name means in this place, if it is one that comes before the unit's stats.
    fn local(&self, name: &str, wanted: Option<&Type>) -> Option<Result<Figure>>;
    /// The stats of a record that is only named.
    fn record(&self, id: RecordId, name: &str) -> Result<Datum>;
    /// Counts one step of work, and fails once there have been too many.
    fn step(&self) -> Result<()>;
    /// Whether it is in a built-in file, and so knows nothing of house rules.
    fn is_built_in(&self) -> bool;
}

/// The value of the formula that `span` covers in `source`. It has the type that is `wanted`, if one is.
pub fn work_out(
    rules: &Rules,
    (source, span): (&str, Span),
    wanted: Option<&Type>,
    around: &dyn Surroundings,
) -> Result<Figure> {
    let (syntax, modules) = (crate::parser::parse_formula(source, span, 0)?, &rules.names.modules);
    let body = Body::new(rules, if around.is_built_in() { modules.last_built_in() } else { modules.last() });
    let figures = Figures { body, around, items: RefCell::default() };
    match wanted {
        Some(wanted) => Ok((wanted.clone(), figures.of_type(&syntax, wanted)?)),
        None => figures.maybe(&syntax, None),
    }
}

struct Figures<'a> {
    body: Body<'a>,
    around: &'a dyn Surroundings,
    /// The items that the queries under way are at, innermost last.
    items: RefCell<Vec<(String, Figure)>>,
}

impl Figures<'_> {
    fn of_type(&self, syntax: &Expr, wanted: &Type) -> Result<Datum> {
        if *wanted == Type::Bool {
            return self.holds(syntax).map(Datum::Bool);
        }
        let (found, datum) = match self.maybe(syntax, Some(wanted))? {
            (_, Datum::None) if matches!(wanted, Type::Optional(_)) => return Ok(Datum::None),
            figure => present(figure, syntax)?,
        };
        self.body.widen(datum, &found, wanted).ok_or_else(|| self.body.mismatch(syntax.span, &found, wanted))
    }

    /// As in the rules, an optional value holds if it is there.
    fn holds(&self, syntax: &Expr) -> Result<bool> {
        match self.maybe(syntax, Some(&Type::Bool))? {
            (_, Datum::Bool(holds)) => Ok(holds),
            (Type::Optional(_), datum) => Ok(datum != Datum::None),
            (found, _) => Err(self.body.mismatch(syntax.span, &found, &Type::Bool)),
        }
    }

    /// A value that must be there.
    fn value(&self, syntax: &Expr, hint: Option<&Type>) -> Result<Figure> {
        present(self.maybe(syntax, hint)?, syntax)
    }

    /// A value that may be `none`.
    fn maybe(&self, syntax: &Expr, hint: Option<&Type>) -> Result<Figure> {
        let (span, flag) = (syntax.span, |holds| typed(Datum::Bool(holds)));
        self.around.step()?;
        Ok(match &syntax.kind {
            ExprKind::Name(text) => match self.named(&Name { text: text.clone(), span }, hint)? {
                Some(figure) => figure,
                None => self.body.evaluate_as_written(syntax, hint)?,
            },
            ExprKind::If(condition, yes, no) => self.maybe(if self.holds(condition)? { yes } else { no }, hint)?,
            ExprKind::Not(inner) => flag(!self.holds(inner)?),
            ExprKind::Binary(Operator::And, left, right) => flag(self.holds(left)? && self.holds(right)?),
            ExprKind::Binary(Operator::Or, left, right) => self.either(left, right, hint)?,
            ExprKind::Binary(Operator::In, item, whole) => flag(self.is_among(item, whole)?),
            ExprKind::Binary(Operator::Compare(comparison), left, right) => {
                flag(self.compare(*comparison, left, right)?)
            }
            ExprKind::Binary(Operator::Arithmetic(operator), left, right) => {
                self.arithmetic(*operator, left, right, span)?
            }
            ExprKind::Negate(inner) => fold(Arithmetic::Subtract, Datum::Int(0), self.value(inner, None)?.1, span)?,
            ExprKind::List(items) if !items.is_empty() => self.list(items, hint)?,
            ExprKind::Index(owner, index) => self.item(self.value(owner, None)?, index, owner.span)?,
            ExprKind::Field(owner, name) if self.body.qualified_variant(owner, name)?.is_none() => {
                self.field(self.value(owner, None)?, name)?
            }
            ExprKind::Call(name, arguments) => self.call(name, arguments)?,
            ExprKind::Query(name, query) => self.query(name, query)?,
            _ => self.body.evaluate_as_written(syntax, hint)?,
        })
    }

    fn named(&self, name: &Name, hint: Option<&Type>) -> Result<Option<Figure>> {
        let item = self.items.borrow().iter().rfind(|(own, _)| *own == name.text).map(|(_, item)| item.clone());
        if let Some(found) = item.map(Ok).or_else(|| self.around.local(&name.text, hint)) {
            return found.map(Some);
        }
        let Some((_, field)) = self.body.field_named(RecordId::UNIT, name)? else { return Ok(None) };
        let field = if field == unit_field::HEALTH { unit_field::START_HEALTH } else { field };
        self.stat_of(RecordId::UNIT, field, name, || self.around.stat(field)).map(Some)
    }

    /// Refuses a field that has no single value before a fight.
    fn stat_of(&self, id: RecordId, field: usize, name: &Name, read: impl Fn() -> Result<Datum>) -> Result<Figure> {
        let declared = &self.body.rules.record(id).fields[field];
        let unknown = |why: &str| Err(name.span.error(format!("this formula needs `{}`, which {why}", name.text)));
        if !matches!(declared.kind, FieldKind::Stat(_)) {
            return unknown("has a value only in a fight");
        }
        match read()? {
            Datum::None => Ok((declared.ty.clone().optional(), Datum::None)),
            Datum::Derived(_) => unknown("is left to the rules: give it a value"),
            Datum::Dice(_) if *declared.ty.present() == Type::Int => {
                unknown("is rolled for each fight: give it one value")
            }
            datum => Ok((declared.ty.clone(), datum)),
        }
    }

    /// `or` joins two conditions, or gives what stands in for a value that is not there.
    fn either(&self, left: &Expr, right: &Expr, hint: Option<&Type>) -> Result<Figure> {
        match self.maybe(left, hint)? {
            (_, Datum::Bool(false)) => Ok(typed(Datum::Bool(self.holds(right)?))),
            (_, Datum::None) => self.maybe(right, hint),
            first => Ok(first),
        }
    }

    /// `+` also joins texts, and lists.
    fn arithmetic(&self, operator: Arithmetic, left: &Expr, right: &Expr, span: Span) -> Result<Figure> {
        let joined = match (self.value(left, None)?, operator) {
            ((ty @ Type::List(_), first), Arithmetic::Add) => {
                let second = self.of_type(right, &ty)?;
                (ty, first.parts().iter().chain(second.parts()).cloned().collect())
            }
            ((_, Datum::Text(first)), Arithmetic::Add)
                if let Datum::Text(second) = self.of_type(right, &Type::Text)? =>
            {
                typed(Datum::Text(format!("{first}{second}").into()))
            }
            ((_, first), _) => return fold(operator, first, self.value(right, None)?.1, span),
        };
        match &joined.1 {
            Datum::Text(text) if text.len() > Datum::MOST_VALUES => Err(span.error("this text is too long")),
            list if list.is_too_large() => Err(span.error("a list may hold at most 100,000 values")),
            _ => Ok(joined),
        }
    }

    fn list(&self, items: &[Expr], hint: Option<&Type>) -> Result<Figure> {
        // One list given for a table stands for every entry.
        let hint = if let Some(Type::Table(_, entry)) = hint { Some(&**entry) } else { hint };
        let ty = match hint.and_then(Type::item) {
            Some(item) => item.clone(),
            None => items.iter().try_fold(self.value(&items[0], None)?.0, |shared, item| {
                self.body.unify(&shared, &self.value(item, None)?.0, item.span)
            })?,
        };
        let values = items.iter().map(|item| self.of_type(item, &ty)).collect::<Result<_>>()?;
        Ok((ty.list(), values))
    }

    fn compare(&self, comparison: Comparison, left: &Expr, right: &Expr) -> Result<bool> {
        let (ty, first) = self.maybe(left, None)?;
        if matches!(comparison, Comparison::Equal | Comparison::Unequal) {
            let is_of_none = first == Datum::None || matches!(right.kind, ExprKind::Literal(Datum::None));
            if is_of_none || !ty.present().is_numeric() {
                return Ok((first == self.of_type(right, &ty.optional())?) == (comparison == Comparison::Equal));
            }
        }
        let ((ty, first), (other, second)) = (present((ty, first), left)?, self.value(right, None)?);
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
}

/// The figure of `syntax` without its `?`. It is an error if there is none.
fn present((ty, datum): Figure, syntax: &Expr) -> Result<Figure> {
    if datum != Datum::None {
        return Ok((ty.present().clone(), datum));
    }
    Err(match &syntax.kind {
        ExprKind::Name(name) => syntax.span.error(format!("this formula needs `{name}`, which this unit lacks")),
        ExprKind::Field(_, name) => name.span.error(format!("this formula needs `{}`, which is not given", name.text)),
        ExprKind::Index(_, index) => index.span.error("this formula needs an item that the list does not have"),
        _ => syntax.span.error("this formula needs a value, and there is none"),
    }
    .help("`or` gives one in its place, as in `level or 1`"))
}
