//! Compiles a program for sampling.
//!
//! `translate` writes each operation once, in the few instructions of a [`Backend`](backend::Backend). A back end is a
//! folder that implements that trait: `cranelift` for a processor, and `wasm` for a browser. `native` runs what the
//! platform's back end made, which calls back into the `host`. `safety` sees to it that the code stays inside its own memory,
//! whatever the optimiser got wrong. All of the project's `unsafe` is in `native` and the back ends.

mod backend;
#[cfg(not(target_arch = "wasm32"))]
mod cranelift;
mod host;
mod native;
mod safety;
mod translate;
#[cfg(any(target_arch = "wasm32", test))]
pub(crate) mod wasm;

pub use native::{Compiled, Native};
pub use translate::Exit;
