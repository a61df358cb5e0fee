//! The operators, queries and pieces of text that are the same as written and as checked.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reduction {
    First,
    Last,
    Random,
    Count,
    Sum,
    Any,
    All,
    Min,
    Max,
    List,
}

impl Reduction {
    pub(crate) const NAMES: [(&str, Self); 10] = [
        ("first", Self::First),
        ("last", Self::Last),
        ("random", Self::Random),
        ("count", Self::Count),
        ("sum", Self::Sum),
        ("any", Self::Any),
        ("all", Self::All),
        ("min", Self::Min),
        ("max", Self::Max),
        ("list", Self::List),
    ];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(known, _)| *known == name).map(|&(_, reduction)| reduction)
    }
}

/// Part of a message.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Piece<T> {
    Text(String),
    Value(T),
}
