//! Interval arithmetic. It folds constants, drops overflow checks and proves indexes safe.

use super::op::Operator;
use super::real::{EXACT, LARGEST, Real, word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    pub low: i64,
    pub high: i64,
}

impl Bounds {
    pub const ANY: Self = Self::new(i64::MIN, i64::MAX);
    pub const BOOL: Self = Self::new(0, 1);
    pub const REAL: Self = Self::new(-LARGEST, LARGEST);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub const fn exactly(value: i64) -> Self {
        Self::new(value, value)
    }

    /// The indexes of `len` things. There is always an index 0.
    pub fn indexes(len: usize) -> Self {
        Self::new(0, len.max(1) as i64 - 1)
    }

    pub fn of(values: impl IntoIterator<Item = i64>) -> Option<Self> {
        values.into_iter().map(Self::exactly).reduce(Self::hull)
    }

    pub fn single(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn clamp(self, value: i64) -> i64 {
        value.clamp(self.low, self.high)
    }

    pub fn clamped_to(self, limits: Self) -> Self {
        Self::new(limits.clamp(self.low), limits.clamp(self.high))
    }

    pub fn contains(self, value: i64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.low <= other.high && other.low <= self.high
    }

    pub fn covers(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub fn as_indexes(self) -> std::ops::RangeInclusive<usize> {
        self.low as usize..=self.high as usize
    }

    fn truth(always: bool, never: bool) -> Self {
        Self::new(always.into(), (!never).into())
    }
}

impl Operator {
    /// The bounds of the result, and whether it may overflow.
    pub fn bounds(self, a: Bounds, b: Bounds) -> (Bounds, bool) {
        if let Some(value) = a.single().zip(b.single()).and_then(|(a, b)| self.apply(a, b)) {
            return (Bounds::exactly(value), false);
        }
        let divisor = b.clamped_to(Bounds::new(1, i64::MAX));
        let corners = |b: Bounds, f: fn(i128, i128) -> i128| {
            let values = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)]
                .map(|(a, b)| f(a.into(), b.into()));
            let fitted = values.map(|value| value.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
            (
                Bounds::of(fitted).unwrap_or(Bounds::ANY),
                values.iter().zip(fitted).any(|(&value, fit)| value != fit.into()),
            )
        };
        let apart = a.high < b.low || b.high < a.low;
        let bounds = match self {
            Self::Add => return corners(b, |a, b| a + b),
            Self::Subtract => return corners(b, |a, b| a - b),
            Self::Multiply => return corners(b, |a, b| a * b),
            Self::FloorDivide => return corners(divisor, i128::div_euclid),
            Self::Ratio => return (Bounds::ANY, true),
            Self::Real(operator) => return operator.bounds(a, b),
            Self::Modulo => Bounds::new(0, divisor.high - 1),
            Self::Root => Bounds::new(0, self.apply(a.high, divisor.low).unwrap_or(i64::MAX)),
            Self::Hash => Bounds::new(0, i64::MAX),
            Self::Gcd => Bounds::new(1, divisor.high),
            Self::Min => Bounds::new(a.low.min(b.low), a.high.min(b.high)),
            Self::Max => Bounds::new(a.low.max(b.low), a.high.max(b.high)),
            Self::Equal => Bounds::truth(false, apart),
            Self::Unequal => Bounds::truth(apart, false),
            Self::Less => Bounds::truth(a.high < b.low, a.low >= b.high),
            Self::AtMost => Bounds::truth(a.high <= b.low, a.low > b.high),
        };
        (bounds, false)
    }

    /// The operand that the result always equals, if there is one.
    pub fn identity<T>(self, (left, a): (T, Bounds), (right, b): (T, Bounds)) -> Option<T> {
        match (self, a.single(), b.single()) {
            (Self::Add | Self::Subtract, _, Some(0)) | (Self::Multiply | Self::FloorDivide, _, Some(1)) => Some(left),
            (Self::Add, Some(0), _) | (Self::Multiply, Some(1), _) => Some(right),
            (Self::Min, ..) if a.high <= b.low => Some(left),
            (Self::Min, ..) if b.high <= a.low => Some(right),
            (Self::Max, ..) if a.low >= b.high => Some(left),
            (Self::Max, ..) if b.low >= a.high => Some(right),
            _ => None,
        }
    }
}

impl Real {
    /// The bounds of the result, and whether it may fail.
    ///
    /// A correctly rounded result has its extremes at the corners. That is not promised of `libm`'s.
    fn bounds(self, a: Bounds, b: Bounds) -> (Bounds, bool) {
        let corners = || {
            let pairs = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)];
            Bounds::of(pairs.into_iter().map(|(a, b)| self.apply(a, b)).collect::<Option<Vec<_>>>()?)
        };
        let (not_negative, exact) = (Bounds::new(0, LARGEST), Bounds::new(-EXACT, EXACT));
        let (found, widest) = match self {
            Self::Add | Self::Subtract | Self::Multiply => (corners(), Bounds::REAL),
            Self::Divide => (corners().filter(|_| !b.contains(0)), Bounds::REAL),
            Self::Root => (corners(), not_negative),
            Self::Floor | Self::Nearest => (corners(), Bounds::ANY),
            Self::OfFraction if exact.covers(a) && exact.covers(b) => (corners(), Bounds::REAL),
            Self::OfFraction => {
                (Some(Bounds::new(word(a.low.min(0) as f64), word(a.high.max(0) as f64))), Bounds::REAL)
            }
            Self::Exp => (None, not_negative),
            Self::Power | Self::Ln => (None, Bounds::REAL),
        };
        (found.unwrap_or(widest), found.is_none())
    }
}
