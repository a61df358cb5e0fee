//! Where files come from: a disk, or the texts of an earlier load.

use std::collections::VecDeque;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use warodds_import::{Fault, Imported, Request};

use crate::common::error::{Error, Result};

/// The limit on a scenario, a library or a file of monsters.
pub(crate) const LARGEST_DOCUMENT: u64 = 64 << 20;

pub(crate) fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// What messages call a file.
pub(crate) fn name_of(path: &Path) -> String {
    if is_standard_input(path) { "standard input".into() } else { path.display().to_string() }
}

/// The files that a front end has. `name` is as it was written, and `folder` is that of the file that wrote it.
pub(crate) trait Files {
    fn presence(&self, folder: &Path, name: &Path) -> Presence;

    /// Reads a text of at most `limit` bytes. That of a workbook is its bytes in base 64.
    fn read(&mut self, folder: &Path, name: &Path, limit: u64) -> Result<File>;

    /// What the importers make of a file that has been read.
    fn import(&mut self, request: &Request) -> std::result::Result<Imported, Fault>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Missing,
    Plain,
    /// A folder, a pipe or a device.
    Special,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct File {
    /// The name that it was asked for by.
    pub written: String,
    /// What errors call it.
    pub name: String,
    pub text: String,
    /// Where it is kept, if anywhere.
    #[serde(skip)]
    pub path: Option<PathBuf>,
}

/// The files of an earlier load, in the order that it read them.
///
/// Loading is the same each time, so the file that is wanted is the next. No path is joined or compared, and the
/// earlier load may have been on another system. What the importers answered is among the files, so a worker needs none.
#[derive(Default)]
pub(crate) struct Packed(pub VecDeque<File>);

impl Files for Packed {
    fn presence(&self, _: &Path, name: &Path) -> Presence {
        match self.0.front() {
            Some(next) if next.written == name.to_string_lossy() => Presence::Plain,
            _ => Presence::Missing,
        }
    }

    fn read(&mut self, _: &Path, name: &Path, _: u64) -> Result<File> {
        self.0.pop_front().ok_or_else(|| Error::input(format!("{} was not packed", name.display())))
    }

    fn import(&mut self, _: &Request) -> std::result::Result<Imported, Fault> {
        let answer = self.0.pop_front().and_then(|answer| serde_json::from_str(&answer.text).ok());
        answer.ok_or_else(|| Fault::new(None, "was not packed whole"))
    }
}

/// The files of an earlier load as they were then, and any `more`.
pub(crate) struct Kept<F> {
    pub files: Vec<File>,
    pub more: F,
}

impl<F> Kept<F> {
    fn find(&self, folder: &Path, name: &Path) -> Option<&File> {
        self.files.iter().find(|file| file.name == name_of(&folder.join(name)))
    }
}

impl<F: Files> Files for Kept<F> {
    fn presence(&self, folder: &Path, name: &Path) -> Presence {
        self.find(folder, name).map_or_else(|| self.more.presence(folder, name), |_| Presence::Plain)
    }

    fn read(&mut self, folder: &Path, name: &Path, limit: u64) -> Result<File> {
        match self.find(folder, name) {
            Some(file) => Ok(File { written: name.display().to_string(), ..file.clone() }),
            None => self.more.read(folder, name, limit),
        }
    }

    fn import(&mut self, request: &Request) -> std::result::Result<Imported, Fault> {
        self.more.import(request)
    }
}

/// A path without `.` and `..`. The disk is not asked, since a worker on a cluster has only the names.
pub fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}
