//! The two ends of a cluster. Python carries tasks from one to the other.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use pyo3::prelude::*;
use warodds::cluster::{self, Cluster};

use crate::job::{Event, Job, Method};

/// Tasks that a job wants served.
#[pyclass(frozen, module = "warodds._native")]
pub struct Batch {
    #[pyo3(get)]
    job: String,
    #[pyo3(get)]
    tasks: Vec<String>,
    answers: Sender<Option<(usize, String)>>,
}

#[pymethods]
impl Batch {
    fn answer(&self, task: usize, answer: String) {
        _ = self.answers.send(Some((task, answer)));
    }

    /// Whether the job still waits for answers.
    fn is_wanted(&self) -> bool {
        self.answers.send(None).is_ok()
    }
}

/// Hands a job's batches to Python.
pub struct Outbox {
    pub slots: usize,
    pub events: Sender<warodds::Result<Event>>,
}

impl Cluster for Outbox {
    fn slots(&self) -> usize {
        self.slots
    }

    fn run(&self, job: String, tasks: Vec<String>, hear: &mut dyn FnMut(Option<(usize, String)>) -> bool) {
        let ((answers, inbox), mut awaited) = (mpsc::channel(), tasks.len());
        _ = self.events.send(Ok(Event::Batch(Batch { job, tasks, answers })));
        while awaited > 0 {
            let heard = match inbox.recv_timeout(Duration::from_millis(100)) {
                Err(RecvTimeoutError::Disconnected) => return,
                heard => heard.unwrap_or_default(),
            };
            awaited -= usize::from(heard.is_some());
            if !hear(heard) {
                return;
            }
        }
    }
}

#[pyclass(frozen, module = "warodds._native")]
pub struct Worker(Arc<cluster::Worker>);

#[pymethods]
impl Worker {
    #[new]
    fn new(py: Python, job: &str) -> PyResult<Self> {
        crate::detached(py, || Ok(Self(cluster::Worker::new(job)?.into())))
    }

    fn serve(&self, task: String) -> PyResult<Job> {
        let worker = self.0.clone();
        Job::start(&Method::default(), move |watched| worker.serve(&task, watched).map(Event::Answer))
    }
}
