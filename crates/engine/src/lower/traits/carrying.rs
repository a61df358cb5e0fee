//! Values of the type `trait`, which can be made of a copy and given to another bearer.
//!
//! Such a value is a row of constant stats. If any trait has a stat that changes, it also has a flag, and room for the
//! values that those stats had when it was made of a copy. The flag says whether that room is in use.

use std::ops::Range;

use warodds_lang::types::Type;

use crate::lower::Lowering;
use crate::lower::values::{Value, Words};
use crate::program::op::Reg;

impl<'a> Lowering<'a> {
    /// The types of what follows the row of a record of this type, if that is `trait`.
    pub(in crate::lower) fn carried_types(&self, ty: &Type) -> impl Iterator<Item = &'a Type> + use<'a> {
        let carried = if self.rules.is_trait(ty) { &self.rules.carried[..] } else { &[] };
        carried.first().map(|_| &Type::Bool).into_iter().chain(carried)
    }

    fn words_of_place(&self, place: usize) -> Range<usize> {
        let width = |types: &[Type]| types.iter().map(|ty| self.word_bounds(ty).len()).sum::<usize>();
        2 + width(&self.rules.carried[..place])..2 + width(&self.rules.carried[..=place])
    }

    /// With the stats that the copy started from.
    pub(super) fn which_trait(&mut self, number: usize, copy: Reg) -> Value {
        let stats = self.stats_of(number, copy);
        let row = self.state.traits[number].map_or(stats, |copies| self.builder.lookup(copies.as_trait, stats));
        self.of_row(row, &self.rules.trait_type().expect("there is a trait"))
    }

    pub(super) fn as_trait(&mut self, number: usize, copy: Reg) -> Value {
        let (declared, mut words) = (&self.rules.traits[number], Words::from(self.which_trait(number, copy).words()));
        for &(field, place) in &declared.carried {
            let now = self.present_stat(number, copy, field);
            words[self.words_of_place(place)].copy_from_slice(self.snapshot(now).words());
            words[1] = self.builder.constant(1);
        }
        Value::Words(words)
    }

    /// The stats that change, of a `trait` that is of trait `number`. `stats` is the row of its constant ones.
    pub(super) fn carried_stats(&mut self, number: usize, value: &Value, stats: Reg) -> Vec<(usize, Value)> {
        let (declared, mut own) = (&self.rules.traits[number], Vec::new());
        for &(field, place) in &declared.carried {
            let (usual, carried) =
                (self.stat(&stats.into(), declared.stats, field), &value.words()[self.words_of_place(place)]);
            let pairs = carried.iter().zip(usual.words());
            own.push((field, Value::of(pairs.map(|(&yes, &no)| self.builder.select(value.words()[1], yes, no)))));
        }
        own
    }
}
