//! The files of a page in a browser, which has no disk.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

thread_local! {
    static FILES: RefCell<BTreeMap<PathBuf, String>> = RefCell::default();
}

/// Replaces all the files, each by its path.
pub fn lay_out(files: BTreeMap<String, String>) {
    FILES.set(files.into_iter().map(|(path, text)| (plain(path.as_ref()), text)).collect());
}

pub(super) fn file(path: &Path) -> Option<String> {
    FILES.with_borrow(|files| files.get(&plain(path)).cloned())
}

fn plain(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}
