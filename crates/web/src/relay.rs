//! Tells the page how a job is going, and lets other workers share a study.
//!
//! Without shared memory, a worker cannot wait for another. So it works through each batch of tasks from the front, and
//! tells the page of every answer. The page has other workers start from the back. Where they meet, it starts the study
//! again with all the answers so far, and the study takes the same course in next to no time.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use serde::{Deserialize, Serialize};
use tsify::Tsify;
use warodds::Options;
use warodds::cluster::{self, Cluster, Worker};
use warodds::workbench::Forms;
use wasm_bindgen::prelude::*;

const MILLISECONDS_BETWEEN_NEWS: u64 = 100;

thread_local! {
    static LISTENER: RefCell<Option<js_sys::Function>> = const { RefCell::new(None) };
}

/// `listener` gets each piece of [`News`], in JSON.
#[wasm_bindgen]
pub fn listen(listener: js_sys::Function) {
    LISTENER.set(Some(listener));
}

/// What a worker says before it has an answer.
#[derive(Serialize, Tsify)]
#[serde(tag = "news", rename_all = "camelCase")]
enum News<'a> {
    Progress { unit: &'a str, done: u64, total: Option<u64> },
    Estimate { forms: &'a Forms },
    Batch { batch: usize, job: &'a str, tasks: &'a [String] },
    Task { batch: usize, task: usize, answer: &'a str },
}

fn tell(news: &News) {
    if let Some(listener) = LISTENER.with_borrow(Clone::clone) {
        _ = listener.call1(&JsValue::NULL, &serde_json::to_string(news).unwrap_or_default().into());
    }
}

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Relay {
    slots: usize,
    /// For each batch, by the number of the task.
    answers: Vec<BTreeMap<String, String>>,
    /// Whether to report what those come to, and do no more.
    is_stopped: bool,
    #[serde(skip)]
    batches: AtomicUsize,
    #[serde(skip)]
    has_run_out: Arc<AtomicBool>,
}

pub fn watched(options: Options, relay: Option<Relay>) -> Options {
    let (has_run_out, last) =
        (relay.as_ref().map(|relay| relay.has_run_out.clone()).unwrap_or_default(), AtomicU64::new(0));
    let options = options.monitor(move |progress| {
        let now = js_sys::Date::now() as u64;
        if now.abs_diff(last.load(Relaxed)) >= MILLISECONDS_BETWEEN_NEWS {
            last.store(now, Relaxed);
            tell(&News::Progress { unit: progress.unit, done: progress.done, total: progress.total });
        }
        !has_run_out.load(Relaxed)
    });
    let options = options.estimates(|odds| tell(&News::Estimate { forms: &Forms::of_odds(odds, false) }));
    relay.into_iter().fold(options, cluster::on)
}

impl Cluster for Relay {
    fn slots(&self) -> usize {
        self.slots
    }

    fn run(&self, job: String, tasks: Vec<String>, hear: &mut dyn FnMut(Option<(usize, String)>) -> bool) {
        let (batch, mut open) = (self.batches.fetch_add(1, Relaxed), Vec::new());
        for task in 0..tasks.len() {
            match self.answers.get(batch).and_then(|answers| answers.get(&task.to_string())) {
                Some(answer) if !hear(Some((task, answer.clone()))) => return,
                Some(_) => {}
                None => open.push(task),
            }
        }
        if open.is_empty() {
            return;
        }
        if self.is_stopped {
            self.has_run_out.store(true, Relaxed);
            hear(None);
            return;
        }
        tell(&News::Batch { batch, job: &job, tasks: &tasks });
        let worker = Worker::new(&job).expect("a job that was just made can be read");
        for task in open {
            let answer = worker.serve(&tasks[task], &Options::new()).expect("nothing stops a task");
            tell(&News::Task { batch, task, answer: &answer });
            if !hear(Some((task, answer))) {
                return;
            }
        }
    }
}
