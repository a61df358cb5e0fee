//! Who takes part in a matrix, as a caller says it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Lineup {
    pub rules: Option<String>,
    /// It gives the rules, and all else but the sides.
    pub scenario: Option<String>,
    /// As in `cost=1000`.
    pub budget: Option<String>,
    pub columns: Vec<String>,
    /// Names and filters, between commas.
    pub units: Option<String>,
    pub against: Option<String>,
}

/// So many of one unit of a library.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Army {
    /// Its place among the entries of both lists.
    pub unit: usize,
    pub count: usize,
}
