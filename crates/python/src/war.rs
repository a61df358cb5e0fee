//! A war file of the course.

use std::path::PathBuf;

use pyo3::prelude::*;
use warodds::{Options, War};

use crate::threads::detached;

fn load(path: PathBuf, settings: &[String]) -> warodds::Result<War> {
    let mut war = War::load(path)?;
    settings.iter().try_for_each(|setting| war.set(setting)).map(|()| war)
}

/// The result in the course's format.
#[pyfunction]
pub fn war(py: Python, path: PathBuf, settings: Vec<String>) -> PyResult<String> {
    let (replay, mut lines) = (detached(py, || load(path, &settings)?.fight(false, &Options::new()))?, Vec::new());
    War::write_result(&replay, &mut lines)?;
    Ok(String::from_utf8(lines)?)
}

#[pyfunction]
pub fn import_war(py: Python, path: PathBuf, with_moves: bool, settings: Vec<String>) -> PyResult<String> {
    detached(py, || Ok(load(path, &settings)?.to_toml(with_moves)))
}
