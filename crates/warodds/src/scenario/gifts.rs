//! What a unit takes from its parts.
//!
//! A *part* is a record that the rules declare with `part`, such as a class, a feat or a sword. Its library says what it
//! `gives`: blocks of a unit's keys, whose formulas can build on the value beneath. A *gift* is one such block, for one
//! part of one unit.

use std::cell::OnceCell;
use std::rc::Rc;

use warodds_lang::Figure;
use warodds_lang::datum::Datum;
use warodds_lang::rules::part_field;
use warodds_lang::types::RecordId;

use super::document::{Node, Pair};
use super::library::blocks::Block;

#[derive(Default)]
pub(super) struct Assembly<'a> {
    /// In the order that they are given.
    pub gifts: Vec<Gift<'a>>,
    /// The stats that hold parts, as far as they are settled.
    pub settled: Vec<(usize, Datum)>,
    /// The names of the parts that no library has.
    pub notes: Vec<String>,
}

/// One of a unit's parts.
pub(super) struct Part<'a> {
    pub of: RecordId,
    pub stats: Datum,
    /// Among those that the same stat holds, from 1.
    pub place: usize,
    /// How many of it a bag has.
    pub copies: i64,
    /// What its formulas can call by name, nearest first.
    pub lets: Vec<&'a Pair>,
}

pub(super) struct Gift<'a> {
    pub part: Rc<Part<'a>>,
    pub block: &'a Block,
    /// What it has for each key of a unit.
    pub values: Vec<Option<&'a Node>>,
}

/// Whether each gift's condition holds, once that is known.
pub(super) type Conditions = Vec<OnceCell<bool>>;

impl Gift<'_> {
    /// What a figure is said to come from.
    pub fn source(&self) -> String {
        let part = self.part.name();
        self.block.name.as_ref().filter(|name| *name != part).map_or(part.into(), |name| format!("{part}: {name}"))
    }
}

impl Part<'_> {
    pub fn name(&self) -> &str {
        self.text(part_field::NAME)
    }

    /// The library's part that it builds on. A note has none.
    pub fn model(&self) -> &str {
        self.text(part_field::LIKE)
    }

    fn text(&self, field: usize) -> &str {
        if let Datum::Text(text) = &self.stats.parts()[field] { text } else { "" }
    }
}

/// Where a formula is being read.
#[derive(Clone, Default)]
pub(super) struct Scope<'a> {
    /// The part that gives it.
    pub part: Option<&'a Part<'a>>,
    /// The stat that this is for, and its value so far.
    pub beneath: Option<(usize, Datum)>,
    pub each: Option<Figure>,
}

/// One of the things that have made a stat what it is.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub field: usize,
    pub source: String,
    /// The value that it built on, if it did.
    pub from: Option<Datum>,
    pub to: Datum,
}
