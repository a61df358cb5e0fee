//! The room that each `var` list needs: that of the longest list that can be assigned to it.
//!
//! An assignment may come after the reads whose code depends on that room, as in a loop. So lowering notes each list
//! that does not fit, and starts again with more room. It does the same for the dice that the code makes of others, and
//! for the traits and the stats that it gives.

use rustc_hash::{FxHashMap, FxHashSet};
use warodds_lang::diagnostic::Span;
use warodds_lang::dice::Dice;
use warodds_lang::types::{RecordId, Type};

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

#[derive(Clone, Default)]
pub struct Capacities {
    needed: FxHashMap<Holder, i64>,
    dice: Vec<Dice>,
    pub traits: Usage,
    /// The stats of records that the code has been seen to give. With `None`, all that the rules can give count.
    given: Option<FxHashSet<(RecordId, usize)>>,
    passes: usize,
    has_grown: bool,
}

impl Capacities {
    /// For large rules, most of whose code a fight never reaches.
    pub fn with_no_stats_given() -> Self {
        Self { given: Some(FxHashSet::default()), ..Self::default() }
    }

    pub fn is_given(&self, record: RecordId, field: usize) -> bool {
        self.given.as_ref().is_none_or(|given| given.contains(&(record, field)))
    }

    pub fn give(&mut self, record: RecordId, field: usize) {
        self.given.iter_mut().for_each(|given| _ = given.insert((record, field)));
    }

    pub fn stats_given(&self) -> usize {
        self.given.as_ref().map_or(0, FxHashSet::len)
    }

    /// It goes up with each trait or stat that is found to be in play.
    pub fn version(&self) -> usize {
        self.traits.version + self.stats_given()
    }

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

    /// The rest stays, so that dice keep their numbers, and traits and stats their arrays.
    pub fn forget_lists(&mut self) {
        (self.needed, self.passes, self.has_grown) = Default::default();
    }

    /// Ends a pass of lowering, and says whether every list had room in it.
    pub fn were_enough(&mut self) -> bool {
        self.passes += usize::from(self.has_grown);
        !std::mem::take(&mut self.has_grown)
    }
}
