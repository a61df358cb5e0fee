//! The libraries that come with some rules. A fight names a few of their hundreds of items, so each item is parsed only
//! when a search comes to it.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use warodds_lang::diagnostic::Span;
use warodds_lang::rules::Rules;
use warodds_lang::types::RecordId;

use super::outline::{Section, sections};
use super::tables::built_in_record_called;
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
    index: OnceLock<Index<Item>>,
}

#[derive(Debug)]
struct Index<Item> {
    entries: Vec<Entry<Item>>,
    /// The place of the first entry with each folded name.
    places: FxHashMap<(RecordId, String), usize>,
}

#[derive(Debug)]
struct Entry<Item> {
    of: RecordId,
    section: Section,
    item: OnceLock<Box<Item>>,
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
            index: OnceLock::new(),
        };
        of_game.map(open).collect()
    }

    pub fn has(&self, span: Span) -> bool {
        self.span.file == span.file
    }

    /// The item of a record with a folded name.
    pub fn get(&self, rules: &Rules, key: &(RecordId, String), make: impl Fn(Written) -> Item) -> Option<&Item> {
        let index = self.index(rules);
        index.places.get(key).map(|&place| self.item(&index.entries[place], make))
    }

    pub fn all_of(&self, rules: &Rules, of: RecordId, make: impl Fn(Written) -> Item) -> impl Iterator<Item = &Item> {
        self.index(rules).entries.iter().filter(move |entry| entry.of == of).map(move |entry| self.item(entry, &make))
    }

    fn item<'a>(&self, entry: &'a Entry<Item>, make: impl Fn(Written) -> Item) -> &'a Item {
        entry
            .item
            .get_or_init(|| make(Written::table(entry.of, entry.section.parse(self.shipped.text, self.span))).into())
    }

    /// A saved copy of older rules may lack one of the file's records. The file is then of no use to it, and seems empty.
    fn index(&self, rules: &Rules) -> &Index<Item> {
        self.index.get_or_init(|| {
            let mut records = FxHashMap::from_iter([("units", Some(RecordId::UNIT))]);
            let entry = |section: Section| {
                let of = *records.entry(section.key).or_insert_with(|| built_in_record_called(rules, section.key));
                Some(Entry { of: of?, section, item: OnceLock::new() })
            };
            let entries: Vec<_> =
                sections(self.shipped.text).into_iter().map(entry).collect::<Option<_>>().unwrap_or_default();
            let places = entries.iter().enumerate().rev().map(|(place, it)| ((it.of, folded(it.section.name)), place));
            Index { places: places.collect(), entries }
        })
    }
}
