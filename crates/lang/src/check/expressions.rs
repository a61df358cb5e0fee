//! Gives expressions their types.

use super::access::cast_member;
use super::conversions::unwrapped;
use super::effects::Deed;
use super::scope::Callee;
use super::{Body, builtin, sound, word};
use crate::datum::Datum;
use crate::diagnostic::{Result, Span};
use crate::rules::*;
use crate::syntax::{self, ExprKind as Written, Name, Operator};
use crate::types::{RecordId, Type};

pub(super) fn choice(condition: Expr, yes: Expr, no: Expr, span: Span) -> Expr {
    Expr { ty: yes.ty.clone(), kind: ExprKind::If(Box::new(condition), Box::new(yes), Box::new(no)), span }
}

impl Body<'_> {
    /// `hint` is the type that the place calls for. It settles `none`, `[]` and bare enum values, and converts nothing.
    pub(super) fn expression(&mut self, syntax: &syntax::Expr, hint: Option<&Type>) -> Result<Expr> {
        let value = self.expression_or_table(syntax, hint)?;
        match (&value.kind, &value.ty) {
            (ExprKind::Read(_), Type::Table(..)) => Err(value.span.error("a `var` table is used one entry at a time")),
            (_, Type::Nothing) => Err(self.mismatch(value.span, &value.ty, &value.ty)),
            (&ExprKind::Stat(_, record, field), _) if hint == Some(&Type::Bool) && self.is_switch(record, field) => {
                self.truth(value)
            }
            _ => Ok(value),
        }
    }

    fn is_switch(&self, record: RecordId, field: usize) -> bool {
        matches!(&self.rules.record(record).fields[field].kind, FieldKind::Stat(stat) if stat.is_switch)
    }

    pub(super) fn expression_or_table(&mut self, syntax: &syntax::Expr, hint: Option<&Type>) -> Result<Expr> {
        let span = syntax.span;
        match &syntax.kind {
            Written::Literal(Datum::None) if matches!(hint, Some(Type::Optional(_))) => {
                Ok(builtin(Builtin::Absent, [], hint.cloned().unwrap_or(Type::Nothing), span))
            }
            Written::Literal(Datum::Text(name))
                if self.cast.is_some()
                    && matches!(hint.map(Type::present), Some(&Type::UNIT | &Type::SIDE | Type::Group)) =>
            {
                let named = self.in_cast(name).ok_or_else(|| self.unknown_name(name, None, span))?;
                cast_member(named, name, hint.map(Type::present), span)
            }
            Written::Literal(Datum::Text(_)) if hint.is_some_and(|ty| ty.present().can_be_named()) => {
                self.evaluated(syntax, hint.map(Type::present))
            }
            Written::Literal(_) => self.evaluated(syntax, None),
            Written::Record(name, given) => self.record(name, given, span),
            Written::Table(_) => self.evaluated(syntax, hint),
            Written::Name(name) => self.name(name, hint, span),
            Written::Field(owner, name) => self.field(owner, name, span),
            Written::Index(..) if let Some(tally) = self.keyed_tally(syntax)? => Ok(tally),
            Written::Raise(keyword, event) => self.raise(keyword, event, span),
            Written::Index(owner, index) => self.index(owner, index, span),
            Written::Call(name, arguments) if matches!(self.callee(name)?, Some(Callee::Record)) => {
                let help = format!("give each with its name, as in `{}(field = value)`", name.text);
                match arguments.first() {
                    Some(first) => {
                        Err(first.span.error(format!("`{}` takes no value by its place", name.text)).help(help))
                    }
                    None => self.evaluated(syntax, None),
                }
            }
            Written::Call(name, arguments) => self.call(name, arguments, span),
            Written::Query(name, query) => self.query_call(name, query, span),
            Written::List(items) => self.list(syntax, items, hint.filter(|ty| ty.item().is_some())),
            Written::Not(inner) => Ok(builtin(Builtin::Not, [self.condition(inner)?], Type::Bool, span)),
            Written::Negate(inner) => {
                let value = self.plain(inner, Some(&Type::Int))?;
                self.arithmetic(Arithmetic::Subtract, word(0, Type::Int, span), value, span)
                    .or_else(|error| self.evaluated(syntax, None).or(Err(error)))
            }
            Written::Binary(operator, left, right) => self.binary(syntax, *operator, left, right, hint),
            Written::If(condition, yes, no) => {
                let condition = self.condition(condition)?;
                let (yes, no) = match hint {
                    Some(ty @ Type::Optional(_)) => (self.typed(yes, ty)?, self.typed(no, ty)?),
                    _ => self.alike(yes, no, hint)?,
                };
                Ok(choice(condition, yes, no, span))
            }
            Written::Choose(choice) => self.choose(choice, span),
            Written::Match(subject, arms) => self.match_value(subject, arms, hint, span),
            Written::Labelled(label, _) => {
                let error = label.span.error(format!("this call takes no `{} =`", label.text));
                Err(error.help("give the values in order, or compare with `==`"))
            }
        }
    }

    pub(super) fn evaluated(&mut self, syntax: &syntax::Expr, wanted: Option<&Type>) -> Result<Expr> {
        let (ty, datum) = self.evaluate(syntax, wanted)?;
        Ok(self.constant(ty, datum, syntax.span))
    }

    /// Two values converted to one type. One that cannot tell its own type takes the other's.
    fn alike(&mut self, left: &syntax::Expr, right: &syntax::Expr, hint: Option<&Type>) -> Result<(Expr, Expr)> {
        let swapped = self.leans(left) > self.leans(right);
        let (first, second) = if swapped { (right, left) } else { (left, right) };
        let needs_optional = matches!(second.kind, Written::Literal(Datum::None));
        let first = self.expression(first, hint)?;
        let hint =
            if needs_optional { sound(first.ty.clone().optional(), second.span)? } else { first.ty.present().clone() };
        let second = self.expression(second, Some(&hint))?;
        // Optional values of two types, such as `int?` and `number`, meet as plain ones.
        let (first, second) = if first.ty.present() == second.ty.present() {
            (first, second)
        } else {
            (unwrapped(first), unwrapped(second))
        };
        let ty = self.unify(&first.ty, &second.ty, second.span)?;
        let (first, second) = (self.convert(first, &ty)?, self.convert(second, &ty)?);
        Ok(if swapped { (second, first) } else { (first, second) })
    }

    /// How much a value needs to be told its type.
    fn leans(&self, syntax: &syntax::Expr) -> u8 {
        match &syntax.kind {
            Written::Literal(Datum::None) => 3,
            Written::Literal(Datum::Text(_)) | Written::Table(_) => 1,
            Written::List(items) if items.is_empty() => 1,
            Written::Name(text) => {
                let (name, meanings) = (Name { text: text.clone(), span: syntax.span }, self.meanings(text));
                let variants = meanings.iter().filter(|(_, meaning)| meaning.is_variant()).count();
                let is_variant = matches!(self.meaning(&name, None), Ok(Some(meaning)) if meaning.is_variant());
                // An enum's value that hides a value may still be meant as that one.
                if is_variant && variants < meanings.len() { 2 } else { u8::from(variants > 0) }
            }
            _ => 0,
        }
    }

    fn list(&mut self, syntax: &syntax::Expr, items: &[syntax::Expr], hint: Option<&Type>) -> Result<Expr> {
        if items.is_empty() || self.evaluate(syntax, hint).is_ok() {
            return self.evaluated(syntax, hint);
        }
        let wanted = hint.and_then(Type::item);
        let items = items.iter().map(|item| self.plain(item, wanted)).collect::<Result<Vec<_>>>()?;
        let item = match wanted {
            Some(ty) => ty.clone(),
            None => items.iter().try_fold(items[0].ty.clone(), |ty, item| self.unify(&ty, &item.ty, item.span))?,
        };
        let items = items.into_iter().map(|value| self.convert(value, &item)).collect::<Result<_>>()?;
        Ok(Expr { kind: ExprKind::List(items), ty: sound(item.list(), syntax.span)?, span: syntax.span })
    }

    fn binary(
        &mut self,
        whole: &syntax::Expr,
        operator: Operator,
        left: &syntax::Expr,
        right: &syntax::Expr,
        hint: Option<&Type>,
    ) -> Result<Expr> {
        let span = whole.span;
        match operator {
            Operator::And => Ok(choice(self.condition(left)?, self.condition(right)?, word(0, Type::Bool, span), span)),
            Operator::Or => self.or(left, right, hint, span),
            Operator::Range => Ok(builtin(
                Builtin::Range,
                [self.typed(left, &Type::Int)?, self.typed(right, &Type::Int)?],
                Type::Range,
                span,
            )),
            Operator::In => self.contains(left, right, span),
            Operator::Compare(comparison) => self.compare(comparison, left, right, span),
            Operator::Arithmetic(operator) => {
                let left = self.plain(left, Some(&Type::Int))?;
                if left.ty.item().is_some() {
                    return self.combine(operator, left, right, span);
                }
                let right = self.plain(right, Some(&Type::Int))?;
                if operator == Arithmetic::Multiply && [&left.ty, &right.ty].contains(&&Type::Dice) {
                    return self.times(whole, left, right);
                }
                // Constant dice combine into one distribution.
                self.arithmetic(operator, left, right, span).or_else(|error| self.evaluated(whole, None).or(Err(error)))
            }
        }
    }

    fn or(&mut self, left: &syntax::Expr, right: &syntax::Expr, hint: Option<&Type>, span: Span) -> Result<Expr> {
        let left = self.expression(left, hint)?;
        let left = self.through_missing_owner(left)?;
        let right = self.expression(right, Some(&left.ty))?;
        match (&left.ty, self.unify(left.ty.present(), right.ty.present(), span)) {
            (Type::Optional(inner), Ok(shared)) => {
                let ty = if right.ty == *right.ty.present() { (**inner).clone() } else { left.ty.clone() };
                if shared != **inner {
                    return Err(self.mismatch(right.span, &right.ty, inner));
                }
                Ok(Expr { kind: ExprKind::OrElse(Box::new(left), Box::new(self.convert(right, &ty)?)), ty, span })
            }
            _ => Ok(choice(self.truth(left)?, word(1, Type::Bool, span), self.truth(right)?, span)),
        }
    }

    /// In `card.cost or 0`, a card that is missing has no cost. Other values are left as they are.
    fn through_missing_owner(&mut self, mut value: Expr) -> Result<Expr> {
        let ty = value.ty.clone().optional();
        let (ExprKind::Stat(owner, ..) | ExprKind::Read(Place { variable: Variable::Field(owner, ..), .. })) =
            &mut value.kind
        else {
            return Ok(value);
        };
        let ExprKind::Builtin(Builtin::Unwrap, optional) = &mut owner.kind else { return Ok(value) };
        // On its own, a field that is a bool or optional already has a meaning here.
        if value.ty == ty || ty.flaw().is_some() || matches!(value.ty, Type::Table(..)) {
            return Ok(value);
        }
        let (span, local) = (value.span, self.locals.len());
        let held = Expr { kind: ExprKind::Local(local), ty: optional[0].ty.clone(), span };
        let optional = std::mem::replace(&mut optional[0], held.clone());
        if let ExprKind::Read(place) = &value.kind
            && !place.steps.is_empty()
        {
            return Err(span.error("this has an owner that may be missing").help("test that first with `if`"));
        }
        let chosen =
            choice(self.truth(held)?, self.convert(value, &ty)?, builtin(Builtin::Absent, [], ty.clone(), span), span);
        Ok(Expr { kind: ExprKind::Let(local, Box::new(optional), Box::new(chosen)), ty, span })
    }

    fn contains(&mut self, member: &syntax::Expr, collection: &syntax::Expr, span: Span) -> Result<Expr> {
        if let Some(has_it) = self.has_trait(member, collection, span)? {
            return Ok(has_it);
        }
        let (member, collection) = if let Written::List(_) = collection.kind {
            let member = self.plain(member, None)?;
            let collection = self.typed(collection, &sound(member.ty.clone().list(), member.span)?)?;
            (member, collection)
        } else {
            let (collection, item) = self.source(collection)?;
            (self.typed(member, &item)?, collection)
        };
        if self.rules.is_trait(&member.ty) {
            return Ok(self.among_traits(member, collection, span));
        }
        self.require_comparable(&member.ty, Comparison::Equal, member.span)?;
        Ok(builtin(Builtin::Contains, [member, collection], Type::Bool, span))
    }

    fn compare(
        &mut self,
        comparison: Comparison,
        left: &syntax::Expr,
        right: &syntax::Expr,
        span: Span,
    ) -> Result<Expr> {
        let is_with_bool = matches!(right.kind, Written::Literal(Datum::Bool(_)));
        let (mut left, mut right) = self.alike(left, right, is_with_bool.then_some(&Type::Bool))?;
        if !matches!(comparison, Comparison::Equal | Comparison::Unequal) {
            (left, right) = (unwrapped(left), unwrapped(right));
        }
        let with_none = [&left, &right].iter().any(|side| matches!(side.kind, ExprKind::Builtin(Builtin::Absent, _)));
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::Unequal);
        if !with_none && is_equality && self.rules.is_trait(left.ty.present()) {
            (left, right) = (self.number_of_trait(left), self.number_of_trait(right));
        } else if !with_none {
            self.require_comparable(&left.ty, comparison, left.span)?;
        }
        Ok(builtin(Builtin::Compare(comparison), [left, right], Type::Bool, span))
    }

    pub(super) fn require_comparable(&mut self, ty: &Type, comparison: Comparison, span: Span) -> Result<()> {
        match ty.present() {
            Type::Int | Type::Number | Type::Real | Type::Text | Type::Enum(_) | Type::Bool => Ok(()),
            Type::Template if matches!(comparison, Comparison::Equal | Comparison::Unequal) => Ok(()),
            &Type::Record(id) if matches!(comparison, Comparison::Equal | Comparison::Unequal) => {
                self.note(Deed::Identify(id), span);
                Ok(())
            }
            Type::Dice => Err(self.mismatch(span, &Type::Dice, &Type::Int)),
            other => {
                let error = span.error(format!("{} cannot be compared like this", self.quoted(other)));
                Err(error.help(if other.item().is_some() {
                    "ask with `any(…)` or `count(…)`"
                } else {
                    "compare one of its fields"
                }))
            }
        }
    }

    pub(super) fn arithmetic(&self, operator: Arithmetic, left: Expr, right: Expr, span: Span) -> Result<Expr> {
        let apply = |left, right, ty| Ok(builtin(Builtin::Arithmetic(operator), [left, right], ty, span));
        match (&left.ty, &right.ty, operator) {
            (Type::Dice, Type::Int, Arithmetic::Add | Arithmetic::Subtract) => return apply(left, right, Type::Dice),
            (&Type::Enum(id), Type::Int, Arithmetic::Add | Arithmetic::Subtract) => {
                return apply(left, right, Type::Enum(id));
            }
            (Type::Int, Type::Dice, Arithmetic::Add) => return apply(left, right, Type::Dice),
            _ => {}
        }
        if let Some(unfit) = [&left, &right].into_iter().find(|value| !value.ty.is_numeric()) {
            return Err(self.mismatch(unfit.span, &unfit.ty, &Type::Number));
        }
        let ty = match operator {
            Arithmetic::Divide if ![&left.ty, &right.ty].contains(&&Type::Real) => Type::Number,
            Arithmetic::Modulo => Type::Int,
            _ => self.unify(&left.ty, &right.ty, span)?,
        };
        apply(self.convert(left, &ty)?, self.convert(right, &ty)?, ty)
    }
}
