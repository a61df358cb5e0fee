//! Standard output, files, and the exit code.

use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::error::ContextValue;
use warodds::ErrorKind;

pub enum Failure {
    Library(warodds::Error),
    Write(String, io::Error),
    /// What went wrong has been said already.
    Reported(u8),
}

pub const BAD_INPUT: u8 = 2;
pub const OTHER_FAILURE: u8 = 1;

impl From<warodds::Error> for Failure {
    fn from(error: warodds::Error) -> Self {
        Self::Library(error)
    }
}

impl Failure {
    /// Gives the exit code.
    pub fn report(self) -> u8 {
        match self {
            Self::Library(error) => {
                say(&error.to_ansi());
                if !error.others().is_empty() {
                    say(&format!(
                        "This is the first of {} errors. `warodds check` lists them.",
                        error.others().len() + 1
                    ));
                }
                if error.kind() == ErrorKind::Input { BAD_INPUT } else { OTHER_FAILURE }
            }
            // The reader has all that it wants, as with `| head`.
            Self::Write(_, error) if error.kind() == io::ErrorKind::BrokenPipe => 0,
            Self::Write(place, error) => {
                say_error(&format!("cannot write to {}: {error}", place.escape_debug()));
                OTHER_FAILURE
            }
            Self::Reported(code) => code,
        }
    }
}

pub fn report_failure_to_start(error: &io::Error) -> u8 {
    say_error(&format!("cannot start a thread: {error}"));
    OTHER_FAILURE
}

/// Prints help, or an error in the arguments. That quotes them, and must not let them steer the terminal.
pub fn report_usage(mut error: clap::Error) -> u8 {
    let shown = |text: &String| warodds::visible(text).into_owned();
    for (kind, value) in Vec::from_iter(error.context().map(|(kind, value)| (kind, value.clone()))) {
        let value = match value {
            ContextValue::String(text) => ContextValue::String(shown(&text)),
            ContextValue::Strings(texts) => ContextValue::Strings(texts.iter().map(shown).collect()),
            ContextValue::StyledStrs(tips) => {
                ContextValue::StyledStrs(tips.iter().map(|tip| shown(&tip.to_string()).into()).collect())
            }
            _ => continue,
        };
        error.insert(kind, value);
    }
    _ = error.print();
    if error.use_stderr() { BAD_INPUT } else { 0 }
}

/// There is nowhere to report a failure to write to standard error.
fn say(message: &str) {
    _ = writeln!(anstream::stderr(), "{message}");
}

fn say_error(message: &str) {
    say(&format!("\x1b[1;91merror\x1b[0m: {message}"));
}

pub fn list_errors(first: &warodds::Error, file: &Path) {
    /// The library keeps no more than this.
    const MOST: usize = 500;
    say(&first.to_ansi());
    for error in first.others() {
        say(&error.to_ansi());
    }
    let (errors, file) = (first.others().len() + 1, file.display().to_string());
    if errors > 1 {
        say(&format!("{}: {errors} errors{}", file.escape_debug(), if errors == MOST { " or more" } else { "" }));
    }
}

pub fn warn(warnings: &[String]) {
    for warning in warnings {
        say(&format!("\x1b[1;33mwarning\x1b[0m: {warning}"));
    }
}

/// Styles are dropped for a pipe, and under `NO_COLOR`.
pub fn print_styled(text: &str) -> Result<(), Failure> {
    let mut out = anstream::stdout().lock();
    out.write_all(text.as_bytes())
        .and_then(|()| out.flush())
        .map_err(|error| Failure::Write("standard output".into(), error))
}

pub fn print(text: &str) -> Result<(), Failure> {
    write_to(None, |out| out.write_all(text.as_bytes()))
}

/// Refuses an output that is also an input or another output, since writing it would lose that.
pub fn refuse_to_overwrite<'a>(inputs: impl IntoIterator<Item = &'a Path>, outputs: &[PathBuf]) -> Result<(), Failure> {
    let identity = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or(path.into());
    let mut taken: HashSet<PathBuf> = inputs.into_iter().map(identity).collect();
    let mut files = outputs.iter().filter(|path| path.is_file() || !path.exists());
    let Some(path) = files.find(|path| !taken.insert(identity(path))) else { return Ok(()) };
    let path = path.display().to_string();
    say_error(&format!("{} would be overwritten: it is an input, or another output", path.escape_debug()));
    Err(Failure::Reported(BAD_INPUT))
}

/// Finds out before the work whether its files can be written.
pub fn refuse_unwritable(outputs: &[PathBuf]) -> Result<(), Failure> {
    for path in outputs {
        let writable = match std::fs::metadata(path) {
            Ok(existing) if existing.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            // Opening a pipe would wait for its reader.
            Ok(existing) if !existing.is_file() => Ok(()),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ if path.to_string_lossy().ends_with(std::path::is_separator) => Err(io::ErrorKind::IsADirectory.into()),
            _ => draft_beside(path).map(drop),
        };
        writable.map_err(|error| Failure::Write(path.display().to_string(), error))?;
    }
    Ok(())
}

/// Writes to a file, or to standard output. A file is replaced whole or not at all.
pub fn write_to(path: Option<&Path>, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let buffered = |out: &mut dyn Write| {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        write(&mut out).and_then(|()| out.flush())
    };
    let Some(path) = path else {
        return buffered(&mut io::stdout().lock()).map_err(|error| Failure::Write("standard output".into(), error));
    };
    replace(path, buffered).map_err(|error| Failure::Write(path.display().to_string(), error))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let existing = std::fs::metadata(path).ok();
    // A device or a pipe cannot be replaced, only written to.
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return write(&mut std::fs::File::create(path)?);
    }
    let (mut file, path) = draft_beside(path)?;
    existing.map_or(Ok(()), |existing| file.as_file().set_permissions(existing.permissions()))?;
    write(file.as_file_mut())?;
    file.persist(path).map(drop).map_err(|error| error.error)
}

/// A new file in the folder of `path`, and the place that it is for. A link keeps pointing at that.
fn draft_beside(path: &Path) -> io::Result<(tempfile::NamedTempFile, PathBuf)> {
    let path = path.canonicalize().unwrap_or(path.into());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref());
    Ok((tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?, path))
}
