//! The values of the language, each as the plainest thing that can hold it.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use warodds_lang::dice::Dice;
use warodds_lang::number::Fraction;
use warodds_lang::types::Type;

/// It is never NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Double(pub f64);

impl Eq for Double {}

/// An optional value is `None` or the value itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// A variable before its first value, or what a function without `->` gives. Any use of it panics.
    Unset,
    None,
    Int(i64),
    Number(Fraction),
    Real(Double),
    Bool(bool),
    Text(Arc<str>),
    Dice(Dice),
    Range(i64, i64),
    Variant(usize),
    Template(Arc<str>),
    /// A unit, a side or a record, by its place among those of its type.
    Row(usize),
    /// A record with some of its stats replaced.
    Made(usize, BTreeMap<usize, Value>),
    Group(Group),
    /// The items of a list, or the entries of a table.
    Items(Vec<Value>),
    /// Every copy of every item, in the order of their kinds.
    Bag(Vec<Value>),
}

/// A description, and not a set: who is in it is asked anew at each use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Group {
    pub among: Among,
    pub only_active: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Among {
    Side(usize),
    FoesOf(usize),
    Everybody,
}

macro_rules! accessors {
    ($($name:ident -> $ty:ty: $pattern:pat => $value:expr;)*) => {$(
        #[track_caller]
        pub fn $name(&self) -> $ty {
            match self {
                $pattern => $value,
                other => panic!("expected {}, found {other:?}", stringify!($name)),
            }
        }
    )*};
}

impl Value {
    accessors! {
        int -> i64: Self::Int(value) => *value;
        number -> Fraction: Self::Number(value) => *value;
        real -> f64: Self::Real(value) => value.0;
        holds -> bool: Self::Bool(value) => *value;
        dice -> &Dice: Self::Dice(dice) => dice;
        row -> usize: Self::Row(row) | Self::Made(row, _) => *row;
        group -> Group: Self::Group(group) => *group;
        items -> &[Value]: Self::Items(items) | Self::Bag(items) => items;
    }

    /// What one number stands for, in the checked rules and in a move.
    pub fn of_word(word: i64, ty: &Type) -> Self {
        match ty {
            Type::Int => Self::Int(word),
            Type::Bool => Self::Bool(word != 0),
            Type::Enum(_) => Self::Variant(word as usize),
            Type::Record(_) => Self::Row(word as usize),
            _ => panic!("{ty:?} is not one number"),
        }
    }

    pub fn with_stat(&self, field: usize, value: Self) -> Self {
        let mut stats = if let Self::Made(_, stats) = self { stats.clone() } else { BTreeMap::new() };
        stats.insert(field, value);
        Self::Made(self.row(), stats)
    }

    pub fn active(among: Among) -> Self {
        Self::Group(Group { among, only_active: true })
    }

    pub fn order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(left), Self::Int(right)) => left.cmp(right),
            (Self::Number(left), Self::Number(right)) => left.cmp(right),
            (Self::Real(left), Self::Real(right)) => left.0.total_cmp(&right.0),
            (Self::Bool(left), Self::Bool(right)) => left.cmp(right),
            (Self::Text(left), Self::Text(right)) => left.as_bytes().cmp(right.as_bytes()),
            (Self::Variant(left), Self::Variant(right)) => left.cmp(right),
            _ => panic!("{self:?} and {other:?} have no order"),
        }
    }
}
