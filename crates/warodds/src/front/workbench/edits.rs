//! Changes to the text of a TOML file.

use serde::{Deserialize, Serialize};

/// A value of a TOML file.
pub type Toml = serde_json::Value;

/// A table of such values.
pub type Table = serde_json::Map<String, Toml>;

/// A step on the way to a value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum Step {
    /// A place in a list, from 0.
    Index(usize),
    /// A key of a table, in any letter case.
    Key(String),
}

/// One change.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(untagged)]
#[expect(missing_docs, reason = "each has the `path` of its value")]
pub enum Edit {
    /// A key gets another name, and keeps its place.
    Rename { path: Vec<Step>, name: String },
    /// Two items of a list change places.
    Swap { path: Vec<Step>, swap: (usize, usize) },
    /// `None` removes what is there, and an index past the end of a list adds to it.
    Set { path: Vec<Step>, value: Option<Toml> },
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.into())
    }
}

pub(super) fn below(path: &[Step], step: impl Into<Step>) -> Vec<Step> {
    [path, &[step.into()]].concat()
}

impl Edit {
    pub(super) fn set(path: &[Step], value: impl Into<Toml>) -> Self {
        Self::Set { path: path.into(), value: Some(value.into()) }
    }
}
