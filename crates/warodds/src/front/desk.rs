//! The files of a page in a browser, which has no disk, and its importers, which are a module of their own.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use warodds_import::{Fault, Imported, Request};

use crate::sources::files::plain;

/// Takes a request and gives its answer, both in JSON. It gives nothing while the importers are not loaded.
type Importers = fn(&str) -> Option<String>;

thread_local! {
    static IMPORTERS: Cell<Importers> = const { Cell::new(|_| None) };
    static FILES: RefCell<BTreeMap<PathBuf, String>> = RefCell::default();
    static MISSING: RefCell<Vec<PathBuf>> = RefCell::default();
}

/// Replaces all the files, each by its path.
pub fn lay_out(files: &BTreeMap<String, String>) {
    MISSING.take();
    FILES.set(files.iter().map(|(path, text)| (plain(path.as_ref()), text.clone())).collect());
}

/// The paths that have been looked for in vain since the files were laid out.
pub fn missing() -> Vec<PathBuf> {
    MISSING.with_borrow(Vec::clone)
}

/// Says where other tools' files are to be read.
pub fn use_importers(importers: Importers) {
    IMPORTERS.set(importers);
}

pub(super) fn import(request: &Request) -> Result<Imported, Fault> {
    let answer = serde_json::to_string(request).ok().and_then(|request| IMPORTERS.get()(&request));
    let lacking = || Err(Fault::new(None, "needs a part of this site that is not loaded. Go online, and try again"));
    answer.and_then(|answer| serde_json::from_str(&answer).ok()).unwrap_or_else(lacking)
}

pub(super) fn file(path: &Path) -> Option<String> {
    let text = FILES.with_borrow(|files| files.get(&plain(path)).cloned());
    MISSING.with_borrow_mut(|missing| missing.extend(text.is_none().then(|| plain(path))));
    text
}
