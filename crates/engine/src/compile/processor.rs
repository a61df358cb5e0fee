//! Compiles for this processor, with whichever of its two generators suits the program.

use std::sync::Arc;

pub use super::cranelift::Code;
use super::cranelift::{self, Optimisation};
use super::translate::Translation;
use crate::program::Program;

#[derive(Clone, Copy, Debug)]
pub enum Generator {
    Cranelift(Optimisation),
    #[cfg(target_arch = "x86_64")]
    X64,
}

impl Generator {
    /// Cranelift's optimiser is slow. It speeds tight loops up by a fifth, and longer code not at all.
    fn suiting(instructions: usize, runs: u64) -> Self {
        const MOST_OPTIMISED: usize = 1500;
        const RUNS_THAT_REPAY_IT: u64 = 20_000;
        if instructions <= MOST_OPTIMISED && runs >= RUNS_THAT_REPAY_IT {
            return Self::Cranelift(Optimisation::Speed);
        }
        #[cfg(target_arch = "x86_64")]
        if super::x64::is_available() {
            return Self::X64;
        }
        Self::Cranelift(Optimisation::None)
    }

    /// Each that can run here.
    #[cfg(test)]
    pub fn all() -> Vec<Self> {
        let others = [
            #[cfg(target_arch = "x86_64")]
            super::x64::is_available().then_some(Self::X64),
        ];
        let cranelift = [Optimisation::None, Optimisation::Speed].map(|level| Some(Self::Cranelift(level)));
        cranelift.into_iter().chain(others).flatten().collect()
    }

    /// `runs` is about how many fights it is for.
    pub fn compile(self, program: &Program, translation: &mut Translation, runs: u64) -> Option<Arc<Code>> {
        /// To know which code is hot saves about a tenth of a fight, unless all of it is.
        const RUNS_THAT_REPAY_REHEARSING: u64 = 2000;
        let is_tight = matches!(self, Self::Cranelift(Optimisation::Speed));
        if program.pauses.is_none() && !is_tight && runs >= RUNS_THAT_REPAY_REHEARSING {
            translation.find_cold_code();
        }
        let functions = program.functions.len();
        match self {
            Self::Cranelift(level) => cranelift::compile(level, functions, |number, to| translation.write(number, to)),
            #[cfg(target_arch = "x86_64")]
            Self::X64 => {
                let bytes = super::x64::machine_code(functions, |number, to| translation.write(number, to));
                Code::of_bytes(&bytes).map(Arc::new)
            }
        }
    }
}

pub fn compile(program: &Program, translation: &mut Translation, runs: u64) -> Option<Arc<Code>> {
    Generator::suiting(program.listing.len(), runs).compile(program, translation, runs)
}
