//! Finds the draws at which the options of different states come together.
//!
//! An option usually runs on through its first draw, which saves a state. But in Pig, to hold with 10 points and 5 in the
//! pot comes to the same as with 8 and 7. If such options stop before the next draw, its outcomes are followed once for all.
//! So options stop at every draw at first, and go on doing so where they meet a known state at least half of the time.

/// How many more new states than known ones a draw may have before options stop there no more.
const PATIENCE: u32 = 256;

/// By instruction, what is left of that.
pub struct Junctions(Vec<u32>);

impl Junctions {
    pub fn new(instructions: usize) -> Self {
        Self(vec![PATIENCE; instructions])
    }

    #[inline]
    pub fn is_open(&self, at: usize) -> bool {
        self.0[at] > 0
    }

    pub fn note(&mut self, at: usize, was_known: bool) {
        self.0[at] = self.0[at].saturating_add_signed(if was_known { 1 } else { -1 });
    }
}
