//! Compiles a program for sampling.
//!
//! `translate` writes each operation once, in the few instructions of a [`Backend`](backend::Backend). A back end is a
//! folder that implements that trait: `wasm` for a browser, and `x64` or `cranelift`, as `processor` chooses. `native` runs what the
//! platform's back end made, which calls back into the `host` through `helpers`. `safety` sees to it that the code stays inside its own memory,
//! whatever the optimiser got wrong, with clamps that `guards` may spare. All of the project's `unsafe` is in `native`, `helpers` and the back ends.

mod backend;
#[cfg(not(target_arch = "wasm32"))]
mod cranelift;
mod guards;
#[cfg(not(target_arch = "wasm32"))]
mod helpers;

mod host;
mod native;
#[cfg(not(target_arch = "wasm32"))]
mod processor;
mod safety;
mod translate;
#[cfg(any(target_arch = "wasm32", test))]
pub(crate) mod wasm;
#[cfg(target_arch = "x86_64")]
mod x64;

pub use native::{Compiled, Native};
#[cfg(test)]
pub(crate) use processor::Generator;
pub use translate::Exit;
