//! The `warodds` program.

use std::process::ExitCode;

/// Lowering makes many small allocations, which took a quarter of a study's time with the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // The shells of Windows leave a pattern such as `*.toml` for the program to expand.
    warodds_cli::run(wild::args_os().collect()).into()
}
