//! The importers, as a module of their own. Most visits open no other tool's file, and so never load it.

use wasm_bindgen::prelude::*;

/// Takes a request to the importers and gives their answer, both in JSON.
#[wasm_bindgen]
pub fn answer(request: &str) -> Result<String, JsError> {
    Ok(serde_json::to_string(&warodds_import::answer(&serde_json::from_str(request)?))?)
}
