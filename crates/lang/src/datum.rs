//! Values that are known before a fight: stats, params and constants.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::dice::Dice;
use crate::number::{self, Fraction, Real};

/// A value of some [`Type`](crate::types::Type). An optional value is `None` or the value itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Datum {
    None,
    /// A stat of a record that the rules fill in each time that they make one.
    Blank,
    /// A stat that is left to its [formula](crate::rules::Rules::formulas), and what is then done to the result.
    Derived(Adjustment),
    /// A template, or a record that a scenario or a library describes.
    Named(Arc<str>),
    Int(i64),
    Number(Fraction),
    Real(Real),
    Bool(bool),
    Text(Arc<str>),
    /// Dice, or an int that is rolled once before each fight.
    Dice(Dice),
    Variant(usize),
    /// The items of a list, the entries of a table in the enum's order, or the fields of a record.
    /// A bag's parts are pairs of an item and its number of copies.
    /// A field that is not a stat is `None` or left off the end.
    Parts(Arc<[Datum]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Adjustment {
    pub times: Fraction,
    pub plus: Fraction,
}

impl Adjustment {
    pub const NONE: Self = Self { times: Fraction::ONE, plus: Fraction::ZERO };
}

impl Datum {
    /// The most values that one constant or one unit may hold.
    pub const MOST_VALUES: usize = 100_000;

    /// The most copies of one item in a bag.
    pub const MOST_COPIES: i64 = 1_000_000;

    pub fn bag(items: impl IntoIterator<Item = (Datum, i64)>) -> Self {
        items.into_iter().map(|(item, copies)| Self::from_iter([item, Self::Int(copies)])).collect()
    }

    /// The items of a bag, each with its number of copies.
    pub fn copies(&self) -> impl Iterator<Item = (&Datum, i64)> {
        self.parts()
            .iter()
            .filter_map(|pair| if let [item, Self::Int(copies)] = pair.parts() { Some((item, *copies)) } else { None })
    }

    pub fn parts(&self) -> &[Datum] {
        if let Self::Parts(parts) = self { parts } else { &[] }
    }

    pub fn has_name(&self) -> bool {
        matches!(self, Self::Named(_)) || self.parts().iter().any(Self::has_name)
    }

    pub fn as_fraction(&self) -> Option<Fraction> {
        match *self {
            Self::Int(value) => Some(value.into()),
            Self::Number(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_float(&self) -> Option<f64> {
        if let Self::Real(real) = self { Some(real.get()) } else { self.as_fraction().map(number::to_float) }
    }

    /// Shared parts can stand for a huge tree, so this stops counting at the limit.
    pub fn is_too_large(&self) -> bool {
        fn exceeds(datum: &Datum, left: &mut usize) -> bool {
            *left = left.saturating_sub(1);
            *left == 0 || datum.parts().iter().any(|part| exceeds(part, left))
        }
        exceeds(self, &mut (Self::MOST_VALUES + 1))
    }
}

impl FromIterator<Datum> for Datum {
    fn from_iter<I: IntoIterator<Item = Datum>>(parts: I) -> Self {
        Self::Parts(parts.into_iter().collect())
    }
}
