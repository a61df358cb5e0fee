//! The back end for this processor, by Cranelift.
//!
//! `emit` builds Cranelift's functions, `code` turns them into machine code, and that calls back into `helpers`.
#![allow(unsafe_code)]

mod code;
mod emit;
mod helpers;

use std::sync::Arc;

use super::translate::Translation;
use crate::program::Program;
use code::Care;
pub use code::Code;

/// Moving cold code away saves a twentieth of a fight, but nothing in short code.
const SHORTEST_REHEARSED: usize = 2000;
const RUNS_THAT_REPAY_REHEARSING: u64 = 2000;

/// `runs` is about how many fights it is for.
pub fn compile(program: &Program, translation: &mut Translation, runs: u64) -> Option<Arc<Code>> {
    let care = Care::for_program(program.listing.len(), runs);
    if program.pauses.is_none() && program.listing.len() > SHORTEST_REHEARSED && runs >= RUNS_THAT_REPAY_REHEARSING {
        translation.find_cold_code();
    }
    let (target, functions) = (care.target()?, 0..program.functions.len());
    Code::of(
        functions.map(|function| emit::function(target, |emitter| translation.write(function, emitter))).collect(),
        care,
    )
}
