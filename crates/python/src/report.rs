//! A finished result, which Python asks for each form of.

use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::exception;
use crate::threads::detached;

#[pyclass(frozen, module = "warodds._native")]
pub struct Report {
    result: Arc<dyn warodds::Report + Send + Sync>,
    csv: Option<Box<dyn Fn() -> String + Send + Sync>>,
    /// Of a balance: the library with its changes, or why there is none.
    library: Option<Result<String, String>>,
    /// What went wrong in a replay.
    error: Option<warodds::Error>,
}

impl Report {
    pub fn of(result: impl warodds::Report + Send + Sync + 'static) -> Self {
        Self { result: Arc::new(result), csv: None, library: None, error: None }
    }

    pub fn with_csv<R: warodds::Report + Send + Sync + 'static>(result: R, csv: fn(&R) -> String) -> Self {
        let result = Arc::new(result);
        Self { result: result.clone(), csv: Some(Box::new(move || csv(&result))), library: None, error: None }
    }

    /// The odds of some fights, whose CSV is those fights.
    pub fn of_fights(mut fights: warodds::Fights) -> warodds::Result<Self> {
        let rows: String = fights.by_ref().collect::<warodds::Result<_>>()?;
        Ok(Self { csv: Some(Box::new(move || rows.clone())), ..Self::of(fights.odds) })
    }

    pub fn of_balance(balance: warodds::Balance) -> Self {
        let library = Some(balance.library().map(String::from).map_err(|error| error.to_string()));
        Self { library, ..Self::with_csv(balance, warodds::Balance::to_csv) }
    }

    pub fn of_replay(replay: warodds::Replay) -> Self {
        Self { error: replay.error.clone(), ..Self::of(replay) }
    }
}

#[pymethods]
impl Report {
    fn render(&self, py: Python, form: &str) -> PyResult<String> {
        let text = detached(py, || {
            Ok(match form {
                "json" => Some(self.result.to_json()),
                "text" => Some(self.result.to_text()),
                "html" => Some(self.result.to_html()),
                "csv" => self.csv.as_ref().map(|csv| csv()),
                "library" => self.library.clone().map(Result::unwrap_or_default),
                "library error" => self.library.clone().map(|library| library.err().unwrap_or_default()),
                _ => None,
            })
        });
        text?.ok_or_else(|| PyValueError::new_err(format!("this result has no form called {form}")))
    }

    fn error(&self, py: Python) -> Option<PyErr> {
        self.error.as_ref().map(|error| exception(py, error))
    }
}

#[pyfunction]
pub fn roll(py: Python, dice: Vec<String>) -> PyResult<Report> {
    Ok(Report::with_csv(detached(py, || warodds::roll(&dice))?, warodds::Rolls::to_csv))
}
