//! Lists made during a fight: written out, rolled, or gathered by a query and sorted.

use std::cmp::Ordering;

use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::order::Order;
use warodds_lang::rules::{Comparison, Expr, Query};
use warodds_lang::types::Type;

use super::Lowering;
use super::capacities::LONGEST_OPEN_LIST;
use super::filters::Matches;
use super::rows::{Column, Store};
use super::values::{Binding, List, Value};
use crate::program::bounds::Bounds;
use crate::program::op::{ArrayId, Draw, Op, Operator, Reg, Sort, SortKey};

/// An item of a list that is known before the fight: its keys as fractions, and its words.
type KnownItem = (Vec<[i64; 2]>, Vec<i64>);

#[derive(Default)]
pub struct KnownItems {
    pub kept: Vec<KnownItem>,
    pub left_out: usize,
}

/// Whether the length of a source is bounded by nothing in the data.
fn is_open(source: &Type) -> bool {
    matches!(source, Type::Range | Type::Bag(_))
}

impl Lowering<'_> {
    /// Checks an index counted from 1, and gives its place counted from 0. The message gives `len`.
    pub(super) fn list_place(&mut self, number: Reg, [last, len]: [Reg; 2], span: Span) -> Result<Reg> {
        let (early, late) =
            (self.builder.binary_with(Operator::Less, number, 1), self.builder.binary(Operator::Less, last, number));
        let outside = self.builder.binary(Operator::Max, early, late);
        self.when(outside, |this| {
            this.print_text("there is no item ");
            this.print(&number.into(), &Type::Int)?;
            this.print_text(" in a list of ");
            this.print(&len.into(), &Type::Int)?;
            this.fail(span, " (the first is item 1)");
            Ok(())
        })?;
        let number = self.builder.clamp(number, Bounds::new(1, self.builder.bounds(last).high.max(1)));
        Ok(self.builder.binary_with(Operator::Subtract, number, 1))
    }

    pub(super) fn literal_list(&mut self, items: &[Expr], ty: &Type) -> Result<Value> {
        let store = self.fresh_items(ty, items.len() as i64);
        for (place, item) in items.iter().enumerate() {
            let (value, place) = (self.expression(item)?, self.builder.constant(place as i64));
            self.write_row(&store, place, &value, &item.ty, item.span)?;
        }
        let len = self.builder.constant(items.len() as i64);
        Ok(Value::List(self.list_in(&store, len)))
    }

    /// `len` held to the room that a list can have.
    pub(super) fn bounded_len(&mut self, len: Reg, span: Span) -> Reg {
        let fits = self.builder.binary_with(Operator::AtMost, len, LONGEST_OPEN_LIST);
        self.builder.require(fits, span, "this makes a list of more than 1,000 items", None);
        self.builder.clamp(len, Bounds::new(0, LONGEST_OPEN_LIST))
    }

    /// The items that pass a query's filter, sorted by its keys. With `mapped`, each is replaced by its `of`.
    pub(super) fn gather(&mut self, query: &Query, matches: &Matches, mapped: bool) -> Result<List> {
        let (source, value) = (&matches.source, query.value.as_ref().filter(|_| mapped));
        if let Some(list) = self.gather_known(query, source, value)? {
            return Ok(list);
        }
        let (most, span) = (self.len(source, &query.source.ty)?, query.source.span);
        let most = if is_open(&query.source.ty) { self.bounded_len(most, span) } else { most };
        let capacity = self.builder.bounds(most).high;
        let kept = value.map_or(&query.item_ty, |value| &value.ty);
        let items = self.fresh_items(&kept.clone().list(), capacity);
        let order = self.scratch(&[Bounds::indexes(capacity as usize)], capacity)[0];
        let rolled = |place: usize| place == 0 && query.keys[0].0.ty == Type::Dice;
        let key_type = |place| if rolled(place) { Type::Dice } else { Type::Number };
        let keys: Vec<_> =
            (0..query.keys.len()).map(|place| self.scratch(&self.word_bounds(&key_type(place)), capacity)).collect();
        let len = self.builder.variable_from(Bounds::new(0, capacity), 0);
        let can_be_any = self.each_match(query, matches, &mut |this, item, _| {
            if this.order.is_some() && query.source.ty == Type::Group {
                let fits = this.builder.binary_with(Operator::Less, len, capacity);
                this.builder.require(fits, span, "this query keeps summoning the units that it goes through", None);
            }
            for (place, (arrays, (key, _))) in keys.iter().zip(&query.keys).enumerate() {
                let words = if rolled(place) { this.key_for_the_sort_to_roll(key)? } else { this.key(key)? };
                this.store_row(arrays, len, &words);
            }
            let value = value.map_or(Ok(item), |value| this.expression(value))?;
            this.write_row(&items, len, &value, kept, span)?;
            this.builder.store(order, len, len);
            this.builder.increment(len);
            Ok(())
        })?;
        let len = if can_be_any { len } else { self.builder.constant(0) };
        let unsorted = self.list_in(&items, len);
        if keys.is_empty() || !can_be_any {
            return Ok(unsorted);
        }
        // Each sort keeps ties in order, so the first key is applied last. Lots are drawn before a rolled key, whose
        // ties cannot be seen.
        for (place, arrays) in keys.iter().enumerate().rev() {
            if query.draws_lots && rolled(place) {
                self.shuffle_ties(order, len, &keys[1..], span)?;
            }
            let key = if rolled(place) {
                SortKey::Rolled(arrays[0], arrays[1])
            } else {
                SortKey::Exact(arrays[0], arrays[1])
            };
            self.builder.op(Op::Sort(Sort { order, len, key, descending: query.keys[place].1 }));
        }
        if query.draws_lots && !rolled(0) {
            self.shuffle_ties(order, len, &keys, span)?;
        }
        let sorted = self.fresh_items(&kept.clone().list(), capacity);
        self.count_up(len, &mut |this, place, _| {
            let from = this.builder.load(order, place);
            let value = this.list_item(&unsorted, from, kept);
            this.write_row(&sorted, place, &value, kept, span)
        })?;
        Ok(self.list_in(&sorted, len))
    }

    /// Shuffles each run of `order` whose keys are all equal, by Fisher and Yates. Where none are, the solver has no choice.
    fn shuffle_ties(&mut self, order: ArrayId, len: Reg, keys: &[Vec<ArrayId>], span: Span) -> Result<()> {
        let run = self.builder.variable_from(Bounds::new(0, self.builder.bounds(len).high), 0);
        self.count_up(len, &mut |this, place, _| {
            let (item, leader) = (this.builder.load(order, place), this.builder.load(order, run));
            let mut is_tied = this.builder.constant(1);
            for arrays in keys {
                let [own, other] =
                    [item, leader].map(|row| Value::of(arrays.iter().map(|&array| this.builder.load(array, row))));
                let is_equal = this.compare(Comparison::Equal, &own, &other, &Type::Number, span);
                is_tied = this.builder.binary(Operator::Min, is_tied, is_equal);
            }
            let start = this.builder.select(is_tied, run, place);
            this.builder.assign(run, start);
            let earlier = this.builder.binary(Operator::Subtract, place, run);
            let ways = this.builder.binary_with(Operator::Add, earlier, 1);
            let offset = this.builder.draw(Draw::Below(ways));
            let other = this.builder.binary(Operator::Add, run, offset);
            let displaced = this.builder.load(order, other);
            this.builder.store(order, place, displaced);
            this.builder.store(order, other, item);
            Ok(())
        })
    }

    /// A sort cannot fail, so dice whose roll could overflow are rolled here, and reach it as flat dice.
    fn key_for_the_sort_to_roll(&mut self, key: &Expr) -> Result<[Reg; 2]> {
        let dice = self.expression(key)?.pair();
        let faces = self.builder.frame.draw_bounds(Draw::Dice(dice[0]), |reg| self.builder.bounds(reg));
        let [least, most] =
            [i64::MIN - faces.low.min(0), i64::MAX - faces.high.max(0)].map(|end| self.builder.constant(end));
        let [above, below] =
            [(least, dice[1]), (dice[1], most)].map(|(low, high)| self.builder.binary(Operator::AtMost, low, high));
        let fits = self.builder.binary(Operator::Min, above, below);
        let roll_now = |this: &mut Self| Ok(Value::of([this.builder.constant(0), this.roll(dice, key.span)]));
        Ok(self.either(fits, &Type::Dice, |_| Ok(Value::of(dice)), roll_now)?.pair())
    }

    /// A key as a fraction. Dice are rolled.
    pub(super) fn key(&mut self, key: &Expr) -> Result<[Reg; 2]> {
        let value = self.expression(key)?;
        Ok(match key.ty {
            Type::Number => value.pair(),
            Type::Dice => [self.roll(value.pair(), key.span), self.builder.constant(1)],
            _ => [value.word(), self.builder.constant(1)],
        })
    }

    /// The items that pass the filter and how many fail it, if nothing in the query depends on the fight. Where a roster
    /// has vacancies, there is one such result with none of those, and one with all.
    pub(super) fn known_items(
        &mut self,
        query: &Query,
        source: &Value,
        value: Option<&Expr>,
    ) -> Result<Option<Vec<KnownItems>>> {
        let ty = &query.source.ty;
        let group = source.words().first().and_then(|&group| self.builder.known(group)).filter(|_| *ty == Type::Group);
        let roster = group.filter(|&group| self.builder.frame.roster.rosters().contains(group) && self.order.is_none());
        if let Some(roster) = roster {
            let all = self.builder.units_on(roster).into_iter().map(|units| {
                self.fold(|this| {
                    this.known_among(query, value, units, |this, unit| Ok(this.builder.constant(unit as i64).into()))
                })
            });
            return all.collect();
        }
        self.fold(|this| {
            let len = this.len(source, ty)?;
            let Some(len) = this.builder.known(len).filter(|&len| !is_open(ty) || len <= LONGEST_OPEN_LIST) else {
                return Ok(None);
            };
            let item_at = |this: &mut Self, place| {
                let place = this.builder.constant(place);
                this.item_at(source, ty, &query.item_ty, place)
            };
            Ok(this.known_among(query, value, 0..len, item_at)?.map(|items| vec![items]))
        })
    }

    fn known_among<T>(
        &mut self,
        query: &Query,
        value: Option<&Expr>,
        places: impl IntoIterator<Item = T>,
        item_at: impl Fn(&mut Self, T) -> Result<Value>,
    ) -> Result<Option<KnownItems>> {
        let mut items = KnownItems::default();
        for place in places {
            let item = item_at(self, place)?;
            match self.known_item(query, item, value)?.filter(|_| self.builder.block.is_empty()) {
                Some(Some(kept)) => items.kept.push(kept),
                Some(None) => items.left_out += 1,
                None => return Ok(None),
            }
        }
        Ok(Some(items))
    }

    fn gather_known(&mut self, query: &Query, source: &Value, value: Option<&Expr>) -> Result<Option<List>> {
        if query.draws_lots {
            return Ok(None);
        }
        let Some(mut known) = self.known_items(query, source, value)? else { return Ok(None) };
        let mut items = known.swap_remove(0).kept;
        if known.iter().any(|other| other.kept != items) {
            return Ok(None);
        }
        items.order_by(|(left, _), (right, _)| {
            let orders = left.iter().zip(right).zip(&query.keys).map(|((&left, &right), &(_, descends))| {
                let order = crate::sorting::compare_fractions(left, right);
                if descends { order.reverse() } else { order }
            });
            orders.fold(Ordering::Equal, Ordering::then)
        });
        let width = items.first().map_or(0, |(_, words)| words.len());
        let columns = (0..width)
            .map(|word| Column::Table(self.builder.table(items.iter().map(|(_, words)| words[word]).collect())));
        let columns = columns.collect();
        self.builder.cells += width * items.len();
        let len = self.builder.constant(items.len() as i64);
        Ok(Some(self.list_in(&Store::Words(columns), len)))
    }

    /// `None` if the item is not known, and `Some(None)` if it is known to be left out.
    fn known_item(&mut self, query: &Query, item: Value, value: Option<&Expr>) -> Result<Option<Option<KnownItem>>> {
        self.bind(query.item, Binding::Fixed(item.clone()));
        let kept = query.filter.as_ref().map(|filter| self.word(filter)).transpose()?;
        match kept.map_or(Some(1), |kept| self.builder.known(kept)) {
            Some(1) => {}
            known => return Ok(known.map(|_| None)),
        }
        let mut keys = Vec::new();
        for (key, _) in &query.keys {
            let words = self.expression(key)?;
            keys.push(match (&key.ty, self.known_words(&words).as_deref()) {
                (Type::Dice, Some(&[0, flat])) | (_, Some(&[flat])) => [flat, 1],
                (Type::Number, Some(&[top, bottom])) => [top, bottom],
                _ => return Ok(None),
            });
        }
        let value = value.map_or(Ok(item), |value| self.expression(value))?;
        Ok(self.known_words(&value).map(|words| Some((keys, words))))
    }
}
