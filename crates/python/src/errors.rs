//! The library's errors as Python's exceptions.

use pyo3::prelude::*;
use warodds::ErrorKind;

/// The package's exception for `error`, with all its diagnostics.
pub fn exception(py: Python, error: &warodds::Error) -> PyErr {
    let class = match error.kind() {
        ErrorKind::Input => "InputError",
        ErrorKind::TooLarge => "TooLargeError",
        ErrorKind::NotFound => "NotFoundError",
        _ => "Error",
    };
    let details = (error.message(), error.place(), error.hints().to_vec(), error.to_string());
    let made = py.import("warodds._errors").and_then(|errors| errors.call_method1(class, details));
    let others = || Vec::from_iter(error.others().iter().map(|other| exception(py, other).into_value(py)));
    let made = made.and_then(|made| made.setattr("others", others()).map(|()| made));
    made.map_or_else(|failure| failure, PyErr::from_value)
}
