//! Runs the code that this platform's back end makes.
#![allow(unsafe_code)]

use std::ops::Deref;
use std::sync::Arc;

use super::host::Host;
#[cfg(not(target_arch = "wasm32"))]
use super::processor::{self as platform, Code};
use super::translate::{self, Exit, Translation};
#[cfg(target_arch = "wasm32")]
use super::wasm::link::{self as platform, Code};
use crate::fuel::Tank;
use crate::position::Position;
use crate::program::op::Op;
use crate::program::windows::Windows;
use crate::program::{Program, cell};
use crate::random::Stream;

/// Takes the memory, the data, the host and the counters, and gives a status.
type Fight = unsafe extern "C" fn(*mut i64, *const i64, *const Host, *mut u64) -> i64;

pub struct Native<P> {
    program: P,
    compiled: Arc<Compiled>,
}

/// The code for a program, or for all those of a family.
pub struct Compiled {
    called_out: Vec<Op>,
    counters: usize,
    fight: Fight,
    _code: Arc<Code>,
}

impl std::fmt::Debug for Compiled {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Compiled")
    }
}

impl Compiled {
    fn new(
        program: &Program,
        windows: &Windows,
        refills: bool,
        generate: impl FnOnce(&mut Translation) -> Option<Arc<Code>>,
    ) -> Option<Arc<Self>> {
        let mut translation = Translation::new(program, windows, refills);
        let code = generate(&mut translation)?;
        // SAFETY: a back end makes functions of this signature, in the platform's C convention.
        let fight = unsafe { std::mem::transmute::<usize, Fight>(code.address) };
        Some(Arc::new(Self { called_out: translation.called_out, counters: windows.counters(), fight, _code: code }))
    }
}

impl<P: Deref<Target = Program>> Native<P> {
    /// `None` if the back end lacks this processor, or the system allows no new code. Unless the code `refills`, a fight
    /// is cut off after its first slice of fuel. `runs` is about how many fights it is for.
    pub fn compile(program: P, windows: &Windows, refills: bool, runs: u64) -> Option<Self> {
        let compile =
            || Compiled::new(&program, windows, refills, |translation| platform::compile(&program, translation, runs));
        let compiled = match &program.family {
            Some(family) => family.code[usize::from(refills)].get_or_init(compile).clone(),
            None => compile(),
        };
        Some(Self { compiled: compiled?, program })
    }

    /// As `compile`, by any generator.
    #[cfg(test)]
    pub fn by(generator: platform::Generator, program: P, windows: &Windows, refills: bool, runs: u64) -> Option<Self> {
        let compiled = Compiled::new(&program, windows, refills, |it| generator.compile(&program, it, runs))?;
        Some(Self { program, compiled })
    }

    /// Runs one fight in `memory`, which is a copy of the program's or as its last fight left that. It has the final state then.
    #[inline(always)]
    pub fn run(&self, memory: &mut [i64], counters: &mut [u64], mut stream: Stream, tank: &Tank) -> Exit {
        let program = &*self.program;
        let host = Host { program, called_out: &self.compiled.called_out, tank };
        assert_eq!(memory.len(), program.memory.len());
        memory[..program.cells_reset].copy_from_slice(&program.memory[..program.cells_reset]);
        if !translate::rolls_stats(program) {
            program.roll_stats(memory, &mut stream);
        }
        (memory[cell::FUEL], memory[cell::STREAM]) = (tank.take_slice(), stream.0 as i64);
        let counters = &mut counters[..self.compiled.counters];
        // SAFETY: `memory` and `counters` have just been held to their lengths, and `memory` is as it was checked,
        // but for scratch arrays and registers, which have only what this program has written there.
        // The code was made for this program or its family, and `safety` keeps its indexes within those and its data.
        Exit::of(unsafe {
            (self.compiled.fight)(memory.as_mut_ptr(), program.data.as_ptr(), &host, counters.as_mut_ptr())
        })
    }

    /// Runs a fight on from where it is, to its next choice or its end.
    #[inline]
    pub fn resume(&self, position: &mut Position, tank: &Tank) -> Exit {
        let (program, memory) = position.parts();
        assert!(std::ptr::eq(program, &*self.program) && program.pauses.is_some());
        let host = Host { program, called_out: &self.compiled.called_out, tank };
        // SAFETY: a position's memory starts as its program's, and then has only what this code wrote and answers within
        // their bounds. So it is within the claims that `safety` relies on. Code that can pause has no counters.
        Exit::of(unsafe {
            (self.compiled.fight)(memory.as_mut_ptr(), program.data.as_ptr(), &host, std::ptr::null_mut())
        })
    }
}
