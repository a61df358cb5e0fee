//! Stat blocks and characters, as the text of a library.

use std::path::PathBuf;

use pyo3::prelude::*;

use crate::threads::detached;

/// Gives the warnings too.
#[pyfunction]
pub fn import_monsters(py: Python, path: PathBuf) -> PyResult<(String, Vec<String>)> {
    detached(py, || warodds::read_monsters(path)).map(|imported| (imported.library, imported.warnings))
}

/// Gives the warnings too.
#[pyfunction]
pub fn import_characters(py: Python, path: PathBuf) -> PyResult<(String, Vec<String>)> {
    detached(py, || warodds::read_characters(path)).map(|imported| (imported.library, imported.warnings))
}
