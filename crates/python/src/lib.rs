//! `warodds._native`: the library, as the Python package needs it. `_native.pyi` has the signatures.
//!
//! Rust threads never call Python. A [`scenario`] starts a [`job`], and Python waits for each [`event`] of it. The last is
//! a [`report`]. On a cluster, the job's [`outbox`] first sends each [`batch`] of tasks, which Python takes to a [`worker`].

mod batch;
mod errors;
mod event;
mod job;
mod outbox;
mod report;
mod scenario;
mod texts;
mod threads;
mod war;
mod worker;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::batch::Batch;
    #[pymodule_export]
    use crate::job::Job;
    #[pymodule_export]
    use crate::report::{Report, roll};
    #[pymodule_export]
    use crate::scenario::{Scenario, balance, compare, matrix, rate, teams, test};
    #[pymodule_export]
    use crate::texts::{
        built_in_names, built_in_text, check, import_characters, import_monsters, list_units, result_schema,
        scenario_schema, show_unit, starter,
    };
    #[pymodule_export]
    use crate::war::{import_war, war};
    #[pymodule_export]
    use crate::worker::Worker;

    /// The command itself. It gives its exit code.
    #[pyo3::pyfunction]
    fn run_command(py: pyo3::Python, words: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| warodds_cli::run(words))
    }

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
