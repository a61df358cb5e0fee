//! The engine of the JavaScript package and the workbench: the library, as a worker needs it. Their types are derived from these.
//!
//! A worker is asked one [`request`] at a time, in JSON. It sorts files for [`opening`], changes a scenario's text through
//! [`document`], and runs a [`question`] by some [`method`], or gives quick [`estimates`].
//! A study goes through a [`relay`], so that other workers can share its tasks.
//! Faults are given their [`places`] in the forms.

mod document;
mod estimates;
mod method;
mod opening;
mod places;
mod question;
mod refusal;
mod relay;
mod request;
#[cfg(test)]
mod tests;

use std::cell::RefCell;

use warodds::Options;
use warodds::cluster::Worker;
use wasm_bindgen::prelude::*;

use crate::request::{Answer, Request};

#[wasm_bindgen(typescript_custom_section)]
const COLLECTIONS: &str = "
export type Toml = string | number | boolean | Toml[] | Table;
export interface Table { [key: string]: Toml }
export type IndexMap<Key extends string, Value> = Record<Key, Value>;
export type Place = [column: number, row: number];
export type Files = Record<string, string>;
";

thread_local! {
    static IMPORTERS: RefCell<Option<js_sys::Function>> = const { RefCell::new(None) };
}

/// `importers` takes a request and gives its answer, both in JSON. It gives nothing while they are not loaded.
#[wasm_bindgen]
pub fn use_importers(importers: js_sys::Function) {
    IMPORTERS.set(Some(importers));
    warodds::workbench::use_importers(|request| {
        let answer = IMPORTERS.with_borrow(Clone::clone)?.call1(&JsValue::NULL, &request.into());
        // A module that has failed is in no state to go on, so the worker ends.
        answer.unwrap_or_else(|failure| wasm_bindgen::throw_val(failure)).as_string()
    });
}

/// Takes a [`Request`] and gives an [`Answer`], both in JSON.
#[wasm_bindgen]
pub fn ask(request: &str) -> Result<String, JsError> {
    let Request { files, asked } = serde_json::from_str(request)?;
    let answer = request::answer(asked, &files).unwrap_or_else(|refusal| {
        Answer::Refusal(refusal.faults().into_iter().map(|fault| places::placed(fault, &files)).collect())
    });
    Ok(serde_json::to_string(&answer)?)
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
