//! The files of a page in a browser, which has no disk.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::sources::files::plain;

thread_local! {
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

pub(super) fn file(path: &Path) -> Option<String> {
    let text = FILES.with_borrow(|files| files.get(&plain(path)).cloned());
    MISSING.with_borrow_mut(|missing| missing.extend(text.is_none().then(|| plain(path))));
    text
}
