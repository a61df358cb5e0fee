//! The commands that fight nothing, and give a text.

use std::path::PathBuf;

use pyo3::prelude::*;
use warodds::Shipped;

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

/// Gives the summary and the warnings.
#[pyfunction]
pub fn check(
    py: Python,
    path: PathBuf,
    rules: Option<PathBuf>,
    columns: Vec<String>,
) -> PyResult<(String, Vec<String>)> {
    let checked = detached(py, || warodds::check_with_columns(path, rules.as_deref(), &columns))?;
    Ok((checked.summary, checked.warnings))
}

#[pyfunction]
pub fn show_unit(py: Python, rules: PathBuf, name: &str, stats: Vec<String>) -> PyResult<String> {
    detached(py, || warodds::show_unit(rules, name, &stats))
}

#[pyfunction]
pub fn starter(py: Python, rules: PathBuf, edition: Option<&str>) -> PyResult<String> {
    detached(py, || warodds::starter_for(rules, edition))
}

#[pyfunction]
pub fn scenario_schema(py: Python, source: PathBuf) -> PyResult<String> {
    detached(py, || warodds::scenario_schema(source))
}

#[pyfunction]
pub fn result_schema(py: Python, name: &str) -> PyResult<String> {
    detached(py, || warodds::result_schema(name))
}

fn built_in(kind: &str) -> &'static [Shipped] {
    match kind {
        "rules" => warodds::RULES,
        "examples" => warodds::EXAMPLES,
        _ => warodds::LIBRARIES,
    }
}

/// Each name with its summary.
#[pyfunction]
pub fn built_in_names(kind: &str) -> Vec<(&'static str, &'static str)> {
    built_in(kind).iter().map(|file| (file.name, file.summary())).collect()
}

#[pyfunction]
pub fn built_in_text(py: Python, kind: &str, name: &str) -> PyResult<String> {
    let modules = if kind == "rules" { warodds::MODULES } else { &[] };
    detached(py, || Ok(Shipped::find(&[built_in(kind), modules].concat(), name)?.standalone()))
}

#[pyfunction]
pub fn list_units(
    py: Python,
    library: &str,
    name: Option<&str>,
    creature: Option<&str>,
    rating: Option<&str>,
) -> PyResult<String> {
    detached(py, || warodds::list_units(library, name, creature, rating))
}
