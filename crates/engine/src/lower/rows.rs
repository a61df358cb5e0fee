//! Where values of one type lie, a row each. A list in a row has a stretch of the rows of another store.

use std::rc::Rc;

use smallvec::SmallVec;
use warodds_lang::types::Type;

use super::capacities::Holder;
use crate::program::op::{ArrayId, TableId};

pub type Columns = SmallVec<[Column; 2]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Column {
    Table(TableId),
    Array(ArrayId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Store {
    /// The scenario's data, as the layout has it.
    Data(Columns),
    /// A column for each word of a value.
    Words(Columns),
    Lists(Rc<Lists>),
}

/// Row n has the rows of `items` from n × `room` on.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Lists {
    /// Bags have none, since each fills its room.
    pub lens: Option<ArrayId>,
    pub room: i64,
    /// What to make more room for. There is none if it has the room that the rules state.
    pub holder: Option<Holder>,
    pub items: Store,
}

/// The type of the rows of a list or a bag.
pub fn row_type(ty: &Type) -> &Type {
    if let Type::List(item) = ty { item } else { &Type::Int }
}

impl Store {
    pub fn of_arrays(arrays: &[ArrayId]) -> Self {
        Self::Words(arrays.iter().map(|&array| Column::Array(array)).collect())
    }

    /// All that can be written, at any depth.
    pub fn arrays(&self) -> Vec<ArrayId> {
        match self {
            Self::Data(_) => Vec::new(),
            Self::Words(columns) => columns
                .iter()
                .filter_map(|&column| if let Column::Array(array) = column { Some(array) } else { None })
                .collect(),
            Self::Lists(lists) => lists.lens.into_iter().chain(lists.items.arrays()).collect(),
        }
    }

    pub fn lists(&self) -> &Lists {
        if let Self::Lists(lists) = self { lists } else { unreachable!("the checker saw a list") }
    }
}
