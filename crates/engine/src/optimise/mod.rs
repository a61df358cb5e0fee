//! Prepares a draft for one engine. No pass changes how a run goes, or which random words it uses.
//!
//! `ranges` finds the bounds of every value and folds what they decide, and `numbering` reuses what its `holdings` show
//! to be known. `copies` and `dead_code` clear up after them, and `pack` makes the program.
//!
//! For sampling, more passes first reshape the code to suit a processor. For searching, `resume` then lets it pause.
//!
//! | Pass | What it does |
//! |---|---|
//! | `parameters`, `renaming` | Give values registers that are set only once, which the others can reason about |
//! | `selects`, `threading` | Take branches away: short ones, and those that test what was just set |
//! | `fusion` | Makes one lookup of all that follows from a row |
//! | `sinking` | Puts each operation off until it is needed, going by the `effects` of calls |
//! | `cells`, `outline` | Keep a loop's cells in registers, and cut long code into functions |

mod cells;
mod copies;
mod dead_code;
mod effects;
mod fusion;
mod holdings;
mod numbering;
mod outline;
mod pack;
mod parameters;
mod ranges;
mod renaming;
mod resume;
mod selects;
mod sinking;
mod threading;

pub(crate) use pack::pack;
pub(crate) use ranges::Ranges;

use crate::program::draft::Draft;
use crate::program::{Program, Purpose, Watch};

impl Draft {
    pub fn program(&self, purpose: Purpose) -> Program {
        let mut draft = self.clone();
        ranges::narrow(&mut draft, purpose);
        copies::propagate(&mut draft);
        dead_code::remove(&mut draft, purpose);
        if purpose != Purpose::Replay {
            numbering::reuse_values(&mut draft, purpose);
            dead_code::remove(&mut draft, purpose);
        }
        if matches!(purpose, Purpose::Sample | Purpose::Search) {
            parameters::copy_in(&mut draft);
            selects::convert(&mut draft);
            renaming::split_variables(&mut draft);
            copies::propagate(&mut draft);
            fusion::fuse(&mut draft);
            numbering::reuse_values(&mut draft, purpose);
            dead_code::remove(&mut draft, purpose);
            threading::thread(&mut draft);
            sinking::sink(&mut draft);
            cells::promote(&mut draft);
            outline::split_long_functions(&mut draft);
        }
        if purpose == Purpose::Search {
            resume::allow_pauses(&mut draft);
        }
        let watch = if matches!(purpose, Purpose::Sample | Purpose::Replay) { Watch::of(self) } else { None };
        Program { watch, ..pack::pack(draft, purpose) }
    }

    /// Narrows the bounds of its registers and arrays to what a fight can put there.
    pub(crate) fn find_bounds(&mut self) {
        ranges::narrow(self, Purpose::Sample);
    }

    /// The draft as it is, for tests to hold the passes against.
    #[cfg(test)]
    pub(crate) fn unoptimised(&self) -> Program {
        pack::pack(self.clone(), Purpose::Replay)
    }
}
