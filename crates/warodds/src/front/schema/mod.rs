//! JSON Schemas: of our [`results`], for programs that read them, and of a game's [`scenarios`], for an editor.

pub(crate) mod results;
pub(crate) mod scenarios;

/// Editors and validators know this draft better than the later ones.
const DRAFT: &str = "http://json-schema.org/draft-07/schema#";
