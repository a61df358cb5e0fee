//! The room that each `var` list needs: that of the longest list that can be assigned to it.
//!
//! An assignment may come after the reads whose code depends on that room, as in a loop. So lowering notes each list
//! that does not fit, and starts again with more room. It does the same for the dice that the code makes of others, and
//! for the traits that it gives.
//!
//! A field whose room the rules state gets none of it until some code fills it. So a fight in which nobody casts a spell
//! has no code for the list of spells that are on a unit.

use rustc_hash::{FxHashMap, FxHashSet};
use warodds_lang::diagnostic::Span;
use warodds_lang::dice::Dice;
use warodds_lang::types::Type;

use super::traits::usage::Usage;

/// The room for a list whose length the rules do not bound.
pub const LONGEST_OPEN_LIST: i64 = 1000;

/// A list that is still too short after this many passes likely grows from its own length.
const PATIENCE: usize = 5;

/// What holds lists.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Holder {
    /// A variable is known by the place of its first value.
    Variable(Span),
    /// Lists of this type inside other lists all have the same room.
    Inner(Type),
    /// A field with a stated room, which has been empty so far.
    Unfilled(Span),
}

#[derive(Default)]
pub struct Capacities {
    needed: FxHashMap<Holder, i64>,
    filled: FxHashSet<Span>,
    dice: Vec<Dice>,
    pub traits: Usage,
    passes: usize,
    has_grown: bool,
    has_filled: bool,
}

impl Capacities {
    pub fn of(&self, holder: &Holder) -> i64 {
        self.needed.get(holder).copied().unwrap_or(0)
    }

    pub fn is_filled(&self, field: Span) -> bool {
        self.filled.contains(&field)
    }

    pub fn grow(&mut self, holder: Holder, len: i64) {
        if let Holder::Unfilled(field) = holder {
            self.has_filled |= self.filled.insert(field);
            return;
        }
        let len = if self.passes < PATIENCE { len } else { len.max(LONGEST_OPEN_LIST) };
        let needed = self.needed.entry(holder).or_default();
        *needed = len.max(*needed);
        self.has_grown = true;
    }

    pub fn dice(&self) -> &[Dice] {
        &self.dice
    }

    pub fn add_dice(&mut self, dice: Dice) {
        self.dice.push(dice);
        self.has_grown = true;
    }

    /// The dice, the traits and the fields that are filled stay, so that they keep their numbers and their arrays.
    pub fn forget_lists(&mut self) {
        let Self { filled, dice, traits, .. } = std::mem::take(self);
        *self = Self { filled, dice, traits, ..Self::default() };
    }

    /// Ends a pass of lowering, and says whether every list had room in it.
    pub fn were_enough(&mut self) -> bool {
        self.passes += usize::from(self.has_grown);
        !(std::mem::take(&mut self.has_grown) | std::mem::take(&mut self.has_filled))
    }
}
