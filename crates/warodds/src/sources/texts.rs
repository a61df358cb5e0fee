//! The texts that a scenario was read from, kept so that any later error can show its line.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use warodds_import::Fault;
use warodds_lang::diagnostic::{Diagnostic, FileId, Span};

use super::files::File;
use crate::common::command;
use crate::common::error::{Error, Place, Result};
use crate::common::text::visible;

#[derive(Debug)]
struct Source {
    name: String,
    text: String,
    origin: Origin,
}

#[derive(Debug)]
enum Origin {
    /// Built in, or handed over as a text.
    Given,
    /// One value that a caller gave, such as a setting.
    Input,
    File {
        written: String,
        path: Option<PathBuf>,
    },
    /// Taken out of another text, below this many of its lines.
    Excerpt {
        lines_before: usize,
    },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sources(Vec<Arc<Source>>);

/// The text of a file that errors call `name`: UTF-8, or UTF-16 with a byte-order mark.
pub(crate) fn decode(name: &str, bytes: &[u8]) -> Result<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let fault = text.find(|c| c == '\0' || malformed && c == char::REPLACEMENT_CHARACTER);
    refuse_other_kinds(name, bytes, fault.is_none())?;
    let Some(at) = fault else { return Ok(text.into_owned()) };
    let mut sources = Sources::default();
    let file = sources.add(name, text.into_owned()).file;
    Err(sources.error(Span::new(file, at..at).error("this file is not UTF-8 text").help("save it as UTF-8")))
}

/// Looks at the first bytes of a file, which may be text.
///
/// # Errors
/// If it is of a known kind that is not read, such as a PDF.
pub fn refuse_other_kinds(name: &str, bytes: &[u8], is_text: bool) -> Result<()> {
    warodds_import::unreadable_kind(name, bytes, is_text).map_or(Ok(()), |kind| Err(error_of_file(name, kind)))
}

/// For a fault of a whole file, whose message follows the file's name.
fn error_of_file(name: &str, fault: Fault) -> Error {
    Error::input(format!("{name} {}", fault.message)).hint(fault.help)
}

impl Sources {
    /// Gives the span of the whole text.
    pub fn add(&mut self, name: impl ToString, text: String) -> Span {
        self.push(Source { name: name.to_string(), text, origin: Origin::Given })
    }

    pub fn add_input(&mut self, name: &str, value: &str) -> Span {
        self.push(Source { name: command::flag(name), text: value.into(), origin: Origin::Input })
    }

    pub fn add_file(&mut self, File { written, name, text, path }: File) -> Span {
        self.push(Source { name, text, origin: Origin::File { written, path } })
    }

    /// Adds a text that stands at `origin` in another form, such as a string with escapes.
    pub fn add_excerpt(&mut self, origin: Span, text: String) -> Span {
        let Place { file, line, .. } = self.place(origin);
        self.push(Source { name: file, text, origin: Origin::Excerpt { lines_before: line - 1 } })
    }

    fn push(&mut self, source: Source) -> Span {
        let span = Span::new(FileId(self.0.len() as u32), 0..source.text.len());
        self.0.push(Arc::new(source));
        span
    }

    /// A changed copy of a scenario has the same texts, and more.
    pub fn has(&self, file: FileId) -> bool {
        (file.0 as usize) < self.0.len()
    }

    pub fn text(&self, file: FileId) -> &str {
        &self.0[file.0 as usize].text
    }

    pub fn name(&self, file: FileId) -> &str {
        &self.0[file.0 as usize].name
    }

    /// The files among them, in the order that they were read.
    pub fn packed(&self) -> Vec<File> {
        let mut files = Vec::new();
        for source in &self.0 {
            if let Source { name, text, origin: Origin::File { written, path } } = &**source {
                files.push(File {
                    written: written.clone(),
                    name: name.clone(),
                    text: text.clone(),
                    path: path.clone(),
                });
            }
        }
        files
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().filter_map(|source| match &source.origin {
            Origin::File { path, .. } => path.as_deref(),
            _ => None,
        })
    }

    pub fn error(&self, diagnostic: Diagnostic) -> Error {
        let Diagnostic { message, span, help, others } = diagnostic;
        let others = others.into_iter().map(|other| self.error(other)).collect();
        Error::input(message).at(Some(self.place(span))).hint(help).with_others(others)
    }

    /// `whole` is the text that an importer was given.
    pub fn import_error(&self, fault: Fault, whole: Span) -> Error {
        match fault.at {
            Some(at) => self.error(Span::new(whole.file, at..at).error(fault.message)).hint(fault.help),
            None => error_of_file(self.name(whole.file), fault),
        }
    }

    /// As in `fight.toml:7`.
    pub fn file_and_line(&self, span: Span) -> String {
        let Place { file, line, .. } = self.place(span);
        format!("{}:{line}", file.trim_end_matches(" (built in)"))
    }

    fn place(&self, span: Span) -> Place {
        const CONTEXT: usize = 400;
        let Source { name, text, origin } = &*self.0[span.file.0 as usize];
        let lines_before = if let Origin::Excerpt { lines_before } = origin { *lines_before } else { 0 };
        let start = text.floor_char_boundary(span.start as usize);
        let line_start = text[..start].rfind(['\n', '\r']).map_or(0, |at| at + 1);
        let line_end = text[start..].find(['\n', '\r']).map_or(text.len(), |at| start + at);
        let end = text.floor_char_boundary((span.end as usize).clamp(start, line_end.min(start + CONTEXT)));
        let from = text.floor_char_boundary(line_start.max(start.saturating_sub(CONTEXT)));
        let to = text.floor_char_boundary(line_end.min(end + CONTEXT));
        let [before, marked, after] =
            [from..start, start..end, end..to].map(|part| visible(&text[part].replace('\t', " ")).into_owned());
        let breaks = text[..start].matches(['\n', '\r']).count() - text[..start].matches("\r\n").count();
        Place {
            file: visible(name).into(),
            has_lines: !matches!(origin, Origin::Input),
            line: lines_before + breaks + 1,
            column: text[line_start..start].chars().count() + 1,
            marked: before.len()..before.len() + marked.len(),
            excerpt: before + &marked + &after,
        }
    }
}
