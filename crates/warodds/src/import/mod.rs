//! Other programs' files.

pub(crate) mod war;
