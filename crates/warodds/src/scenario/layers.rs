//! A unit's stats are layers: what its library gives, then its own keys, and then settings. This takes one layer off one stat.

use warodds_lang::datum::Datum;

use super::alter::read_anew;
use super::document::{Node, Value};
use super::edit::Made;
use super::path::Step;
use super::{Entry, Scenario, unit};
use crate::common::text::folded;

impl Entry {
    /// Its own keys, as its file has them.
    pub fn written(&self) -> &Node {
        &self.written
    }
}

impl Scenario {
    /// The stats of an entry if it did not give `key` itself. `None` if it must.
    pub(crate) fn without_own(&self, entry: &Entry, key: &str) -> Option<Datum> {
        let others = entry.written.pairs().ok()?.iter().filter(|pair| folded(&pair.key) != folded(key));
        let written = Node { value: Value::Table(others.cloned().collect()), span: entry.written.span };
        Some(unit::of_scenario(&self.catalog.libraries, &written).ok()?.stats)
    }

    /// The stats of an entry if no setting had changed `key`.
    pub(crate) fn without_settings(&self, entry: &Entry, key: &str) -> Option<Datum> {
        let is_of_key =
            |made: &Made| matches!(made.path.first(), Some((Step::Name(own), _)) if folded(own) == folded(key));
        let others = Vec::from_iter(entry.edits.iter().filter(|made| !is_of_key(made)).cloned());
        Some(read_anew(&self.catalog, entry, Some(&entry.written), &others).ok()?.stats)
    }
}
