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

/// `runs` is about how many fights it is for.
pub fn compile(program: &Program, translation: &mut Translation, runs: u64) -> Option<Arc<Code>> {
    let care = Care::for_program(program.listing.len(), runs);
    let (target, functions) = (care.target()?, 0..program.functions.len());
    Code::of(
        functions.map(|function| emit::function(target, |emitter| translation.write(function, emitter))).collect(),
        care,
    )
}
