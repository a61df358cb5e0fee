//! The host's helpers, as functions that machine code can call.

use crate::compile::host::Host;
pub use crate::compile::host::{gcd, ratio, real, root};

pub extern "C" fn refill(host: &Host, fuel: i64, _: i64) -> i64 {
    host.tank.refill(fuel)
}

/// # Safety
/// `memory` is the memory of a running fight of the host's program, and nothing else uses it during the call.
pub unsafe extern "C" fn run_op(host: &Host, memory: *mut i64, number: usize, first: i64, second: i64) -> i64 {
    // SAFETY: by the caller's promise, and since a fight's memory is as long as its program's.
    let memory = unsafe { std::slice::from_raw_parts_mut(memory, host.program.memory.len()) };
    host.run_op(memory, number, first, second)
}
