//! The `warodds` command: a thin front on the library of the same name. Its program and the Python package both start here.

mod amounts;
mod arguments;
mod commands;
mod output;
mod progress;

use std::ffi::OsString;

use clap::Parser;

/// Windows gives a program's first thread only 1 MB, and checking deeply nested rules takes more.
const STACK: usize = 8 << 20;

/// Runs the command, and gives its exit code. The first of the `words` is the program's name.
pub fn run(words: Vec<OsString>) -> u8 {
    let thread = std::thread::Builder::new().name("main".into()).stack_size(STACK);
    let running = thread.spawn(|| match arguments::Arguments::try_parse_from(words) {
        Ok(arguments) => commands::run(arguments.command).map_or_else(output::Failure::report, |()| 0),
        Err(error) => output::report_usage(error),
    });
    match running {
        Ok(running) => running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(error) => output::report_failure_to_start(&error),
    }
}
