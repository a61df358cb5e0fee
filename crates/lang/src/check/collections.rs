//! What changes a list or a bag: `+=`, `-=`, `draw`, `take` and `insert`.

use super::effects::Deed;
use super::{Body, builtin, word};
use crate::datum::Datum;
use crate::diagnostic::{Result, Span};
use crate::rules::*;
use crate::syntax::{self, ExprKind as Written};
use crate::types::Type;

fn change(change: Change, place: Place, of: Type, arguments: impl Into<Vec<Expr>>, ty: Type, span: Span) -> Expr {
    Expr { kind: ExprKind::Change(change, Box::new(place), of, arguments.into()), ty, span }
}

fn require_capacity(place: &Place, ty: &Type, span: Span) -> Result<()> {
    if matches!(ty, Type::List(_)) && place.room.outer().is_none() {
        let error = span.error("a list that grows needs a capacity");
        return Err(error.help("declare it with one, as in `var line: [unit] up to 10 = []`"));
    }
    Ok(())
}

/// Whether it is written out in brackets or braces, in any of its cases. It then takes its type from where it goes.
fn is_literal(syntax: &syntax::Expr) -> bool {
    match &syntax.kind {
        Written::List(_) | Written::Table(_) => true,
        // One item that may be missing.
        Written::If(_, yes, no) if [yes, no].iter().any(|arm| matches!(arm.kind, Written::Literal(Datum::None))) => {
            false
        }
        Written::If(_, yes, no) => is_literal(yes) || is_literal(no),
        Written::Match(_, arms) => arms.iter().any(|arm| is_literal(&arm.body)),
        _ => false,
    }
}

impl Body<'_> {
    /// `hand += card`. An item that is `none` changes nothing.
    pub(super) fn add_or_remove(
        &mut self,
        place: Place,
        ty: Type,
        operator: Arithmetic,
        syntax: &syntax::Expr,
        span: Span,
    ) -> Result<Statement> {
        let item = ty.item().expect("only a list or a bag has items");
        let value = match item {
            _ if !is_literal(syntax) => self.expression(syntax, Some(item))?,
            // For a list of lists, `[…]` is one item if it can be.
            Type::List(_) | Type::Bag(_) | Type::Table(..) => {
                self.typed(syntax, item).or_else(|error| self.typed(syntax, &ty).or(Err(error)))?
            }
            _ => self.expression(syntax, Some(&ty))?,
        };
        let is_many = value.ty != *item && (value.ty.item().is_some() || matches!(value.ty, Type::Group | Type::Range));
        let which = match (operator, is_many, &ty) {
            (Arithmetic::Add, false, _) => Change::Add,
            (Arithmetic::Add, true, _) => Change::AddAll,
            (Arithmetic::Subtract, false, _) => Change::Remove,
            (Arithmetic::Subtract, true, Type::Bag(_)) => Change::RemoveAll,
            (Arithmetic::Subtract, ..) => {
                let error = span.error("`-=` takes one item out of a list");
                return Err(error.help("keep some with `row = list(x in row where …)`"));
            }
            _ => return Err(span.error(format!("{} takes `=`, `+=` and `-=`", self.quoted(&ty)))),
        };
        if operator == Arithmetic::Add {
            require_capacity(&place, &ty, span)?;
        } else {
            self.require_comparable(item, Comparison::Equal, span)?;
        }
        let apply = |value| Statement::Evaluate(change(which, place, ty.clone(), [value], Type::Nothing, span));
        if is_many {
            return self.collected(value, &ty).map(apply);
        }
        if value.ty == *value.ty.present() {
            return self.convert(value, item).map(apply);
        }
        self.scoped(|body| {
            let (local, held) = body.declare_unnamed(&value)?;
            let is_there =
                Statement::If(body.truth(held.clone())?, vec![apply(body.convert(held, item)?)], Block::new());
            let block = vec![
                Statement::Let { local, name: String::new(), mutable: false, value, room: Room::default() },
                is_there,
            ];
            Ok(Statement::If(word(1, Type::Bool, span), block, Block::new()))
        })
    }

    /// The items of any source, as a list or a bag.
    fn collected(&mut self, source: Expr, ty: &Type) -> Result<Expr> {
        if source.ty == *ty {
            return Ok(source);
        }
        let (span, (source, item)) = (source.span, self.items_of(source)?);
        let query = Box::new(Query::of_all(self.locals.len(), item.clone(), source));
        self.convert(Expr { kind: ExprKind::Query(Reduction::List, query), ty: item.list(), span }, ty)
    }

    /// `deck[wound] += 2`.
    pub(super) fn assign_copies(
        &mut self,
        target: Expr,
        operator: Option<Arithmetic>,
        value: &syntax::Expr,
        span: Span,
    ) -> Result<Statement> {
        let ExprKind::Builtin(_, arguments) = target.kind else { unreachable!("the caller saw a bag's entry") };
        let [bag, item] = <[Expr; 2]>::try_from(arguments).expect("an entry has a bag and an item");
        let (ty, arguments) = (bag.ty.clone(), [item, self.typed(value, &Type::Int)?]);
        Ok(Statement::Evaluate(change(Change::Copies(operator), self.place(bag)?, ty, arguments, Type::Nothing, span)))
    }

    /// `draw`, `take` or `insert`, whose first argument is changed. `None` if it is not called so.
    pub(super) fn call_that_changes(
        &mut self,
        name: &str,
        arguments: &[syntax::Expr],
        span: Span,
    ) -> Result<Option<Expr>> {
        let Some((target, rest)) = arguments.split_first() else { return Ok(None) };
        let target = self.expression(target, None)?;
        let of = target.ty.clone();
        let (which, parameters, ty) = match (name, &of, rest.len()) {
            ("draw", Type::Bag(item), 0) => (Change::Draw, Vec::new(), (**item).clone().optional()),
            ("draw", Type::Bag(_), 1) => (Change::DrawMany, vec![Type::Int], of.clone()),
            ("take", Type::Bag(_) | Type::List(_), 0) => (Change::TakeAll, Vec::new(), of.clone()),
            ("take", Type::List(item), 1) => (Change::TakeOne, vec![Type::Int], (**item).clone()),
            ("insert", Type::List(item), 2) => (Change::Insert, vec![Type::Int, (**item).clone()], Type::Nothing),
            _ => return Ok(None),
        };
        let place = self.place(target)?;
        match which {
            Change::Draw | Change::DrawMany => self.note_effect(Effect::Chance, span),
            Change::Insert => require_capacity(&place, &of, span)?,
            _ => {}
        }
        let arguments = rest.iter().zip(&parameters).map(|(argument, ty)| self.typed(argument, ty));
        Ok(Some(change(which, place, of, arguments.collect::<Result<Vec<_>>>()?, ty, span)))
    }

    /// `bag + more` or `bag - some`, each of which is an item or a bag.
    pub(super) fn combine(
        &mut self,
        operator: Arithmetic,
        bag: Expr,
        other: &syntax::Expr,
        span: Span,
    ) -> Result<Expr> {
        let (Type::Bag(item), Arithmetic::Add | Arithmetic::Subtract) = (&bag.ty, operator) else {
            let error = span.error(format!("{} takes no such sign", self.quoted(&bag.ty)));
            return Err(error.help("a bag takes `+` and `-`; copy a list to a `var`, and use `+=` or `-=` on that"));
        };
        let mut other = self.plain(other, Some(if is_literal(other) { &bag.ty } else { item }))?;
        if other.ty == **item {
            other = Expr { ty: other.ty.clone().list(), span: other.span, kind: ExprKind::List(vec![other]) };
        }
        self.union(operator, bag, other, span)
    }

    pub(super) fn union(&self, operator: Arithmetic, left: Expr, right: Expr, span: Span) -> Result<Expr> {
        let (ty, which) =
            (left.ty.clone(), if operator == Arithmetic::Add { Builtin::Union } else { Builtin::Without });
        Ok(builtin(which, [left, self.convert(right, &ty)?], ty, span))
    }

    /// A bag counts the copies of each record, so it tells them apart.
    pub(super) fn note_bags(&mut self, mut ty: &Type, span: Span) {
        while let Type::List(inner) | Type::Table(_, inner) | Type::Optional(inner) = ty {
            ty = inner;
        }
        if let Type::Bag(item) = ty
            && let Type::Record(id) = **item
        {
            self.note(Deed::Bag(id), span);
        }
    }
}
