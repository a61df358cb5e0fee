//! The host's helpers, as functions that machine code can call.
#![allow(unsafe_code)]

use super::backend::Helper;
use super::host::{Host, gcd, ratio, real, root};

/// What a helper takes before its two values.
pub enum Argument {
    Host,
    Memory,
    Number(i64),
}

/// The address of a helper's function, and its first arguments.
pub fn of(helper: Helper) -> (usize, Vec<Argument>) {
    let (function, arguments) = match helper {
        Helper::Gcd => (gcd as *const (), vec![]),
        Helper::Root => (root as *const (), vec![]),
        Helper::Ratio => (ratio as *const (), vec![]),
        Helper::Real(operator) => (real as *const (), vec![Argument::Number(operator as i64)]),
        Helper::Refill => (refill as *const (), vec![Argument::Host]),
        Helper::Op(number) => {
            (run_op as *const (), vec![Argument::Host, Argument::Memory, Argument::Number(number as i64)])
        }
    };
    (function as usize, arguments)
}

extern "C" fn refill(host: &Host, fuel: i64, _: i64) -> i64 {
    host.tank.refill(fuel)
}

/// # Safety
/// `memory` is the memory of a running fight of the host's program, and nothing else uses it during the call.
unsafe extern "C" fn run_op(host: &Host, memory: *mut i64, number: usize, first: i64, second: i64) -> i64 {
    // SAFETY: by the caller's promise, and since a fight's memory is as long as its program's.
    let memory = unsafe { std::slice::from_raw_parts_mut(memory, host.program.memory.len()) };
    host.run_op(memory, number, first, second)
}
