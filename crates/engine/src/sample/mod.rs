//! Runs many fights, as native code and on many threads. No result depends on the number of threads.
//!
//! A [`Sampler`] holds the program and its machine code. Each thread has a `fighter`, which runs single fights and hands
//! them to a `recorder`. That counts them in `totals`, which merge.

mod fighter;
mod recorder;
mod totals;

use std::ops::Range;

pub use fighter::{Failure, Fighter};
pub use totals::{Counts, Totals};

pub use crate::program::swings::Swings;
pub use crate::program::{Figures, Scale};

#[cfg(feature = "native")]
use crate::compile::Native;
use crate::fuel;
use crate::play::Player;
use crate::program::Program;
use crate::program::op::STEP;
use crate::program::windows::Windows;

/// The interpreter gets through about this many instructions in the time that compiling one takes.
pub(crate) const COMPILE_COST: u64 = 2000;
/// A fight seldom runs fewer instructions than this for each of its units.
const LEAST_FOR_EACH_UNIT: u64 = 20;
/// Runs go in waves of fixed sizes. Between waves, sampling stops if cut-off fights have cost this many steps.
const MOST_WASTED_STEPS: u64 = 1_000_000_000;
const FIRST_WAVE: u64 = 100;
/// A thread takes about this much fuel's worth of runs at a time.
const FUEL_IN_CHUNK: u64 = 200_000 * STEP as u64;

/// Hears of each batch of runs that is done, and says whether to go on.
pub type Progress<'a> = &'a (dyn Fn(u64) -> bool + Sync);

pub struct Sampler<'a> {
    program: &'a Program,
    max_steps: u64,
    fuel: i64,
    windows: Windows,
    player: Option<&'a Player>,
    expected_runs: u64,
    #[cfg(feature = "native")]
    native: std::sync::OnceLock<Option<Native<&'a Program>>>,
    /// For fights that are longer than a slice of fuel. It is compiled once there is one.
    #[cfg(feature = "native")]
    refilling: std::sync::OnceLock<Option<Native<&'a Program>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Done,
    Interrupted,
    /// So many fights were cut off that more runs would take too long.
    TooManyCutOff,
}

impl<'a> Sampler<'a> {
    pub fn new(program: &'a Program, max_steps: u64) -> Self {
        Self {
            program,
            max_steps,
            fuel: fuel::for_steps(max_steps),
            windows: Windows::of(program),
            player: None,
            expected_runs: u64::MAX,
            #[cfg(feature = "native")]
            native: std::sync::OnceLock::new(),
            #[cfg(feature = "native")]
            refilling: std::sync::OnceLock::new(),
        }
    }

    /// With a player, each run is first played by that. The interpreter then fights it with the same choices.
    #[must_use]
    pub fn with(self, player: Option<&'a Player>) -> Self {
        Self { player, ..self }
    }

    /// About how many runs it will fight in all. That decides how much is spent on compiling, and changes no result.
    #[must_use]
    pub fn expecting(self, expected_runs: u64) -> Self {
        Self { expected_runs, ..self }
    }

    /// Compiles the program, once. Says whether it now runs as native code.
    pub fn compile(&self) -> bool {
        if self.player.is_some() {
            return false;
        }
        #[cfg(feature = "native")]
        return self
            .native
            .get_or_init(|| Native::compile(self.program, &self.windows, false, self.expected_runs))
            .is_some();
        #[cfg(not(feature = "native"))]
        false
    }

    pub fn fighter(&self) -> Fighter<'_, 'a> {
        self.fighter_while(&|| true)
    }

    /// In a long fight, it asks `go_on` now and then. If that says no, the fight is given up and not counted.
    pub fn fighter_while<'s>(&'s self, go_on: &'s dyn Fn() -> bool) -> Fighter<'s, 'a> {
        Fighter::new(self, go_on)
    }

    /// Whether cut-off fights have cost so much that no more should be started.
    pub fn has_wasted_enough(&self, cut_off: u64) -> bool {
        cut_off.saturating_mul(self.max_steps) >= MOST_WASTED_STEPS
    }

    /// Cuts `runs` into waves. `sample` adds each to the totals, or a start of it if it is interrupted.
    pub fn in_waves<E>(
        &self,
        totals: &mut Totals,
        runs: Range<u64>,
        mut sample: impl FnMut(&mut Totals, Range<u64>) -> Result<(), E>,
    ) -> Result<Stop, E> {
        let mut next = runs.start;
        while next < runs.end {
            if totals.runs >= FIRST_WAVE && self.has_wasted_enough(totals.cut_off) {
                return Ok(Stop::TooManyCutOff);
            }
            let growth = if totals.cut_off == 0 { 32 } else { 2 };
            let size = if totals.runs < FIRST_WAVE {
                FIRST_WAVE - totals.runs
            } else {
                totals.runs.saturating_mul(growth - 1)
            };
            let wave = next..runs.end.min(next.saturating_add(size));
            let before = totals.runs;
            sample(totals, wave.clone())?;
            next += totals.runs - before;
            if next < wave.end {
                return Ok(Stop::Interrupted);
            }
        }
        Ok(Stop::Done)
    }

    /// Interprets the runs if that is quicker than compiling, for them and for all that are expected. Gives the first run that it leaves.
    pub fn interpret_few(&self, totals: &mut Totals, seed: u64, runs: Range<u64>, progress: Progress) -> u64 {
        let left = self.expected_runs.max(runs.end).saturating_sub(runs.start);
        // The fuzzer takes few runs, and is there to try compiled code.
        if cfg!(fuzzing) || self.player.is_some() || self.is_compiled() || left > COMPILE_COST {
            return runs.start;
        }
        // Code for so few runs is not optimised, which halves its cost.
        let budget = COMPILE_COST / 2 * self.program.listing.len() as u64;
        // One fight of a crowd can take longer than compiling, and would be for nothing.
        if left * self.program.frame.roster.units() as u64 * LEAST_FOR_EACH_UNIT > budget {
            return runs.start;
        }
        let mut fighter = self.fighter();
        fighter.fuel = self.fuel.min(budget as i64);
        for (done, run) in (1..).zip(runs.clone()) {
            let finished = matches!(fighter.fight(seed, run), Ok(Some(_)));
            if !finished || (fighter.interpreter.work / done).saturating_mul(left) > budget {
                return runs.start;
            }
        }
        totals.merge(fighter.finish());
        progress(runs.end);
        runs.end
    }

    fn is_compiled(&self) -> bool {
        #[cfg(feature = "native")]
        return self.native.get().is_some()
            || self.program.family.as_ref().is_some_and(|it| it.code[0].get().is_some());
        #[cfg(not(feature = "native"))]
        false
    }
}

/// Lowering recurses, so workers get as much stack as a main thread.
const STACK: usize = 8 << 20;

/// Runs `own` on this thread. If there are `threads` to spare, it runs `other` on a second one meanwhile.
pub fn side_by_side<A, B: Send>(
    threads: usize,
    own: impl FnOnce() -> A,
    other: impl FnOnce() -> B + Send,
) -> (A, Option<B>) {
    std::thread::scope(|scope| {
        let spawn = || std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, other).ok();
        let (second, own) = ((cfg!(feature = "threads") && threads > 1).then(spawn).flatten(), own());
        (own, second.map(|second| second.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))))
    })
}

/// Runs `work` on this thread and up to `threads - 1` others.
pub fn on_threads<T: Send>(threads: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
    let others = if cfg!(feature = "threads") { threads.saturating_sub(1) } else { 0 };
    std::thread::scope(|scope| {
        let spawn = |_| std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, &work).ok();
        let others: Vec<_> = (0..others).map_while(spawn).collect();
        let own = work();
        let joined =
            others.into_iter().map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        [own].into_iter().chain(joined).collect()
    })
}
