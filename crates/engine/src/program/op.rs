//! The operations of a program. Every value is a 64-bit integer in a register; a bool is 0 or 1.

use num_integer::Integer;
use warodds_lang::rules::map::MapFunction;

use super::real::Real;
use crate::random::mix;

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids!(Reg, ArrayId, TableId, SiteId, PhraseId, FunctionId);

/// A fraction whose denominator varies is measured in these parts of 1.
pub const RATIO_SCALE: i64 = 1_000_000_000_000;

/// A square root is rounded down to these parts of 1.
pub const ROOT_SCALE: i64 = 1_000_000;

/// A step is one pass of a loop. It is counted in parts, since a pass over data is much less work.
pub const STEP: i64 = 64;

/// The operators that divide take a divisor below 1 as 1. Lowering checks for it where that is an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    FloorDivide,
    Modulo,
    Gcd,
    /// `left / right` in parts of [`RATIO_SCALE`], to the nearest.
    Ratio,
    /// The square root of `left / right` in parts of [`ROOT_SCALE`], or 0 if that is negative.
    Root,
    /// On bools this is `and`.
    Min,
    /// On bools this is `or`.
    Max,
    Equal,
    Unequal,
    Less,
    AtMost,
    Real(Real),
    /// A hash of both, which is never negative. It stands for a history of what a player has seen.
    Hash,
}

/// The hash of `left` and `right` is that of (left + 1) × this + right.
pub const HASH_FACTOR: i64 = 0x2545_f491_4f6c_dd1d;

#[inline]
pub fn hash(left: i64, right: i64) -> i64 {
    (mix(left.wrapping_add(1).wrapping_mul(HASH_FACTOR).wrapping_add(right) as u64) >> 1) as i64
}

impl Operator {
    /// The result, or `None` on overflow.
    #[inline(always)]
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        let divisor = right.max(1);
        Some(match self {
            Self::Add => left.checked_add(right)?,
            Self::Subtract => left.checked_sub(right)?,
            Self::Multiply => left.checked_mul(right)?,
            Self::FloorDivide => left.div_euclid(divisor),
            Self::Modulo => left.rem_euclid(divisor),
            Self::Gcd => left.unsigned_abs().gcd(&(divisor as u64)) as i64,
            Self::Ratio => {
                let doubled = 2 * i128::from(left) * i128::from(RATIO_SCALE) + i128::from(divisor);
                i64::try_from(doubled.div_euclid(2 * i128::from(divisor))).ok().filter(|&parts| parts != i64::MIN)?
            }
            Self::Root => {
                (i128::from(left.max(0)) * i128::from(ROOT_SCALE).pow(2) / i128::from(divisor)).isqrt() as i64
            }
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            Self::Equal => (left == right).into(),
            Self::Unequal => (left != right).into(),
            Self::Less => (left < right).into(),
            Self::AtMost => (left <= right).into(),
            Self::Real(operator) => operator.apply(left, right)?,
            Self::Hash => hash(left, right),
        })
    }
}

/// A question about a group of units. One that holds a unit gives that unit if the group is empty. It lies at or past
/// the end that the search goes towards, so it serves as a sentinel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ask {
    /// The first member after the argument, which may be -1. It is -1 if there is none.
    After,
    First(u32),
    Last(u32),
    /// The first member after the argument, going round to the start.
    Next(u32),
    /// The member at the argument's place, from 0.
    Nth(u32),
    Count,
    Any,
    /// Whether the argument is a member.
    Has,
}

/// Finds the first member of a group with the least entry in an array, or the greatest. It is `otherwise` if there is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lead {
    pub to: Reg,
    pub group: Reg,
    pub array: ArrayId,
    pub greatest: bool,
    pub otherwise: u32,
}

/// Each draw uses exactly one random word, whatever its arguments, so that similar fights stay in step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Draw {
    /// From 0 to one below the register.
    Below(Reg),
    /// True with the probability numerator / denominator.
    Chance(Reg, Reg),
    /// The faces of the dice with this number.
    Dice(Reg),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SortKey {
    /// Numerators and denominators.
    Exact(ArrayId, ArrayId),
    /// Dice and modifiers, rolled once for each item.
    Rolled(ArrayId, ArrayId),
}

impl SortKey {
    pub fn arrays(self) -> [ArrayId; 2] {
        let (Self::Exact(first, second) | Self::Rolled(first, second)) = self;
        [first, second]
    }
}

/// Sorts the first `len` entries of `order`, which are indexes of keys. Ties keep their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sort {
    pub order: ArrayId,
    pub len: Reg,
    pub key: SortKey,
    pub descending: bool,
}

/// Asks the [map](crate::map) a question. `to` is the answer, or how many cells it has put in `answer`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MapCall {
    pub to: Reg,
    pub function: MapFunction,
    pub request: ArrayId,
    /// The tile of each cell, if those can change and it reads them. Otherwise it is `request` again.
    pub tiles: ArrayId,
    pub answer: ArrayId,
}

/// The key of the option `none`. That of any other is its word, or for a record that of its name.
pub const NONE_KEY: i64 = i64::MIN + 2;

/// A side that plays best picks one of the first `count` entries of `keys`, and `to` is its place. The first is the default.
///
/// In a fight that [hides](super::Secrecy) anything, the second half of `keys` has a hash of the question and then one of
/// each option. An option's place will not do there, since the default may hang on what its side cannot see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Choice {
    pub to: Reg,
    pub decision: u32,
    pub side: Reg,
    pub keys: ArrayId,
    pub count: Reg,
}

impl Choice {
    /// The ends of a `together` are choices of one option, with these in place of a decision.
    pub const OPENS: u32 = u32::MAX;
    pub const CLOSES: u32 = u32::MAX - 1;

    pub fn is_marker(self) -> bool {
        self.decision >= Self::CLOSES
    }

    /// `keys` is all of that array. Gives the hash of the question, and those of the options.
    #[inline]
    pub fn hashes(keys: &[i64], count: usize) -> (i64, &[i64]) {
        let half = keys.len() / 2;
        (keys[half], &keys[half + 1..][..count])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Copy {
        to: Reg,
        from: Reg,
    },
    /// Overflow is an error at `site`. Without one, it cannot happen.
    Binary {
        to: Reg,
        operator: Operator,
        left: Reg,
        right: Reg,
        site: Option<SiteId>,
    },
    Select {
        to: Reg,
        condition: Reg,
        yes: Reg,
        no: Reg,
    },
    Lookup {
        to: Reg,
        table: TableId,
        index: Reg,
    },
    Load {
        to: Reg,
        array: ArrayId,
        index: Reg,
    },
    Store {
        array: ArrayId,
        index: Reg,
        value: Reg,
    },
    /// What a scratch array holds no longer matters.
    Discard {
        array: ArrayId,
    },
    Tally {
        array: ArrayId,
        unit: Reg,
        amount: Reg,
        site: SiteId,
    },
    SetActive {
        unit: Reg,
        active: bool,
    },
    Query {
        to: Reg,
        ask: Ask,
        group: Reg,
        argument: Reg,
    },
    Lead(Lead),
    Sort(Sort),
    Map(MapCall),
    Draw {
        to: Reg,
        draw: Draw,
    },
    Choose(Choice),
    Step {
        parts: u32,
    },
    /// Sets `to` if `limit` rounds have been fought, and otherwise starts the next one.
    NextRound {
        to: Reg,
        limit: i64,
    },
    /// Adds to the line that the next `Emit` or `Fail` ends.
    Print {
        phrase: PhraseId,
        words: [Reg; 2],
    },
    /// Ends a line of the log. `unit` is the one that it marks, or -1.
    Emit {
        unit: Reg,
    },
    Fail {
        site: SiteId,
    },
}

impl Op {
    pub fn output(mut self) -> Option<Reg> {
        self.output_mut().copied()
    }

    pub fn output_mut(&mut self) -> Option<&mut Reg> {
        match self {
            Self::Copy { to, .. }
            | Self::Binary { to, .. }
            | Self::Select { to, .. }
            | Self::Lookup { to, .. }
            | Self::Load { to, .. }
            | Self::Query { to, .. }
            | Self::Lead(Lead { to, .. })
            | Self::Map(MapCall { to, .. })
            | Self::Draw { to, .. }
            | Self::Choose(Choice { to, .. })
            | Self::NextRound { to, .. } => Some(to),
            _ => None,
        }
    }

    pub fn for_each_input(mut self, mut visit: impl FnMut(Reg)) {
        self.for_each_input_mut(|reg| visit(*reg));
    }

    pub fn for_each_input_mut(&mut self, visit: impl FnMut(&mut Reg)) {
        match self {
            Self::Copy { from: a, .. }
            | Self::Lookup { index: a, .. }
            | Self::Load { index: a, .. }
            | Self::Lead(Lead { group: a, .. })
            | Self::Sort(Sort { len: a, .. })
            | Self::Draw { draw: Draw::Below(a) | Draw::Dice(a), .. }
            | Self::SetActive { unit: a, .. }
            | Self::Emit { unit: a } => [a].into_iter().for_each(visit),
            Self::Binary { left: a, right: b, .. }
            | Self::Store { index: a, value: b, .. }
            | Self::Tally { unit: a, amount: b, .. }
            | Self::Query { group: a, argument: b, .. }
            | Self::Choose(Choice { side: a, count: b, .. })
            | Self::Print { words: [a, b], .. }
            | Self::Draw { draw: Draw::Chance(a, b), .. } => [a, b].into_iter().for_each(visit),
            Self::Select { condition: a, yes: b, no: c, .. } => {
                [a, b, c].into_iter().for_each(visit);
            }
            Self::Discard { .. } | Self::Step { .. } | Self::NextRound { .. } | Self::Fail { .. } | Self::Map(_) => {}
        }
    }

    pub fn for_each_array_read(self, mut visit: impl FnMut(ArrayId)) {
        match self {
            Self::Load { array, .. } | Self::Lead(Lead { array, .. }) | Self::Choose(Choice { keys: array, .. }) => {
                visit(array)
            }
            Self::Sort(Sort { order, key, .. }) => key.arrays().into_iter().chain([order]).for_each(visit),
            Self::Map(call) => [call.request, call.tiles].into_iter().for_each(visit),
            _ => {}
        }
    }

    pub fn array_written(self) -> Option<ArrayId> {
        match self {
            Self::Store { array, .. } | Self::Discard { array } | Self::Tally { array, .. } => Some(array),
            Self::Sort(sort) => Some(sort.order),
            Self::Map(call) => Some(call.answer),
            _ => None,
        }
    }

    /// Whether setting its output is all that it does.
    pub fn is_pure(self) -> bool {
        use Op::*;
        matches!(
            self,
            Copy { .. }
                | Binary { site: None, .. }
                | Select { .. }
                | Lookup { .. }
                | Load { .. }
                | Query { .. }
                | Lead(_)
        )
    }
}
