//! The limits on a solution, and why it may stop.

use warodds_lang::diagnostic::Diagnostic;

use super::graph::Graph;
use crate::program::op::ArrayId;

/// Work is counted, never timed, so that limits fall in the same place on every machine. A unit is about 1 ns.
pub mod cost {
    pub const PLAIN: u64 = 3;
    pub const INSTRUCTION: u64 = 7;
    pub const EDGE: u64 = 70;
    pub const NODE: u64 = 300;
    pub const SUMMARY: u64 = 5000;
    pub const PASS: u64 = 2;
    pub const LINK: u64 = 20;
}

/// The limits on a solution, and how much of them it has used.
pub struct Budget<'a> {
    pub(super) memory: u64,
    pub(super) most_work: u64,
    /// Hears of the states expanded so far, and says whether to go on.
    progress: &'a dyn Fn(u64) -> bool,
    next_check: u64,
    pub work: u64,
    pub states: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Abort {
    TooLarge,
    Interrupted,
    /// The rules go wrong in some fight.
    Failed(Diagnostic),
    /// A choice would show its side what that may not see.
    Leak(Diagnostic),
    /// A dead unit's entry in this array was read. The solver starts again, and never gives this.
    Remember(ArrayId),
}

impl<'a> Budget<'a> {
    pub fn new(memory: u64, most_work: u64, progress: &'a dyn Fn(u64) -> bool) -> Self {
        Self { memory, most_work, progress, next_check: 0, work: 0, states: 0 }
    }

    /// `bytes` is the memory in use besides the graph.
    #[inline]
    pub(super) fn spend(&mut self, work: u64, graph: &Graph, bytes: u64) -> Result<(), Abort> {
        self.work += work;
        if self.work < self.next_check { Ok(()) } else { self.check(graph, bytes) }
    }

    #[cold]
    fn check(&mut self, graph: &Graph, bytes: u64) -> Result<(), Abort> {
        const WORK_BETWEEN_CHECKS: u64 = 200_000;
        self.next_check = self.work + WORK_BETWEEN_CHECKS;
        if self.work > self.most_work || graph.bytes() + bytes > self.memory || graph.is_full() {
            return Err(Abort::TooLarge);
        }
        if (self.progress)(self.states) { Ok(()) } else { Err(Abort::Interrupted) }
    }

    /// Refuses at once to go so many ways from one state, if they could not all be followed.
    pub(super) fn afford(&self, ways: u64) -> Result<(), Abort> {
        const BYTES_FOR_EACH: u64 = 100;
        let fits = ways.saturating_mul(cost::EDGE + cost::NODE) <= self.most_work
            && ways.saturating_mul(BYTES_FOR_EACH) <= self.memory;
        if fits { Ok(()) } else { Err(Abort::TooLarge) }
    }
}
