//! Work on a thread of its own, so that Python stays free to hear Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use warodds::{Options, Progress, cluster};

use crate::errors::exception;
use crate::event::Event;
use crate::outbox::Outbox;
use crate::threads::thread;

/// The options of a job. `slots` is the size of its cluster, if it has one.
#[derive(Default, FromPyObject)]
pub struct Method {
    exact: bool,
    runs: Option<u64>,
    within: Option<f64>,
    seed: Option<u64>,
    threads: Option<usize>,
    max_steps: Option<u64>,
    memory: Option<u64>,
    best: Vec<String>,
    maximise: Option<String>,
    minimise: Option<String>,
    think: Option<u64>,
    slots: Option<usize>,
}

impl Method {
    fn options(&self) -> Options {
        let mut options = if self.exact { Options::new().exact() } else { Options::new() };
        options = self.runs.into_iter().fold(options, Options::runs);
        options = self.within.into_iter().fold(options, Options::within);
        options = self.seed.into_iter().fold(options, Options::seed);
        options = self.threads.into_iter().fold(options, Options::threads);
        options = self.max_steps.into_iter().fold(options, Options::max_steps);
        options = self.best.iter().fold(options, Options::best);
        options = self.maximise.iter().fold(options, Options::maximise);
        options = self.minimise.iter().fold(options, Options::minimise);
        options = self.think.into_iter().fold(options, Options::think);
        self.memory.into_iter().fold(options, Options::memory)
    }
}

#[derive(Default)]
struct Watch {
    stopped: AtomicBool,
    progress: Mutex<Option<Progress>>,
}

#[pyclass(frozen, module = "warodds._native")]
pub struct Job {
    events: Mutex<Receiver<warodds::Result<Event>>>,
    watch: Arc<Watch>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Job {
    pub fn start(
        method: &Method,
        work: impl FnOnce(&Options) -> warodds::Result<Event> + Send + 'static,
    ) -> PyResult<Self> {
        let ((sender, events), watch) = (mpsc::channel(), Arc::<Watch>::default());
        let watched = watch.clone();
        let mut options = method.options().monitor(move |progress| {
            *lock(&watched.progress) = Some(progress);
            !watched.stopped.load(Relaxed)
        });
        if let Some(slots) = method.slots {
            options = cluster::on(options, Outbox { slots, events: sender.clone() });
        }
        // If nobody waits for the result any more, it is dropped.
        thread().spawn(move || _ = sender.send(work(&options)))?;
        Ok(Self { events: events.into(), watch })
    }
}

#[pymethods]
impl Job {
    /// The next event, or `None` if there is none within `seconds`.
    fn wait(&self, py: Python, seconds: f64) -> PyResult<Option<Event>> {
        match py.detach(|| lock(&self.events).recv_timeout(Duration::from_secs_f64(seconds))) {
            Ok(event) => event.map(Some).map_err(|error| exception(py, &error)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(PyRuntimeError::new_err("the job ended with no result")),
        }
    }

    /// Asks it to end soon, with what it has.
    fn stop(&self) {
        self.watch.stopped.store(true, Relaxed);
    }

    fn progress(&self) -> Option<(&'static str, u64, Option<u64>)> {
        lock(&self.watch.progress).map(|progress| (progress.unit, progress.done, progress.total))
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.stop();
    }
}
