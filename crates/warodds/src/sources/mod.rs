//! Named texts, which the front end hands in.
//!
//! A [`loader::Loader`] turns a name into a text: one that is [`shipped`], or one of the front end's
//! [`files::Files`]. It keeps every text in [`texts::Sources`], so that a span can become an error that shows its line,
//! and so that the files can be packed for another process. A `rulebook` is a rules file with all that it builds on.
//! The built-in games are `prechecked`.

pub(crate) mod files;
pub(crate) mod loader;
mod prechecked;
pub(crate) mod rulebook;
pub(crate) mod shipped;
pub(crate) mod texts;
pub(crate) mod vocabulary;
