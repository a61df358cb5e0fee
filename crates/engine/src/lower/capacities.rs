//! The room that each `var` list needs: that of the longest list that can be assigned to it.
//!
//! An assignment may come after the reads whose code depends on that room, as in a loop. So lowering notes each list
//! that does not fit, and starts again with more room. It does the same for the dice that the code makes of others, and
//! for the traits that it gives.

use rustc_hash::FxHashMap;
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
}

#[derive(Default)]
pub struct Capacities {
    needed: FxHashMap<Holder, i64>,
    dice: Vec<Dice>,
    pub traits: Usage,
    passes: usize,
    has_grown: bool,
}

impl Capacities {
    pub fn of(&self, holder: &Holder) -> i64 {
        self.needed.get(holder).copied().unwrap_or(0)
    }

    pub fn grow(&mut self, holder: Holder, len: i64) {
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

    /// The dice and the traits stay, so that they keep their numbers and their arrays.
    pub fn forget_lists(&mut self) {
        *self =
            Self { dice: std::mem::take(&mut self.dice), traits: std::mem::take(&mut self.traits), ..Self::default() };
    }

    /// Ends a pass of lowering, and says whether every list had room in it.
    pub fn were_enough(&mut self) -> bool {
        self.passes += usize::from(self.has_grown);
        !std::mem::take(&mut self.has_grown)
    }
}
