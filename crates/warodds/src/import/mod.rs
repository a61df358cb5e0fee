//! Other programs' files.

pub(crate) mod srd;
pub(crate) mod war;
