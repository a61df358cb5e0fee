//! What a trace notes on its way, to say why a change does nothing.

use rustc_hash::FxHashMap;
use warodds_lang::diagnostic::Span;
use warodds_lang::order::Order;

use super::Influence;
use crate::program::op::ArrayId;

/// A condition of the rules, and what it always comes to where it was met.
pub type Decided = (Span, bool);

/// The most conditions that an answer names.
const MOST_NAMED: usize = 3;

/// The most telling come first.
#[derive(Default)]
pub struct Clues {
    pub is_shown: bool,
    /// Of the conditions that kept the fight from code that would use the value, the one that skipped most, and how much.
    pub before_use: Option<(u64, Decided)>,
    /// The last condition that was met in the first code that the value put in doubt.
    pub in_doubt: Option<Decided>,
    /// As `before_use`, for code that would read the value first.
    pub before_load: Option<(u64, Decided)>,
    /// For each array that has taint and was read, whether a tainted cell was, and whether its cells are those of units.
    pub reads: FxHashMap<ArrayId, (bool, bool)>,
    /// The conditions that kept the fight from code that reads the stat, each with the size of that code.
    pub before_read: Vec<(u64, Decided)>,
}

impl Clues {
    pub fn influence(mut self) -> Influence {
        self.before_read.order_by_key(|&(size, _)| size);
        let nearest = Vec::from_iter(self.before_read.iter().take(MOST_NAMED).map(|&(_, decided)| decided));
        let [before_use, before_load] = [self.before_use, self.before_load].map(|clue| Some(clue?.1));
        match before_use.or(self.in_doubt).or(before_load) {
            _ if self.is_shown => Influence::Shown,
            Some(decided) => Influence::RuledOut(vec![decided]),
            // A stat that the rules assign to is first copied to a variable, for every unit.
            None if self.reads.values().any(|&(is_hit, is_of_units)| is_of_units && !is_hit) => Influence::ReadOfOthers,
            None if nearest.is_empty() || self.reads.values().any(|&(is_hit, _)| is_hit) => Influence::Indifferent,
            None => Influence::RuledOut(nearest),
        }
    }
}
