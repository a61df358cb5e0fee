//! All that the library asks of the system that it runs on.

use std::hash::BuildHasher;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use warodds_import::{Fault, Imported, Request};

use super::desk;
use crate::common::error::{Error, Result};
use crate::sources::files::{File, Files, LARGEST_DOCUMENT, Presence, is_standard_input, name_of};
use crate::sources::texts;

const HAS_NO_DISK: bool = cfg!(all(target_arch = "wasm32", target_os = "unknown"));

/// A drawn seed is short enough to type.
pub(super) fn draw_seed() -> u64 {
    std::hash::RandomState::new().hash_one(0) % 1_000_000_000
}

pub(super) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub(super) struct Disk;

impl Files for Disk {
    fn presence(&self, folder: &Path, name: &Path) -> Presence {
        if HAS_NO_DISK {
            return desk::file(&folder.join(name)).map_or(Presence::Missing, |_| Presence::Plain);
        }
        match std::fs::metadata(folder.join(name)) {
            _ if is_standard_input(&folder.join(name)) => Presence::Special,
            Ok(found) if found.is_file() => Presence::Plain,
            Ok(_) => Presence::Special,
            Err(_) => Presence::Missing,
        }
    }

    fn read(&mut self, folder: &Path, name: &Path, limit: u64) -> Result<File> {
        let path = folder.join(name);
        let text = read_text(&path, limit)?;
        let (written, name) = (name.display().to_string(), name_of(&path));
        Ok(File { written, name, text, path: Some(path).filter(|path| !is_standard_input(path)) })
    }

    fn import(&mut self, request: &Request) -> std::result::Result<Imported, Fault> {
        if HAS_NO_DISK { desk::import(request) } else { warodds_import::answer(request) }
    }
}

/// Whether a file starts with a byte-order mark, without which a spreadsheet may misread its letters.
pub(super) fn has_mark(path: &Path) -> bool {
    let mut start = [0; 3];
    path.is_file()
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && encoding_rs::Encoding::for_bom(&start).is_some()
}

pub(super) fn is_folder(path: &Path) -> bool {
    path.is_dir()
}

/// The files with this extension at any depth, by name. Hidden files and folders are left out, as are links to folders.
pub(super) fn files_below(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown) {
        let path =
            entry.map_err(|cause| Error::input(format!("cannot read {}: {cause}", folder.display())))?.into_path();
        if path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension)) && path.is_file() {
            files.push(path);
        }
    }
    Ok(files)
}

/// At most one byte more than `limit`, which shows that there were too many.
fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    /// A command may open its file several times, and standard input can be read only once.
    static INPUT: OnceLock<Result<Vec<u8>>> = OnceLock::new();
    let unreadable = |cause| Error::input(format!("cannot read {}: {cause}", name_of(path)));
    let start = |source: &mut dyn Read, limit: u64| {
        let mut bytes = Vec::new();
        source.take(limit + 1).read_to_end(&mut bytes).map(|_| bytes).map_err(unreadable)
    };
    if is_standard_input(path) {
        return INPUT.get_or_init(|| start(&mut std::io::stdin(), limit.max(LARGEST_DOCUMENT))).clone();
    }
    start(&mut std::fs::File::open(path).map_err(unreadable)?, limit)
}

/// Reads a text file of at most `limit` bytes, or a workbook as base 64. The path `-` is standard input.
pub(super) fn read_text(path: &Path, limit: u64) -> Result<String> {
    let name = name_of(path);
    if HAS_NO_DISK {
        let missing = || Error::input(format!("cannot find the file {name}: open it together with the scenario"));
        return desk::file(path).ok_or_else(missing);
    }
    let too_large = || Error::input(format!("{name} is too large: the limit is {} MB", limit >> 20));
    if std::fs::metadata(path).is_ok_and(|file| file.len() > limit) {
        return Err(too_large());
    }
    // A pipe does not tell its length.
    let bytes = read_bytes(path, limit)?;
    if bytes.len() as u64 > limit {
        return Err(too_large());
    }
    if warodds_import::is_workbook(&name) {
        Ok(warodds_import::workbook_as_text(&bytes))
    } else {
        texts::decode(&name, &bytes)
    }
}
