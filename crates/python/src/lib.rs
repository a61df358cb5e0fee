//! `warodds._native`: the library, as the Python package needs it. `_native.pyi` has the signatures.
//!
//! Rust threads never call Python. They hand it what they have through a [`job::Job`], which Python waits on.

mod batch;
mod job;
mod report;
mod scenario;

use pyo3::prelude::*;
use warodds::ErrorKind;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::batch::{Batch, Worker};
    #[pymodule_export]
    use crate::job::Job;
    #[pymodule_export]
    use crate::report::Report;
    #[pymodule_export]
    use crate::scenario::{Scenario, matrix};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

/// The package's exception for `error`, with all its diagnostics.
fn exception(py: Python, error: &warodds::Error) -> PyErr {
    let class = match error.kind() {
        ErrorKind::Input => "InputError",
        ErrorKind::TooLarge => "TooLargeError",
        ErrorKind::NotFound => "NotFoundError",
        _ => "Error",
    };
    let details = (error.message(), error.place(), error.hints().to_vec(), error.to_string());
    let made = py.import("warodds._errors").and_then(|errors| errors.call_method1(class, details));
    made.map_or_else(|failure| failure, PyErr::from_value)
}

/// Runs `work` without the GIL, on a stack as large as the command's. Python's own threads may have small ones.
fn detached<T: Send>(py: Python, work: impl FnOnce() -> warodds::Result<T> + Send) -> PyResult<T> {
    let done = py.detach(|| {
        std::thread::scope(|scope| {
            let thread = job::thread().spawn_scoped(scope, work)?;
            std::io::Result::Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    });
    done?.map_err(|error| exception(py, &error))
}
