//! What rules say about judging a fight in a word, and about what a person would change in one.

use serde::{Deserialize, Serialize};

use super::{Block, Formula};
use crate::diagnostic::Span;

/// A fight gets the last of the `words` that any of its signs reaches, or else the first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verdict {
    pub span: Span,
    pub words: Vec<String>,
    pub signs: Vec<Sign>,
    /// To be run in place of the battle. It logs a [`Cell`](super::tables::Cell) if the fight is to have a verdict.
    pub outline: Block,
}

/// A chance or a mean that a verdict goes by.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sign {
    pub name: String,
    pub formula: Formula,
    /// The place of a word, and the least value that reaches it. Both rise.
    pub thresholds: Vec<(usize, f64)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Knobs {
    pub span: Span,
    /// Each is a path and its values, as a study takes them.
    pub varied: Vec<String>,
    /// It logs a [`Cell`](super::tables::Cell) for each unit that has them, whose row is the unit. Params have none.
    pub outline: Option<Block>,
}

/// How a unit is rated against those of a library, which take its place in turn.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rating {
    /// The column of the library that rates a unit, unless another is asked for.
    pub column: String,
    /// The stats that belong to its place in the fight, and so go to whoever takes that.
    pub kept: Vec<String>,
}
