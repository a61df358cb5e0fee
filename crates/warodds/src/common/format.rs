//! The format's number, which comes first in a result's JSON.

use serde::{Serialize, Serializer};

pub(crate) const FORMAT: u32 = 1;

#[derive(Serialize)]
pub(crate) struct Numbered<'a, T> {
    format: u32,
    #[serde(flatten)]
    body: &'a T,
}

impl<'a, T> Numbered<'a, T> {
    pub fn new(body: &'a T) -> Self {
        Self { format: FORMAT, body }
    }
}

/// A result inside another has the same shape as on its own.
pub(crate) fn numbered<S: Serializer>(body: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    Numbered::new(body).serialize(serializer)
}

pub(crate) fn optional_numbered<S: Serializer>(
    body: &Option<impl Serialize>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    body.as_ref().map(Numbered::new).serialize(serializer)
}
