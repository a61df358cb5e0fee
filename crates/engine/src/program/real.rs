//! Real numbers, as words of a program.
//!
//! A real is a finite IEEE 754 double. Its word is the bits of its size, negated if it is negative. Words then have the
//! order of their reals, and 0 is 0. So to compare, sort or negate reals is to do that to their words.
//!
//! IEEE 754 fixes the last bit of `+`, `-`, `*`, `/` and the square root. The other functions come from `libm`, which is
//! the same code on every platform.

use num_integer::Integer;

/// The word of the largest real.
pub const LARGEST: i64 = word(f64::MAX);

/// A double holds every whole number up to here.
pub const EXACT: i64 = 1 << 53;

pub const fn word(value: f64) -> i64 {
    let size = value.abs().to_bits() as i64;
    if value < 0.0 { -size } else { size }
}

pub fn value(word: i64) -> f64 {
    f64::from_bits(word.clamp(-LARGEST, LARGEST).unsigned_abs()).copysign(word as f64)
}

/// It depends only on the fraction's value, and not on whether that is in its lowest terms.
fn of_fraction(top: i64, bottom: i64) -> f64 {
    let is_exact = (-EXACT..=EXACT).contains(&top) && bottom <= EXACT;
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
}
