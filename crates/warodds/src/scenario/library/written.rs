//! An item as a file gives it.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use warodds_lang::diagnostic::{Diagnostic, Span};
use warodds_lang::types::RecordId;

use crate::common::command::how_to_map;
use crate::common::text::listed;
use crate::scenario::document::{Node, Pair};

/// A unit or a record as its library gives it.
pub(super) struct Written {
    pub of: RecordId,
    pub whole: Node,
    /// Every filled cell of a row, by its column's title.
    pub cells: Vec<Pair>,
    pub fault: Option<Diagnostic>,
    pub header: Option<Arc<Header>>,
}

impl Written {
    pub fn table(of: RecordId, whole: Node) -> Self {
        Self { of, whole, cells: Vec::new(), fault: None, header: None }
    }
}

/// What a sheet has columns for.
#[derive(Debug)]
pub(crate) struct Header {
    pub(super) span: Span,
    pub(super) titles: Vec<String>,
    pub(super) keys: FxHashSet<String>,
}

impl Header {
    /// The error for a stat that a unit needs, if no column gives it.
    pub fn lacking(&self, key: &str) -> Option<Diagnostic> {
        let error =
            || self.span.error(format!("this sheet lacks `{key}`. Its columns are {}", listed(&self.titles, 24)));
        (!self.keys.contains(key)).then(|| error().help(how_to_map(key)))
    }
}
