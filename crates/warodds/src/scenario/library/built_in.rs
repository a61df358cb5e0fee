//! The libraries that come with some rules. Each file is read only when a search gets as far as it.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use warodds_lang::diagnostic::Span;
use warodds_lang::rules::Rules;
use warodds_lang::types::RecordId;

use super::tables::{Tables, built_in_record_called};
use super::written::Written;
use crate::common::text::folded;
use crate::sources::loader::Loader;
use crate::sources::shipped::{self, Shipped};

#[derive(Debug)]
pub(super) struct BuiltIn<Item> {
    shipped: Shipped,
    span: Span,
    /// The param, and the value of it, that this file is for.
    pub variant: Option<(&'static str, &'static str)>,
    /// The records that it has any of.
    holds: OnceLock<Vec<RecordId>>,
    contents: OnceLock<Contents<Item>>,
}

#[derive(Debug)]
pub(super) struct Contents<Item> {
    pub items: Vec<Item>,
    /// The place of each, by its folded name.
    places: FxHashMap<(RecordId, String), usize>,
}

impl<Item> Contents<Item> {
    pub fn get(&self, key: &(RecordId, String)) -> Option<&Item> {
        self.places.get(key).map(|&place| &self.items[place])
    }
}

/// Two are the same file under the same number, however much has been read of each.
impl<Item> PartialEq for BuiltIn<Item> {
    fn eq(&self, other: &Self) -> bool {
        (self.shipped.name, self.span) == (other.shipped.name, other.span)
    }
}

impl<Item> BuiltIn<Item> {
    /// The files of a game, in the order that they are searched.
    pub fn all_for(game: &str, loader: &mut Loader) -> Vec<Self> {
        let of_game = shipped::LIBRARIES.iter().filter(|shipped| shipped.name.split('/').next() == Some(game));
        let open = |&shipped: &Shipped| Self {
            shipped,
            span: loader.open_shipped(shipped).span,
            variant: shipped.variant(),
            holds: OnceLock::new(),
            contents: OnceLock::new(),
        };
        of_game.map(open).collect()
    }

    pub fn has(&self, span: Span) -> bool {
        self.span.file == span.file
    }

    /// The keys of its lists tell, so a search need not parse a file of other things.
    pub fn may_hold(&self, rules: &Rules, of: RecordId) -> bool {
        let holds = self.holds.get_or_init(|| {
            let lines = || self.shipped.text.lines();
            let lists = lines().take_while(|line| !line.starts_with("[[")).filter_map(|line| line.strip_suffix(" = ["));
            let headings = lines().filter_map(|line| line.strip_prefix("[[")?.split([']', '.']).next());
            let mut keys = Vec::from_iter(lists.chain(headings));
            keys.dedup();
            let record = |key| if key == "units" { Some(RecordId::UNIT) } else { built_in_record_called(rules, key) };
            keys.into_iter().filter_map(record).collect()
        });
        holds.contains(&of)
    }

    pub fn contents(&self, rules: &Rules, make: impl Fn(Written) -> Item) -> &Contents<Item> {
        self.contents.get_or_init(|| {
            let written = Tables::read(self.shipped.text, self.span).and_then(|tables| tables.items(rules, true));
            let (written, mut places) = (written.unwrap_or_default(), FxHashMap::default());
            for (place, Written { of, whole, .. }) in written.iter().enumerate().rev() {
                places.extend(whole.get("name").and_then(|name| Some(((*of, folded(name.text().ok()?)), place))));
            }
            Contents { items: written.into_iter().map(make).collect(), places }
        })
    }
}
