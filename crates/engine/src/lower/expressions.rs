//! Lowers expressions.

use warodds_lang::diagnostic::Result;
use warodds_lang::rules::{Expr, ExprKind, Place, Variable};

use super::Lowering;
use super::decisions::Choosing;
use super::first_values::looks_around;
use super::values::{Binding, Value};
use crate::program::op::Reg;

impl Lowering<'_> {
    pub(super) fn word(&mut self, expr: &Expr) -> Result<Reg> {
        Ok(self.expression(expr)?.word())
    }

    pub(super) fn expression(&mut self, expr: &Expr) -> Result<Value> {
        let value = self.descend(expr.span, |this| this.unguarded_expression(expr))?;
        if self.views.as_ref().is_some_and(|views| views.sight.shows(expr)) {
            self.show_value(&value, &expr.ty)?;
        }
        Ok(self.marked_condition(expr, value))
    }

    /// As `expression`, but a variable's list is not copied, unless any of `later` could change it while it is in use.
    pub(super) fn glance<'e>(&mut self, expr: &Expr, mut later: impl Iterator<Item = &'e Expr>) -> Result<Value> {
        match &expr.kind {
            ExprKind::Read(place) if expr.ty.item().is_some() && !later.any(|later| self.rules.may_change(later)) => {
                self.descend(expr.span, |this| this.read(place, &expr.ty))
            }
            _ => self.expression(expr),
        }
    }

    /// The value of a `return`. A local's list is not copied, since nothing can change it any more.
    pub(super) fn last_value(&mut self, expr: &Expr) -> Result<Value> {
        match &expr.kind {
            _ if expr.ty.item().is_none() => self.expression(expr),
            ExprKind::Read(Place { variable: Variable::Local(_), .. }) => self.glance(expr, std::iter::empty()),
            ExprKind::If(condition, yes, no) => self.descend(expr.span, |this| {
                let condition = this.word(condition)?;
                this.either(condition, &expr.ty, |this| this.last_value(yes), |this| this.last_value(no))
            }),
            _ => self.expression(expr),
        }
    }

    /// The words of a local, or of a stat that is made in one. An event has dozens, which are slow to copy for each read.
    fn words_in_local(&self, kind: &ExprKind) -> Option<&[Reg]> {
        match *kind {
            _ if self.marks.is_some() => None,
            ExprKind::Local(local) => match &self.call.locals[local] {
                Binding::Fixed(Value::Words(words)) => Some(words),
                _ => None,
            },
            ExprKind::Stat(ref owner, record, field) if self.trait_with_copies(record).is_none() => {
                let own = self.words_of_stat(record, field)?;
                Some(&self.words_in_local(&owner.kind)?[own])
            }
            _ => None,
        }
    }

    fn unguarded_expression(&mut self, Expr { kind, ty, span }: &Expr) -> Result<Value> {
        self.has_looked_around |= looks_around(kind, ty);
        match kind {
            ExprKind::Word(value) => Ok(self.builder.constant(*value).into()),
            ExprKind::Constant(id) => Ok(self.constant(*id)),
            ExprKind::Local(local) => match &self.call.locals[*local] {
                Binding::Fixed(value) => Ok(value.clone()),
                _ => unreachable!("the checker saw a `let`"),
            },
            ExprKind::Let(local, value, body) => {
                let value = self.expression(value)?;
                let value = self.snapshot(value);
                self.bind(*local, Binding::Fixed(value));
                self.expression(body)
            }
            ExprKind::Read(place) => self.read(place, ty).and_then(|value| self.copied(value, ty)),
            ExprKind::Stat(..) if let Some(words) = self.words_in_local(kind) => Ok(Value::Words(words.into())),
            ExprKind::Stat(owner, record, field) => {
                let owner = match self.words_in_local(&owner.kind) {
                    Some(&[row, ..]) if self.words_of_stat(*record, *field).is_none() => row.into(),
                    _ => self.expression(owner)?,
                };
                Ok(self.stat(&owner, *record, *field))
            }
            ExprKind::Make(base, record, stats) => self.make(base, *record, stats),
            ExprKind::Change(change, place, of, arguments) => self.change(*change, (place, of), arguments, *span),
            ExprKind::Index(owner, index) => match (self.expression(owner)?, self.word(index)?) {
                (Value::List(list), number) => {
                    self.list_place(number, [list.len; 2], index.span).map(|place| self.list_item(&list, place, ty))
                }
                (table, key) => Ok(self.table_entry(table.word(), key, ty)),
            },
            ExprKind::List(items) => self.literal_list(items, ty),
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, ty, *span),
            ExprKind::If(condition, yes, no) => {
                let condition = self.word(condition)?;
                self.either(condition, ty, |this| this.expression(yes), |this| this.expression(no))
            }
            ExprKind::OrElse(optional, fallback) => {
                let (present, inner) = self.expression(optional)?.split();
                let kept = if *ty == optional.ty { Value::optional(self.builder.constant(1), &inner) } else { inner };
                self.either(present, ty, |_| Ok(kept), |this| this.expression(fallback))
            }
            ExprKind::Call(function, arguments) => self.call(*function, arguments, *span),
            ExprKind::Raise(number, event) => self.raise(*number, event, *span),
            ExprKind::Give(gift) => self.give(gift, *span).map(Value::from),
            ExprKind::Query(reduction, query) => self.reduce(*reduction, query, ty, *span),
            ExprKind::Choose { decision, options, default, owner } => {
                self.choose(Choosing { decision: *decision, options, default, owner: owner.as_deref(), span: *span })
            }
        }
    }
}
