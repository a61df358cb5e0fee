//! Goes through groups, lists and ranges, for queries and for `for`.

use std::cmp::Ordering;

use warodds_lang::rules::{Arithmetic, Expr, Query, Reduction};
use warodds_lang::types::Type;

use super::arithmetic::calculate;
use super::value::{Group, Value};
use super::{Fight, Run, Stop, reals};

/// Past this, the engines may refuse to make a list.
const LONGEST_RANGE: i64 = 1000;

/// The ints from `low` to `high`.
pub fn counted(low: i64, high: i64) -> Run<Vec<i64>> {
    match high.checked_sub(low) {
        Some(..LONGEST_RANGE) => Ok((low..=high).collect()),
        _ => Err(Stop::GaveUp),
    }
}

/// A query on its way through its source.
pub struct Walk<'q> {
    query: &'q Query,
    /// There is none for a group, which is followed through the order from the `last` unit, as that stands at each step.
    rest: Option<std::vec::IntoIter<Value>>,
    last: Option<usize>,
    /// A unit must be in this when its turn comes.
    group: Option<Group>,
    filter: Option<&'q Expr>,
}

impl Fight<'_> {
    pub(super) fn start_walk<'q>(&mut self, query: &'q Query) -> Run<Walk<'q>> {
        let (items, group): (Option<Vec<_>>, _) = match self.value(&query.source)? {
            Value::Group(group) => (None, Some(group)),
            Value::Range(low, high) => (Some(counted(low, high)?.into_iter().map(Value::Int).collect()), None),
            list => (Some(list.items().to_vec()), None),
        };
        Ok(Walk { query, rest: items.map(Vec::into_iter), last: None, group, filter: query.filter.as_ref() })
    }

    /// The next item, bound to its name, and whether it meets the condition.
    fn next_item(&mut self, walk: &mut Walk) -> Run<Option<(Value, bool)>> {
        let is_there = |item: &Value| walk.group.is_none_or(|group| self.world.is_in(group, item.row()));
        let item = match &mut walk.rest {
            Some(rest) => rest.find(is_there),
            None => self.world.after(walk.last).iter().copied().map(Value::Row).find(is_there),
        };
        let Some(item) = item else { return Ok(None) };
        walk.last = walk.group.map(|_| item.row());
        self.step()?;
        self.bind(walk.query.item, item.clone());
        let passes = walk.filter.map_or(Ok(Value::Bool(true)), |filter| self.value(filter))?.holds();
        Ok(Some((item, passes)))
    }

    pub(super) fn next_match(&mut self, walk: &mut Walk) -> Run<Option<Value>> {
        while let Some((item, passes)) = self.next_item(walk)? {
            if passes {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }

    /// The matches of a walk in the order of their keys, to be gone through again.
    pub(super) fn sorted_walk<'q>(&mut self, mut walk: Walk<'q>) -> Run<Walk<'q>> {
        Ok(Walk { rest: Some(self.sorted(&mut walk, None, false)?.into_iter()), filter: None, ..walk })
    }

    /// The matches, or what `shown` gives for each, by their keys. Ties keep their order, `reversed` or not.
    fn sorted(&mut self, walk: &mut Walk, shown: Option<&Expr>, reversed: bool) -> Run<Vec<Value>> {
        let (keys, mut matches) = (&walk.query.keys, Vec::new());
        while let Some(item) = self.next_match(walk)? {
            let ranks = keys.iter().map(|(key, _)| self.key(key)).collect::<Run<Vec<_>>>()?;
            matches.push((ranks, shown.map_or(Ok(item), |shown| self.value(shown))?));
        }
        matches.sort_by(|(left, _), (right, _)| {
            let orders = left.iter().zip(right).zip(keys).map(|((left, right), &(_, descends))| {
                if descends == reversed { left.order(right) } else { right.order(left) }
            });
            orders.fold(Ordering::Equal, Ordering::then)
        });
        let mut sorted = Vec::new();
        for tied in matches.chunk_by(|(left, _), (right, _)| left == right) {
            let mut tied: Vec<Value> = tied.iter().map(|(_, value)| value.clone()).collect();
            while walk.query.draws_lots && !tied.is_empty() {
                sorted.push(tied.remove(self.chance.one_of((0..tied.len()).collect())?));
            }
            sorted.extend(tied);
        }
        Ok(sorted)
    }

    fn key(&mut self, key: &Expr) -> Run<Value> {
        match self.value(key)? {
            Value::Dice(dice) => self.chance.roll(&dice, key.span).map(Value::Int),
            value => Ok(value),
        }
    }

    /// A query looks at no item past the one that settles it. One that picks an item works out `of` for that alone.
    pub(super) fn reduce(&mut self, reduction: Reduction, query: &Query, whole: &Expr) -> Run<Value> {
        let (walk, of) = (&mut self.start_walk(query)?, query.value.as_ref());
        let picked = match reduction {
            Reduction::Any => return Ok(Value::Bool(self.next_match(walk)?.is_some())),
            Reduction::All => return self.all(walk).map(Value::Bool),
            Reduction::Count => return Ok(Value::Int(self.sorted(walk, None, false)?.len() as i64)),
            Reduction::List => return self.sorted(walk, of, false).map(Value::Items),
            Reduction::Sum => return self.sum(walk, whole),
            Reduction::Min if query.keys.is_empty() => {
                return Ok(self.sorted(walk, of, false)?.into_iter().min_by(Value::order).unwrap_or(Value::None));
            }
            Reduction::Max if query.keys.is_empty() => {
                return Ok(self.sorted(walk, of, false)?.into_iter().max_by(Value::order).unwrap_or(Value::None));
            }
            Reduction::First if query.keys.is_empty() => self.next_match(walk)?,
            Reduction::First | Reduction::Min => self.sorted(walk, None, false)?.into_iter().next(),
            Reduction::Max => self.sorted(walk, None, true)?.into_iter().next(),
            Reduction::Last => self.sorted(walk, None, false)?.pop(),
            Reduction::Random if let Some(weight) = &query.weight => self.weighted(walk, weight)?,
            Reduction::Random => {
                let matches = self.sorted(walk, None, false)?;
                if matches.is_empty() { None } else { Some(self.chance.one_of(matches)?) }
            }
        };
        match (picked, of) {
            (Some(item), Some(of)) => {
                self.bind(query.item, item);
                self.value(of)
            }
            (picked, _) => Ok(picked.unwrap_or(Value::None)),
        }
    }

    fn weighted(&mut self, walk: &mut Walk, weight: &Expr) -> Run<Option<Value>> {
        let mut ways = Vec::new();
        while let Some(item) = self.next_match(walk)? {
            let weight = match self.value(weight)? {
                Value::Int(weight) => weight as f64,
                weight => reals::share(&weight)?,
            };
            // Where a total of such weights overflows is left to the engines.
            if weight > 1e15 {
                return Err(Stop::GaveUp);
            }
            ways.extend((weight > 0.0).then_some((item, weight)));
        }
        let total: f64 = ways.iter().map(|(_, weight)| weight).sum();
        let ways = ways.into_iter().map(|(item, weight)| (item, weight / total));
        (total > 0.0).then(|| self.chance.fork(ways)).transpose()
    }

    fn all(&mut self, walk: &mut Walk) -> Run<bool> {
        while let Some((_, passes)) = self.next_item(walk)? {
            if !passes {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn sum(&mut self, walk: &mut Walk, whole: &Expr) -> Run<Value> {
        let mut sum = match whole.ty {
            Type::Number => Value::Number(0.into()),
            Type::Real => reals::of_exact(&Value::Int(0)),
            _ => Value::Int(0),
        };
        while let Some(item) = self.next_match(walk)? {
            let term = walk.query.value.as_ref().map_or(Ok(item), |of| self.value(of))?;
            sum = calculate(Arithmetic::Add, &sum, &term, whole.span)?;
        }
        Ok(sum)
    }
}
