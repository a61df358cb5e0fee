//! Queries: `count(u in foes where u.armed)`, and the head of a `for`.

use super::{Body, sound, word};
use crate::diagnostic::{Result, Span};
use crate::rules::*;
use crate::syntax::{self, Name};
use crate::types::Type;

impl Body<'_> {
    /// Something to go through, and the type of its items.
    pub(super) fn source(&mut self, syntax: &syntax::Expr) -> Result<(Expr, Type)> {
        let source = self.plain(syntax, Some(&Type::Group))?;
        self.items_of(source)
    }

    pub(super) fn items_of(&self, source: Expr) -> Result<(Expr, Type)> {
        match source.ty.clone() {
            Type::SIDE | Type::Group => Ok((self.convert(source, &Type::Group)?, Type::UNIT)),
            Type::List(item) | Type::Bag(item) => Ok((source, *item)),
            Type::Range => Ok((source, Type::Int)),
            other => Err(source
                .span
                .error(format!("expected a side, a group, a list, a bag or a range, found {}", self.quoted(&other)))),
        }
    }

    /// Leaves the item in scope.
    pub(super) fn query(&mut self, syntax: &syntax::Query) -> Result<Query> {
        let (source, item_ty) = self.source(&syntax.source)?;
        let item = self.declare(&syntax.item, item_ty.clone(), false)?;
        let filter = syntax.filter.as_ref().map(|filter| self.condition(filter)).transpose()?;
        let draws_lots = syntax.keys.last().is_some_and(|(key, _)| self.is_lot(key));
        let written = &syntax.keys[..syntax.keys.len() - usize::from(draws_lots)];
        let mut keys =
            written.iter().map(|(key, descends)| Ok((self.key(key)?, *descends))).collect::<Result<Vec<_>>>()?;
        match syntax.keys.last() {
            Some((lot, _)) if draws_lots => {
                self.note_effect(Effect::Chance, lot.span);
                keys.extend(keys.is_empty().then(|| (word(0, Type::Int, lot.span), false)));
            }
            _ => self.warn_of_unfair_ties(&keys),
        }
        let weight = syntax.weight.as_ref().map(|weight| self.numeric(weight)).transpose()?;
        let value = syntax.value.as_ref().map(|value| self.plain(value, None)).transpose()?;
        Ok(Query {
            item,
            item_name: syntax.item.text.clone(),
            item_ty,
            source,
            filter,
            keys,
            draws_lots,
            weight,
            value,
        })
    }

    /// The key `random`, unless the rules have a value of that name.
    fn is_lot(&self, key: &syntax::Expr) -> bool {
        matches!(&key.kind, syntax::ExprKind::Name(name) if name == "random") && !self.has_value("random", key.span)
    }

    fn key(&mut self, syntax: &syntax::Expr) -> Result<Expr> {
        if self.is_lot(syntax) {
            return Err(syntax.span.error("`random` leaves no ties, so it is the last key"));
        }
        let key = self.plain(syntax, None)?;
        match key.ty {
            Type::Dice => self.note_effect(Effect::Chance, key.span),
            _ => self.require_comparable(&key.ty, Comparison::Less, key.span)?,
        }
        Ok(key)
    }

    pub(super) fn query_call(&mut self, name: &Name, syntax: &syntax::Query, span: Span) -> Result<Expr> {
        let reduction = Reduction::named(&name.text).ok_or_else(|| name.span.error("this is not a query"))?;
        let query = self.scoped(|body| body.query(syntax))?;
        self.reduce(reduction, name, query, span)
    }

    /// `count(foes)`.
    pub(super) fn reduce_whole(
        &mut self,
        reduction: Reduction,
        name: &Name,
        source: &syntax::Expr,
        span: Span,
    ) -> Result<Expr> {
        let (source, item_ty) = self.source(source)?;
        self.reduce(reduction, name, Query::of_all(self.locals.len(), item_ty, source), span)
    }

    fn reduce(&mut self, reduction: Reduction, name: &Name, query: Query, span: Span) -> Result<Expr> {
        use Reduction::*;
        let item = Expr { kind: ExprKind::Local(query.item), ty: query.item_ty.clone(), span: query.source.span };
        let value = query.value.as_ref().unwrap_or(&item);
        if let Some((key, _)) = query.keys.first().filter(|_| !matches!(reduction, First | Min | Max | List)) {
            let help = match reduction {
                Random => "for uneven chances, write `random(u in foes weighted u.threat)`",
                _ => "`first`, `min`, `max`, `list` and `for` do",
            };
            return Err(key.span.error(format!("`{}` takes no `by`", name.text)).help(help));
        }
        if let Some(weight) = query.weight.as_ref().filter(|_| reduction != Random) {
            return Err(weight.span.error("only `random` takes `weighted`"));
        }
        if query.value.is_some() && matches!(reduction, Count | Any | All) {
            return Err(value
                .span
                .error(format!("`{}` takes no `of`", name.text))
                .help("give the condition with `where`"));
        }
        let by_value = matches!(reduction, Min | Max) && query.keys.is_empty();
        if (reduction == Sum || by_value) && !value.ty.is_numeric() {
            let clause = if reduction == Sum { "of" } else { "by" };
            let error = value.span.error(format!("`{}` needs numbers, not {}", name.text, self.quoted(&value.ty)));
            return Err(error.help(format!("say which, as in `{}(u in units {clause} u.health)`", name.text)));
        }
        let picks = matches!(reduction, First | Last | Random | Min | Max) && !by_value;
        if picks && (query.item_ty.item().is_some() || value.ty.item().is_some()) {
            let error = span.error(format!("`{}` cannot pick a list or a bag, which cannot be `none`", name.text));
            return Err(error.help(format!("pick its number: `{}(n in 1..count(rows) …)`", name.text)));
        }
        let ty = match reduction {
            Count => Type::Int,
            Any => Type::Bool,
            All if query.filter.is_none() => {
                return Err(span.error("`all` needs a condition, as in `all(u in foes where u.armed)`"));
            }
            All => Type::Bool,
            Sum => value.ty.clone(),
            List => sound(value.ty.clone().list(), span)?,
            First | Last | Random | Min | Max => sound(value.ty.clone().optional(), span)?,
        };
        if reduction == Random {
            self.note_effect(Effect::Chance, span);
        }
        Ok(Expr { kind: ExprKind::Query(reduction, Box::new(query)), ty, span })
    }
}
