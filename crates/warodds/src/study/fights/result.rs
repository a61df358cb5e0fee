//! Single fights, as the rows of a table.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) enum End {
    Win(usize),
    Draw,
    Unfinished,
}

/// How a fight ends, and its figures, each after a comma.
pub(crate) type Row = (End, String);

pub(crate) struct Heading {
    pub sides: Vec<String>,
    /// Those of the figures of a [`Row`].
    pub titles: Vec<String>,
}
