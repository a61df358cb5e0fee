//! Real numbers, as words of a program.
//!
//! A real is a finite IEEE 754 double. Its word is the bits of its size, negated if it is negative. Words then have the
//! order of their reals, and 0 is 0. So to compare, sort or negate reals is to do that to their words.
//!
//! IEEE 754 fixes the last bit of `+`, `-`, `*`, `/` and the square root. The other functions come from `libm`, which is
//! the same code on every platform.

use num_integer::Integer;

use super::bounds::Bounds;

pub const ALL: Bounds = Bounds::new(word(f64::MIN), word(f64::MAX));

/// A double holds every whole number up to here.
const EXACT: Bounds = Bounds::new(-(1 << 53), 1 << 53);

pub const fn word(value: f64) -> i64 {
    let size = value.abs().to_bits() as i64;
    if value < 0.0 { -size } else { size }
}

pub fn value(word: i64) -> f64 {
    f64::from_bits(ALL.clamp(word).unsigned_abs()).copysign(word as f64)
}

/// It depends only on the fraction's value, and not on whether that is in its lowest terms.
pub fn of_fraction(top: i64, bottom: i64) -> f64 {
    let is_exact = EXACT.contains(top) && EXACT.contains(bottom);
    let shared = if is_exact { 1 } else { top.unsigned_abs().gcd(&bottom.unsigned_abs()) as i64 };
    (top / shared) as f64 / (bottom / shared) as f64
}

/// An operator that takes or gives reals. One with a single operand ignores the right one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Real {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Root,
    Ln,
    Exp,
    /// From two ints. A divisor below 1 is taken as 1.
    OfFraction,
    /// To an int.
    Floor,
    /// To an int. Halves go away from zero.
    Nearest,
}

impl Real {
    /// Compiled code names each by its place here.
    #[cfg(feature = "native")]
    pub const OPERATORS: [Self; 11] = {
        use Real::*;
        [Add, Subtract, Multiply, Divide, Power, Root, Ln, Exp, OfFraction, Floor, Nearest]
    };

    /// `None` if the result is too large, or is no number at all. It is never `i64::MIN`.
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        let (a, b) = (value(left), value(right));
        let whole = |rounded: f64| (rounded.abs() < i64::MAX as f64).then_some(rounded as i64);
        let result = match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Power => libm::pow(a, b),
            Self::Root => libm::sqrt(a),
            Self::Ln => libm::log(a),
            Self::Exp => libm::exp(a),
            Self::OfFraction => of_fraction(left, right.max(1)),
            Self::Floor => return whole(libm::floor(a)),
            Self::Nearest => return whole(libm::round(a)),
        };
        result.is_finite().then(|| word(result))
    }

    /// The bounds of the result, and whether it may fail.
    ///
    /// A correctly rounded result has its extremes at the corners. That is not promised of `libm`'s.
    pub fn bounds(self, a: Bounds, b: Bounds) -> (Bounds, bool) {
        let corners = || {
            let pairs = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)];
            Bounds::of(pairs.into_iter().map(|(a, b)| self.apply(a, b)).collect::<Option<Vec<_>>>()?)
        };
        let not_negative = Bounds::new(0, ALL.high);
        let (found, widest) = match self {
            Self::Add | Self::Subtract | Self::Multiply => (corners(), ALL),
            Self::Divide => (corners().filter(|_| !b.contains(0)), ALL),
            Self::Root => (corners(), not_negative),
            Self::Floor | Self::Nearest => (corners(), Bounds::ANY),
            Self::OfFraction if EXACT.covers(a) && EXACT.covers(b) => (corners(), ALL),
            Self::OfFraction => (Some(Bounds::new(word(a.low.min(0) as f64), word(a.high.max(0) as f64))), ALL),
            Self::Exp => (None, not_negative),
            Self::Power | Self::Ln => (None, ALL),
        };
        (found.unwrap_or(widest), found.is_none())
    }
}
