//! The types of the rules language.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct EnumId(pub usize);

/// Units and sides are records too: rows of fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RecordId(pub usize);

impl RecordId {
    pub const UNIT: Self = Self(0);
    pub const SIDE: Self = Self(1);
    /// The params are the fields of a record with one row.
    pub const PARAMS: Self = Self(2);
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Type {
    /// What a function without `->` returns.
    #[default]
    Nothing,
    Int,
    /// An exact fraction.
    Number,
    /// A floating-point number.
    Real,
    Bool,
    Text,
    Dice,
    Range,
    Group,
    /// A unit that can be summoned, which a scenario or a library describes.
    Template,
    Enum(EnumId),
    Record(RecordId),
    List(Box<Type>),
    /// Some number of copies of each value of an enum, or of each row of a record.
    Bag(Box<Type>),
    Table(EnumId, Box<Type>),
    Optional(Box<Type>),
}

impl Type {
    pub const UNIT: Self = Self::Record(RecordId::UNIT);
    pub const SIDE: Self = Self::Record(RecordId::SIDE);

    pub fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    pub fn bag(self) -> Self {
        Self::Bag(Box::new(self))
    }

    /// What a list or a bag holds.
    pub fn item(&self) -> Option<&Self> {
        if let Self::List(item) | Self::Bag(item) = self { Some(item) } else { None }
    }

    pub fn optional(self) -> Self {
        if let Self::Optional(_) = self { self } else { Self::Optional(Box::new(self)) }
    }

    /// The type without its `?`.
    pub fn present(&self) -> &Self {
        if let Self::Optional(inner) = self { inner } else { self }
    }

    /// The type inside all lists, bags, tables and `?`.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::List(inner) | Self::Bag(inner) | Self::Table(_, inner) | Self::Optional(inner) => inner.innermost(),
            _ => self,
        }
    }

    /// Whether a name can stand for a value of this type that a scenario or a library describes.
    pub fn can_be_named(&self) -> bool {
        matches!(self, Self::Template) || matches!(self, Self::Record(id) if *id > RecordId::PARAMS)
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self, Self::Int | Self::Number | Self::Real)
    }

    /// Why a list, bag, table or `?` cannot hold its inner type, if it cannot.
    pub(crate) fn flaw(&self) -> Option<&'static str> {
        let (Self::List(inner) | Self::Bag(inner) | Self::Table(_, inner) | Self::Optional(inner)) = self else {
            return None;
        };
        match (self, &**inner) {
            (_, Self::Nothing) => Some("this gives no value"),
            (Self::Bag(_), Self::Enum(_) | Self::Record(_)) => None,
            (Self::Bag(_), _) => Some("a bag holds records, units or the values of an enum: put this in a record"),
            (Self::Optional(_), Self::List(_) | Self::Bag(_)) => {
                Some("a list or a bag cannot be optional: let it be empty")
            }
            (Self::List(_), Self::Optional(_)) => Some("a list cannot hold optional values"),
            (Self::Optional(_), Self::Bool) => Some("a bool cannot be optional: use an enum"),
            _ => None,
        }
    }
}
