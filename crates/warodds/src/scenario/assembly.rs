//! Gathers the gifts of a unit's parts. Parts can give other parts, so the stats that hold them are settled one by one,
//! in the rules' order.

use std::rc::Rc;

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::order::Order;
use warodds_lang::types::{RecordId, Type};

use super::gifts::{Assembly, Gift, Part};
use super::library::{Block, LET, Libraries, LibraryItem};
use super::lineage;
use super::reader::{Edited, Layers, Reader};
use super::values::{self, StatField};

const MOST_PARTS: usize = 200;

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
        let (rules, model) = (&*libraries.rules, part.model());
        if model.is_empty() {
            self.notes.push(part.name().into());
            return Ok(());
        }
        let chain = lineage::chain(libraries, part.of, (model, span), variant)?.1;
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
