//! What can go wrong, and where.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use serde::{Deserialize, Serialize};

use super::text::{clipped, visible};

/// The result of anything that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file, a value or a request is wrong.
    Input,
    /// The fight is too large to solve exactly in the memory allowed.
    TooLarge,
    /// A search found nothing.
    NotFound,
    /// The caller asked to stop before there was anything to report.
    Interrupted,
}

/// An error, with its place in a file if it has one. It displays as a message that shows the line.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Details {
    kind: ErrorKind,
    message: String,
    place: Option<Place>,
    hints: Vec<String>,
    trace: Vec<String>,
    #[serde(skip)]
    others: Vec<Error>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Place {
    pub file: String,
    /// A single value, such as a setting, has none to count.
    pub has_lines: bool,
    pub line: usize,
    pub column: usize,
    /// The line, or the part of it around the fault.
    pub excerpt: String,
    pub marked: Range<usize>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl AsRef<str>) -> Self {
        Self(Box::new(Details {
            kind,
            message: visible(&clipped(message.as_ref(), 600)).into(),
            place: None,
            hints: Vec::new(),
            trace: Vec::new(),
            others: Vec::new(),
        }))
    }

    pub(crate) fn from_details(details: Details) -> Self {
        Self(Box::new(details))
    }

    pub(crate) fn into_details(self) -> Details {
        *self.0
    }

    pub(crate) fn input(message: impl AsRef<str>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted")
    }

    pub(crate) fn at(mut self, place: Option<Place>) -> Self {
        self.0.place = place;
        self
    }

    pub(crate) fn hint(mut self, hint: impl Into<Option<String>>) -> Self {
        self.0.hints.extend(hint.into().map(|hint| visible(&clipped(&hint, 600)).into()));
        self
    }

    pub(crate) fn traced(mut self, trace: Vec<String>) -> Self {
        self.0.trace = trace.iter().map(|line| visible(&clipped(line, 600)).into()).collect();
        self
    }

    pub(crate) fn with_others(mut self, others: Vec<Self>) -> Self {
        self.0.others = others;
        self
    }

    pub(crate) fn suggest<'a>(self, wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        self.hint(warodds_lang::diagnostic::suggestion(wrong, known))
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The file, line and column of the fault, counted from 1.
    pub fn place(&self) -> Option<(&str, usize, usize)> {
        self.0.place.as_ref().map(|place| (place.file.as_str(), place.line, place.column))
    }

    /// The text at its place.
    pub(crate) fn marked(&self) -> &str {
        self.0.place.as_ref().map_or("", |place| &place.excerpt[place.marked.clone()])
    }

    /// What to do about it.
    pub fn hints(&self) -> &[String] {
        &self.0.hints
    }

    /// For an error in a fight: the round and the values at hand, and then each call that led to it, from the innermost.
    pub fn trace(&self) -> &[String] {
        &self.0.trace
    }

    /// The further errors that were found in the same files, up to 500 in all.
    pub fn others(&self) -> &[Self] {
        &self.0.others
    }

    /// The whole message with ANSI colours.
    pub fn to_ansi(&self) -> String {
        self.render(Renderer::styled())
    }

    /// The cause and its place, in one line.
    pub(crate) fn summary(&self) -> String {
        let place = self.0.place.as_ref().filter(|place| place.has_lines);
        let place = place.map(|place| format!("{}:{}: ", place.file, place.line)).unwrap_or_default();
        let hint = self.hints().first().map(|hint| format!(" ({hint})")).unwrap_or_default();
        format!("{place}{}{hint}", self.message())
    }

    fn render(&self, renderer: Renderer) -> String {
        let snippet = self.0.place.iter().map(|place| {
            let marked = AnnotationKind::Primary.span(place.marked.clone());
            Snippet::source(&place.excerpt).path(&place.file).line_start(place.line).annotation(marked)
        });
        let trace = self.0.trace.iter().map(|line| Level::NOTE.message(line));
        let hints = trace.chain(self.0.hints.iter().map(|hint| Level::HELP.message(hint)));
        renderer.render(&[Level::ERROR.primary_title(&self.0.message).elements(snippet).elements(hints)])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.render(Renderer::plain()))
    }
}

impl std::error::Error for Error {}
