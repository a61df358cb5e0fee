//! The engine of the workbench: the library, as a web worker needs it. `web/src/engine/protocol.ts` has the types.
//!
//! A worker is asked one [`request`] at a time, in JSON. It sorts files for [`opening`], changes a scenario's text through
//! [`document`], and runs a [`question`]. A study goes through a [`relay`], so that other workers can share its tasks.
//! Faults are given their [`places`] in the forms.

mod document;
mod opening;
mod places;
mod question;
mod refusal;
mod relay;
mod request;

use std::cell::RefCell;

use serde_json::json;
use warodds::cluster::Worker;
use warodds::{Options, workbench};
use wasm_bindgen::prelude::*;

use crate::refusal::Refusal;

/// Gives `{ "answer": … }` or `{ "faults": […] }`.
#[wasm_bindgen]
pub fn ask(request: &str) -> Result<String, JsError> {
    let request::Request { files, kind } = serde_json::from_str(request)?;
    let placed = |fault: &workbench::Fault| places::placed(fault, &files);
    let reply = match request::answer(kind, &files) {
        Ok(answer) => json!({ "answer": answer }),
        Err(Refusal::Library(error)) => {
            json!({ "faults": Vec::from_iter(workbench::faults(&error).iter().map(placed)) })
        }
        Err(Refusal::Plain(message)) => json!({ "faults": [{ "message": message, "hints": [] }] }),
    };
    Ok(reply.to_string())
}

/// Answers one task of another worker's study.
#[wasm_bindgen]
pub fn serve(job: &str, task: &str) -> Result<String, JsError> {
    thread_local! {
        static LAST: RefCell<Option<(String, Worker)>> = const { RefCell::new(None) };
    }
    LAST.with_borrow_mut(|last| {
        let (_, worker) = match last {
            Some(same) if same.0 == job => same,
            _ => last.insert((job.into(), Worker::new(job)?)),
        };
        Ok(worker.serve(task, &Options::new())?)
    })
}
