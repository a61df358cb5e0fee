//! The back end for x86-64, which takes the programs that are long or are for few runs.
//!
//! Cranelift's register allocator gives up on the long functions of large rules. It then reloads even the addresses of the
//! memory and the data for each use, and takes most of the time of compiling to get there. This back end knows two things
//! that Cranelift cannot: how often each block runs, and that no function is recursive. So it gives the registers to what is
//! used most, and saves at a call only those that the callee changes.
//!
//! | Step | What it does |
//! |---|---|
//! | `record` | Takes down a function as `blocks` of instructions on any number of variables |
//! | `simplify` | Drops what is never used, splits `conditions`, merges a load or a comparison into the instruction that takes it, and shortens `jumps` |
//! | `liveness` | Finds where each variable holds a value that is still needed |
//! | `allocate` | Gives each variable a register, or a slot in its function's frame |
//! | `emit` | Chooses the processor's instructions, within the `convention` for calls, and the `assembler` encodes them |

mod allocate;
mod assembler;
mod blocks;
mod conditions;
mod convention;
mod emit;
mod jumps;
mod liveness;
#[cfg(test)]
mod random_code;
mod record;
mod simplify;

use allocate::Allocation;
use assembler::Assembler;
use blocks::{Function, Instruction};
use convention::Callee;
use record::Recorder;

/// Whether this processor has every instruction that the code uses. Nearly all have since 2015.
pub fn is_available() -> bool {
    use std::arch::is_x86_feature_detected as has;
    has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt")
}

/// The machine code of so many functions, which may be put at any address. It starts with the fight, in the platform's C
/// convention. `write` describes each function, by its number and in that order.
pub fn machine_code(functions: usize, mut write: impl FnMut(usize, &mut Recorder)) -> Vec<u8> {
    let record = |function| {
        let mut recorder = Recorder::new();
        write(function, &mut recorder);
        Some(simplify::simplified(recorder.finish()))
    };
    let (mut functions, mut assembler) = (Vec::from_iter((0..functions).map(record)), Assembler::default());
    let mut callees =
        Vec::from_iter(functions.iter().map(|_| Callee { start: assembler.label(), changes: 0, needs_host: false }));
    convention::enter_from_c(&mut assembler, callees[0].start);
    emit_after_callees(0, &mut functions, &mut callees, &mut assembler);
    assembler.finish()
}

/// A function is taken out of `waiting` as it is emitted.
fn emit_after_callees(number: usize, waiting: &mut [Option<Function>], callees: &mut [Callee], to: &mut Assembler) {
    let Some(function) = waiting[number].take() else { return };
    function.callees().for_each(|callee| emit_after_callees(callee.index(), waiting, callees, to));
    let allocation = Allocation::of(&function, callees);
    callees[number].changes = allocation.changes;
    callees[number].needs_host = function.instructions().any(|(instruction, _)| match *instruction {
        Instruction::Call { function, .. } => callees[function.index()].needs_host,
        other => matches!(other, Instruction::Help { .. }),
    });
    to.place(callees[number].start);
    emit::function(&function, &allocation, callees, callees[number].needs_host, to);
}
