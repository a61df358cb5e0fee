//! Prepares a draft for one engine. No pass changes how a run goes, or which random words it uses.

mod cells;
mod copies;
mod dead_code;
mod flatten;
mod ranges;
mod selects;

use crate::program::Program;
use crate::program::draft::Draft;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Keeps the log.
    Replay,
    /// Trades short branches for selects.
    Sample,
    /// Marks the calls, and drops draws that nothing reads.
    Solve,
}

impl Draft {
    pub fn program(&self, purpose: Purpose) -> Program {
        let mut draft = self.clone();
        ranges::narrow(&mut draft, purpose);
        copies::propagate(&mut draft);
        dead_code::remove(&mut draft, purpose);
        if purpose == Purpose::Sample {
            selects::convert(&mut draft);
            cells::promote(&mut draft);
        }
        flatten::flatten(draft, purpose)
    }

    /// The draft as it is, for tests to hold the passes against.
    #[cfg(test)]
    pub(crate) fn unoptimised(&self) -> Program {
        flatten::flatten(self.clone(), Purpose::Replay)
    }
}
