//! What a trace notes on its way, to say why a change does nothing.

use rustc_hash::{FxHashMap, FxHashSet};
use warodds_lang::diagnostic::Span;

use super::Influence;
use super::facts::Store;
use super::state::State;
use super::trace::Tracer;
use crate::program::code::{self, Block};
use crate::program::op::{ArrayId, Op};

/// A condition of the rules, and what it always comes to where it was met.
pub type Decided = (Span, bool);

/// The most conditions that an answer names.
const MOST_NAMED: usize = 3;

/// The most telling come first.
#[derive(Default)]
pub struct Clues {
    pub is_shown: bool,
    /// Of the conditions that kept the fight from code that would use the value, the one that skipped most, and how much.
    before_use: Option<(u64, Decided)>,
    /// The last condition that was met in the first code that the value put in doubt.
    pub in_doubt: Option<Decided>,
    /// As `before_use`, for code that would read the value first.
    before_load: Option<(u64, Decided)>,
    /// For each array that has taint and was read, whether a tainted cell was, and whether its cells are those of units.
    pub reads: FxHashMap<ArrayId, (bool, bool)>,
    /// The conditions that kept the fight from code that reads the stat, each with the size of that code.
    before_read: Vec<(u64, Decided)>,
}

impl Clues {
    pub fn influence(mut self) -> Influence {
        self.before_read.sort_by_key(|&(size, _)| size);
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

impl Tracer<'_> {
    /// Notes a condition that keeps the fight from `skipped`, if the change could have mattered there.
    pub(super) fn note_skipped(&mut self, skipped: &Block, decided: Decided, state: &State) {
        let (mut written, mut would_use, mut would_load) = (FxHashSet::default(), false, false);
        code::for_each_op(skipped, &mut |op| {
            op.for_each_input(|reg| would_use |= !written.contains(&reg) && self.peek(reg, state).is_tainted);
            if let Op::Load { array, index, .. } = op {
                let index = Some(self.peek(index, state).bounds).filter(|_| !written.contains(&index));
                would_load |= index.is_some_and(|index| self.taint.reaches(Store::Array(array), index));
            }
            written.extend(op.output());
        });
        let (reads, size) = self.facts.reads_and_size(skipped);
        for (applies, clue) in [(would_use, &mut self.clues.before_use), (would_load, &mut self.clues.before_load)] {
            if applies && clue.is_none_or(|(most, _)| size > most) {
                *clue = Some((size, decided));
            }
        }
        if self.taint.is_in_any(&reads) && self.clues.before_read.iter().all(|&(_, known)| known != decided) {
            self.clues.before_read.push((size, decided));
        }
    }
}
