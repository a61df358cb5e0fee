//! The back end for any processor that Cranelift knows.
//!
//! `emit` builds Cranelift's functions, and `code` turns them into machine code.
#![allow(unsafe_code)]

mod code;
mod emit;

use std::sync::Arc;

pub use code::{Code, Optimisation};
use emit::Emitter;

/// `write` describes each of so many functions, by its number and in that order.
pub fn compile(level: Optimisation, functions: usize, mut write: impl FnMut(usize, &mut Emitter)) -> Option<Arc<Code>> {
    let target = level.target()?;
    Code::of((0..functions).map(|number| emit::function(target, |emitter| write(number, emitter))).collect(), level)
}
