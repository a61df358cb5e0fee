//! Gathers what a unit takes from its parts.
//!
//! A *part* is a record that the rules declare with `part`, such as a class, a feat or a sword. Its library says what it
//! `gives`: blocks of a unit's keys, whose formulas can build on the value beneath. A *gift* is one such block, for one
//! part of one unit. Parts can give other parts, so the stats that hold them are settled one by one, in the rules' order.

mod part;

use std::cell::OnceCell;
use std::rc::Rc;

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::order::Order;
use warodds_lang::rules::part_field;
use warodds_lang::types::{RecordId, Type};

use super::document::{Node, Pair};
use super::library::{Block, LET, Libraries, LibraryItem};
use super::reader::{Edited, Layers, Reader};
use super::values::{self, StatField};
pub(super) use part::{chain, models};

const MOST_PARTS: usize = 200;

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
    fn name(&self) -> &str {
        text_of(&self.stats, part_field::NAME)
    }
}

fn text_of(stats: &Datum, field: usize) -> &str {
    if let Datum::Text(text) = &stats.parts()[field] { text } else { "" }
}

impl<'a> Assembly<'a> {
    pub fn of_unit(libraries: &'a Libraries, layers: &Layers, edited: Edited, span: Span) -> Result<Self> {
        let (rules, mut assembly) = (&*libraries.rules, Self::default());
        for (key, stat) in values::stats(rules, RecordId::UNIT).enumerate() {
            let Some(of) = rules.part_in(&stat.field.ty) else { continue };
            let held = Reader::of_unit(libraries, layers, &assembly, edited).unit_stat(stat.index, span)?;
            let parts: Vec<(&Datum, i64)> = match stat.field.ty {
                Type::Bag(_) => held.copies().filter(|&(_, copies)| copies > 0).collect(),
                Type::List(_) => held.parts().iter().map(|part| (part, 1)).collect(),
                _ => Vec::from_iter((held != Datum::None).then_some((&held, 1))),
            };
            if parts.len() > MOST_PARTS {
                return Err(span.error(format!("`{}` may hold at most {MOST_PARTS} parts", stat.key)));
            }
            for (place, (part, copies)) in (1..).zip(parts) {
                let stats = Reader::new(libraries).whole_record_under(layers.variant, of, part, span)?;
                assembly.add(
                    libraries,
                    (key, stat),
                    Part { of, stats, place, copies, lets: Vec::new() },
                    (layers.variant, span),
                )?;
            }
            assembly.gifts.order_by_key(|gift| gift.block.order);
            assembly.settled.push((stat.index, held));
        }
        Ok(assembly)
    }

    /// `holder` is the stat that has the part, with its place among the unit's keys.
    fn add(
        &mut self,
        libraries: &'a Libraries,
        holder: (usize, StatField),
        part: Part<'a>,
        (variant, span): (Option<&str>, Span),
    ) -> Result<()> {
        let (rules, model) = (&*libraries.rules, text_of(&part.stats, part_field::LIKE));
        if model.is_empty() {
            self.notes.push(part.name().into());
            return Ok(());
        }
        let chain = part::chain(libraries, part.of, (model, span), variant)?.1;
        let lets = chain.iter().filter_map(|item| item.whole.get(LET)?.pairs().ok()).flatten().collect();
        let (part, keys) = (Rc::new(Part { lets, ..part }), values::unit_keys(rules));
        for block in blocks_of(&chain) {
            let values = block.keys.keyed(&keys, "a unit of these rules")?;
            let earlier = values::stats(rules, RecordId::UNIT).zip(&values).take(holder.0 + 1);
            for (stat, node) in earlier.filter(|(stat, _)| rules.part_in(&stat.field.ty).is_some()) {
                let Some(node) = node else { continue };
                let error = node.span.error(format!("a part in `{}` cannot give `{}`", holder.1.key, stat.key));
                return Err(error.help("it can give only the parts of a stat that the rules declare later"));
            }
            self.gifts.push(Gift { part: part.clone(), block, values });
        }
        Ok(())
    }
}

/// Those of the farthest part come first. One with the name of an earlier one takes its place.
fn blocks_of<'a>(chain: &[&'a LibraryItem]) -> Vec<&'a Block> {
    let mut blocks: Vec<&Block> = Vec::new();
    for block in chain.iter().rev().flat_map(|item| &item.gives) {
        match blocks.iter_mut().find(|other| block.name.is_some() && other.name == block.name) {
            Some(other) => *other = block,
            None => blocks.push(block),
        }
    }
    blocks
}
