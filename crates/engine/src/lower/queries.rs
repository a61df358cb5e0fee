//! Lowers queries. One with no condition needs no loop.

use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::rules::{Arithmetic, Comparison, Expr, ExprKind, Query, Reduction};
use warodds_lang::types::Type;

use super::Lowering;
use super::filters::Matches;
use super::lists::KnownItems;
use super::values::{Binding, Value, Words};
use crate::program::bounds::Bounds;
use crate::program::code::{Block, Statement};
use crate::program::op::{Ask, Draw, Lead, Op, Operator, Reg};

impl Lowering<'_> {
    pub(super) fn reduce(&mut self, reduction: Reduction, query: &Query, ty: &Type, span: Span) -> Result<Value> {
        let source = self.glance(&query.source, query.clauses())?;
        if let Some(value) = self.reduce_known(reduction, query, &source, ty)? {
            return Ok(value);
        }
        let matches = &match reduction {
            Reduction::All => Matches::as_written(query, source),
            _ => self.matches(query, source, false)?,
        };
        let (source, source_ty, unfiltered) = (&matches.source, &query.source.ty, matches.is_unfiltered());
        let picked = match reduction {
            Reduction::List => return self.gather(query, matches, true).map(Value::List),
            Reduction::Count if unfiltered => return self.len(source, source_ty).map(Value::from),
            Reduction::Any if unfiltered && *source_ty == Type::Group => {
                return Ok(self.builder.query(Ask::Any, source.word(), None).into());
            }
            Reduction::Any if unfiltered && source_ty.item().is_some() => {
                return self.len(source, source_ty).map(|len| self.builder.is_positive(len).into());
            }
            Reduction::Count | Reduction::Sum => return self.sum(reduction, query, matches, ty, span),
            Reduction::Any | Reduction::All => {
                return self.search(query, matches, reduction == Reduction::Any).map(Value::from);
            }
            Reduction::Min | Reduction::Max if query.keys.is_empty() => {
                return self.extreme(query, matches, ty.present(), reduction, span);
            }
            Reduction::First | Reduction::Min | Reduction::Max if !query.keys.is_empty() => {
                match self.leader(query, matches, reduction == Reduction::Max)? {
                    Some(leader) => leader,
                    None => self.best(query, matches, reduction == Reduction::Max)?,
                }
            }
            _ if let Some(weight) = &query.weight => self.weighted(query, matches, weight)?,
            _ if unfiltered => self.pick(reduction, source, source_ty, &query.item_ty)?,
            // A bag may hold more than a list can.
            Reduction::Random if let Type::Bag(_) = source_ty => {
                self.weighted(query, matches, &Expr { kind: ExprKind::Word(1), ty: Type::Int, span })?
            }
            Reduction::Random => {
                let list = Value::List(self.gather(query, matches, false)?);
                self.pick(reduction, &list, &query.item_ty.clone().list(), &query.item_ty)?
            }
            _ => self.find(query, matches, reduction == Reduction::First)?,
        };
        let Some(value) = &query.value else { return Ok(picked) };
        let (found, item) = picked.split();
        let mapped = |this: &mut Self| {
            this.bind(query.item, Binding::Fixed(item));
            this.expression(value).map(|value| Value::optional(this.builder.constant(1), &value))
        };
        self.either(found, ty, mapped, |this| Ok(this.placeholder(ty)))
    }

    /// Answers a question about the scenario itself now, so that rules can test for a mechanic at no cost.
    fn reduce_known(
        &mut self,
        reduction: Reduction,
        query: &Query,
        source: &Value,
        ty: &Type,
    ) -> Result<Option<Value>> {
        use Reduction::*;
        let of_ints = matches!(reduction, Min | Max | Sum) && query.keys.is_empty() && *ty.present() == Type::Int;
        if !(of_ints || matches!(reduction, Count | Any | All) && query.filter.is_some()) {
            return Ok(None);
        }
        let Some(known) = self.known_items(query, source, query.value.as_ref())? else { return Ok(None) };
        let result = |KnownItems { kept, left_out }: &KnownItems| {
            let mut values = kept.iter().map(|(_, words)| words[0]);
            match reduction {
                Count => Some(vec![kept.len() as i64]),
                Any => Some(vec![(!kept.is_empty()).into()]),
                All => Some(vec![(*left_out == 0).into()]),
                Sum => values.try_fold(0, i64::checked_add).map(|sum| vec![sum]),
                _ => Some(
                    if reduction == Min { values.min() } else { values.max() }.map_or(vec![0, 0], |best| vec![1, best]),
                ),
            }
        };
        // With more units, each of these but a sum moves only one way. So what holds at both ends holds between.
        let agrees = |other: &KnownItems| match reduction {
            Sum => other.kept == known[0].kept,
            _ => result(other) == result(&known[0]),
        };
        let words = result(&known[0]).filter(|_| known[1..].iter().all(agrees));
        Ok(words.map(|words| Value::of(words.into_iter().map(|word| self.builder.constant(word)))))
    }

    /// The first, the last or a random item of a whole source.
    fn pick(&mut self, reduction: Reduction, source: &Value, ty: &Type, item: &Type) -> Result<Value> {
        if *ty == Type::Group && reduction != Reduction::Random {
            let unit =
                self.member(if reduction == Reduction::First { Ask::First } else { Ask::Last }, source.word(), None)?;
            return Ok(Value::of([self.builder.query(Ask::Any, source.word(), None), unit]));
        }
        let len = self.len(source, ty)?;
        let place = match reduction {
            Reduction::First => self.builder.constant(0),
            Reduction::Last => {
                let filled = self.builder.binary_with(Operator::Max, len, 1);
                self.builder.binary_with(Operator::Subtract, filled, 1)
            }
            _ => self.builder.draw(Draw::Below(len)),
        };
        Ok(Value::optional(self.builder.is_positive(len), &self.item_at(source, ty, item, place)?))
    }

    /// Registers for an optional value that starts as missing.
    pub(super) fn missing(&mut self, ty: &Type) -> Words {
        let words = [Bounds::BOOL].into_iter().chain(self.word_bounds(ty));
        words.map(|bounds| self.builder.variable_from(bounds, bounds.clamp(0))).collect()
    }

    pub(super) fn keep(&mut self, kept: &[Reg], value: &Value) {
        let value = Value::optional(self.builder.constant(1), value);
        for (&to, &from) in kept.iter().zip(value.words()) {
            self.builder.assign(to, from);
        }
    }

    fn find(&mut self, query: &Query, matches: &Matches, first: bool) -> Result<Value> {
        let (kept, mut met) = (self.missing(&query.item_ty), Vec::new());
        self.each_match(query, matches, &mut |this, item, exits| {
            this.keep(&kept, &item);
            met.push(item);
            if first {
                this.builder.push(Statement::Break(exits.done));
            }
            Ok(())
        })?;
        Ok(self.one_of(&kept, &met))
    }

    /// An item that was kept, with the bounds of those that it can be. So what all of those have in common folds.
    fn one_of(&mut self, kept: &[Reg], met: &[Value]) -> Value {
        let mut words: Words = kept.into();
        for (place, word) in words[1..].iter_mut().enumerate() {
            if let Some(bounds) = met.iter().map(|item| self.builder.bounds(item.words()[place])).reduce(Bounds::hull) {
                *word = self.builder.clamp(*word, bounds);
            }
        }
        if met.is_empty() {
            words[0] = self.builder.constant(0);
        }
        Value::Words(words)
    }

    /// Each item replaces the pick so far with the chance of its weight over the total so far, so no list is needed.
    fn weighted(&mut self, query: &Query, matches: &Matches, weight: &Expr) -> Result<Value> {
        let (kept, Expr { ty, span, .. }) = (self.missing(&query.item_ty), weight);
        let total = self.zero_variable(ty);
        self.each_match(query, matches, &mut |this, item, _| {
            let weight = this.expression(weight)?;
            let counts = this.builder.is_positive(weight.word());
            this.when(counts, |this| {
                let sum = this.arithmetic(Arithmetic::Add, &total, &weight, ty, *span);
                let [top, bottom] = match ty {
                    Type::Int => [weight.word(), sum.word()],
                    _ => {
                        let share = this.arithmetic(Arithmetic::Divide, &weight, &sum, ty, *span);
                        this.probability(&share, ty, *span)
                    }
                };
                let is_picked = this.builder.draw(Draw::Chance(top, bottom));
                this.builder.assign_all(total.words(), sum.words());
                this.when(is_picked, |this| {
                    this.keep(&kept, &item);
                    Ok(())
                })
            })
        })?;
        Ok(Value::Words(kept))
    }

    fn zero_variable(&mut self, ty: &Type) -> Value {
        Value::of(self.word_bounds(ty).into_iter().map(|bounds| self.builder.variable_from(bounds, bounds.clamp(0))))
    }

    /// `any` stops at the first item that passes, and `all` at the first that does not.
    fn search(&mut self, query: &Query, matches: &Matches, any: bool) -> Result<Reg> {
        let (result, decided) =
            (self.builder.variable_from(Bounds::BOOL, (!any).into()), self.builder.constant(any.into()));
        let can_decide = self.each_with_verdict(query, matches, any, &mut |this, _, exits| {
            this.builder.assign(result, decided);
            this.builder.push(Statement::Break(exits.done));
            Ok(())
        })?;
        Ok(if can_decide { result } else { self.builder.constant((!any).into()) })
    }

    fn sum(&mut self, reduction: Reduction, query: &Query, matches: &Matches, ty: &Type, span: Span) -> Result<Value> {
        let total = match reduction {
            Reduction::Count => self.builder.variable_from(Bounds::new(0, i64::MAX), 0).into(),
            _ => self.zero_variable(ty),
        };
        let can_be_any = self.each_match(query, matches, &mut |this, item, _| {
            if reduction == Reduction::Count {
                this.builder.increment(total.word());
                return Ok(());
            }
            let term = query.value.as_ref().map_or(Ok(item), |value| this.expression(value))?;
            let sum = this.arithmetic(Arithmetic::Add, &total, &term, ty, span);
            for (&to, &from) in total.words().iter().zip(sum.words()) {
                this.builder.assign(to, from);
            }
            Ok(())
        })?;
        Ok(if can_be_any || *ty != Type::Int { total } else { self.builder.constant(0).into() })
    }

    /// The least or the greatest of some numbers.
    fn extreme(
        &mut self,
        query: &Query,
        matches: &Matches,
        ty: &Type,
        reduction: Reduction,
        span: Span,
    ) -> Result<Value> {
        let kept = Value::Words(self.missing(ty));
        let comparison = if reduction == Reduction::Min { Comparison::Less } else { Comparison::Greater };
        let can_be_any = self.each_match(query, matches, &mut |this, item, _| {
            let value = query.value.as_ref().map_or(Ok(item), |value| this.expression(value))?;
            let (found, best) = kept.split();
            let (first, better) = (this.builder.not(found), this.compare(comparison, &value, &best, ty, span));
            let wins = this.builder.binary(Operator::Max, first, better);
            this.when(wins, |this| {
                this.keep(kept.words(), &value);
                Ok(())
            })
        })?;
        Ok(if can_be_any { kept } else { self.placeholder(&Type::Optional(ty.clone().into())) })
    }

    /// As `best`, if the items are all of a group and the one key is a field that changes, such as health.
    fn leader(&mut self, query: &Query, matches: &Matches, greatest: bool) -> Result<Option<Value>> {
        let [(key @ Expr { kind: ExprKind::Read(_), ty: Type::Int, .. }, descends)] = &query.keys[..] else {
            return Ok(None);
        };
        if query.source.ty != Type::Group || !matches.is_unfiltered() || query.draws_lots || self.order.is_some() {
            return Ok(None);
        }
        let (roster, group) = (&self.builder.frame.roster, matches.source.word());
        let (units, emitted) = (roster.extent(self.builder.bounds(group)), self.builder.emitted);
        let unit = self.builder.register(units);
        self.bind(query.item, Binding::Fixed(unit.into()));
        let (code, key) = self.capture(Block::new(), |this| this.word(key))?;
        self.builder.emitted = emitted;
        let array = match code[..] {
            [Statement::Op(Op::Load { to, array, index })] if (to, index) == (key, unit) => array,
            _ => return Ok(None),
        };
        let (greatest, otherwise) = (greatest != *descends, units.high as u32);
        let leader = self.builder.effect(units, |to| Op::Lead(Lead { to, group, array, greatest, otherwise }));
        Ok(Some(Value::of([self.builder.query(Ask::Any, group, None), leader])))
    }

    /// The item with the least keys, or the greatest. Of equals it is the first, unless lots are drawn.
    fn best(&mut self, query: &Query, matches: &Matches, greatest: bool) -> Result<Value> {
        let (kept, mut met) = (self.missing(&query.item_ty), Vec::new());
        let key_type = |ty: &Type| if *ty == Type::Number { Type::Number } else { Type::Int };
        let best_keys: Vec<Words> = query.keys.iter().map(|(key, _)| self.missing(&key_type(&key.ty))).collect();
        let equals = self.builder.variable_from(Bounds::new(0, i64::MAX), 0);
        self.each_match(query, matches, &mut |this, item, _| {
            let keys = query.keys.iter().map(|(key, _)| this.key(key)).collect::<Result<Vec<_>>>()?;
            let (mut better, mut is_tied) = (this.builder.constant(0), kept[0]);
            for (((expr, descends), &key), best) in query.keys.iter().zip(&keys).zip(&best_keys).rev() {
                let (key, best, ty) = (Value::of(key), Value::of(best[1..].iter().copied()), key_type(&expr.ty));
                let ahead = if *descends == greatest { Comparison::Less } else { Comparison::Greater };
                let [ahead, level] =
                    [ahead, Comparison::Equal].map(|comparison| this.compare(comparison, &key, &best, &ty, expr.span));
                let later = this.builder.binary(Operator::Min, level, better);
                better = this.builder.binary(Operator::Max, ahead, later);
                is_tied = this.builder.binary(Operator::Min, is_tied, level);
            }
            let first = this.builder.not(kept[0]);
            let wins = this.builder.binary(Operator::Max, first, better);
            let wins = if query.draws_lots { this.wins_lot(equals, wins, is_tied)? } else { wins };
            this.when(wins, |this| {
                for (best, &key) in best_keys.iter().zip(&keys) {
                    this.keep(best, &Value::of(key));
                }
                this.keep(&kept, &item);
                met.push(item);
                Ok(())
            })
        })?;
        Ok(self.one_of(&kept, &met))
    }

    /// The nth of equal items takes the lead with a chance of 1/n. `equals` counts them.
    fn wins_lot(&mut self, equals: Reg, is_ahead: Reg, is_tied: Reg) -> Result<Reg> {
        let one = self.builder.constant(1);
        let count = self.builder.select(is_ahead, one, equals);
        self.builder.assign(equals, count);
        let lot = |this: &mut Self| {
            this.builder.increment(equals);
            Ok(this.builder.draw(Draw::Chance(one, equals)).into())
        };
        Ok(self.either(is_tied, &Type::Bool, lot, |_| Ok(is_ahead.into()))?.word())
    }
}
