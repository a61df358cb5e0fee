//! The values on one path through a function, and how those of two paths meet.

use crate::program::bounds::Bounds;

#[derive(Clone, Copy, Debug)]
pub struct Value {
    /// They hold both with and without the change. So a value with only one possibility is never tainted.
    pub bounds: Bounds,
    pub is_tainted: bool,
    /// Copies of a value share this number. A later value has a higher one.
    pub id: u64,
}

/// Makes values, and numbers them.
#[derive(Default)]
pub struct Mint {
    pub next_id: u64,
}

impl Mint {
    pub fn value(&mut self, bounds: Bounds, is_tainted: bool) -> Value {
        self.next_id += 1;
        Value { bounds, is_tainted: is_tainted && bounds.single().is_none(), id: self.next_id - 1 }
    }

    pub fn either(&mut self, one: Value, other: Value) -> Value {
        if one.is_same(other) {
            return Value { is_tainted: one.is_tainted || other.is_tainted, ..one };
        }
        self.value(one.bounds.hull(other.bounds), one.is_tainted || other.is_tainted)
    }

    /// `None` is a path that does not arrive.
    pub fn merged(&mut self, one: Option<State>, other: Option<State>) -> Option<State> {
        let (mut one, other) = match (one, other) {
            (Some(one), Some(other)) => (one, other),
            (one, other) => return one.or(other),
        };
        for (own, other) in one.0.iter_mut().zip(&other.0) {
            let Some(other) = *other else { continue };
            *own = Some(own.map_or(other, |own| self.either(own, other)));
        }
        Some(one)
    }

    /// Makes the state at the top of a loop cover one more pass, and says whether it did already. A bound that
    /// moves goes to its limit at once. `varies` has the slots that some pass has changed.
    pub fn widen(&mut self, top: &mut State, next: &State, varies: &mut [bool]) -> bool {
        let mut is_settled = true;
        for ((own, next), varies) in top.0.iter_mut().zip(&next.0).zip(varies) {
            let (Some(old), Some(next)) = (*own, *next) else {
                *own = own.or(*next);
                continue;
            };
            is_settled &= old.is_tainted || !next.is_tainted;
            if old.is_same(next) {
                *own = Some(self.either(old, next));
                continue;
            }
            is_settled &= std::mem::replace(varies, true) && old.bounds.covers(next.bounds);
            let low = if next.bounds.low < old.bounds.low { i64::MIN } else { old.bounds.low };
            let high = if next.bounds.high > old.bounds.high { i64::MAX } else { old.bounds.high };
            *own = Some(self.value(Bounds::new(low, high), old.is_tainted || next.is_tainted));
        }
        is_settled
    }
}

impl Value {
    fn is_same(self, other: Self) -> bool {
        self.bounds == other.bounds && (self.id == other.id || self.bounds.single().is_some())
    }
}

/// A value for each slot of a function. One that this path has not set is `None`.
#[derive(Clone)]
pub struct State(pub Vec<Option<Value>>);

impl State {
    /// Where paths meet that a tainted branch parted, all that was worked out since depends on which was taken.
    pub fn taint_from(&mut self, first_id: u64) {
        for value in self.0.iter_mut().flatten() {
            value.is_tainted |= value.id >= first_id && value.bounds.single().is_none();
        }
    }
}
