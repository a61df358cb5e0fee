//! The files of a page in a browser, which has no disk.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::sources::files::plain;

thread_local! {
    static FILES: RefCell<BTreeMap<PathBuf, String>> = RefCell::default();
}

/// Replaces all the files, each by its path.
pub fn lay_out(files: &BTreeMap<String, String>) {
    FILES.set(files.iter().map(|(path, text)| (plain(path.as_ref()), text.clone())).collect());
}

pub(super) fn file(path: &Path) -> Option<String> {
    FILES.with_borrow(|files| files.get(&plain(path)).cloned())
}
