//! Errors as data. They are rendered elsewhere.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::order::Order;

/// Which source text a span lies in. The caller numbers its texts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FileId(pub u32);

/// A range of bytes in a source text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, bytes: Range<usize>) -> Self {
        Self { file, start: bytes.start as u32, end: bytes.end as u32 }
    }

    pub fn to(self, last: Span) -> Self {
        Self { end: last.end, ..self }
    }

    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic { message: message.into(), span: self, help: None, others: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub message: String,
    pub span: Span,
    pub help: Option<String>,
    /// The further errors that were found with it. They have no others of their own.
    pub others: Vec<Diagnostic>,
}

pub type Result<T> = std::result::Result<T, Diagnostic>;

/// Errors past this many are not kept.
pub const MOST_ERRORS: usize = 500;

/// Gathers the errors of parts that do not depend on each other.
#[derive(Default)]
pub struct Errors(Vec<Diagnostic>);

impl Errors {
    pub fn add(&mut self, mut error: Diagnostic) {
        let others = std::mem::take(&mut error.others);
        for error in std::iter::once(error).chain(others) {
            if !self.is_full() && !self.0.contains(&error) {
                self.0.push(error);
            }
        }
    }

    pub fn note<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.add(error)).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.0.len() == MOST_ERRORS
    }

    /// Fails with the first in the text, which holds the others.
    pub fn finish(mut self) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        self.0.order_by_key(|error| (error.span.file.0, error.span.start));
        let first = self.0.remove(0);
        Err(Diagnostic { others: self.0, ..first })
    }
}

/// As `collect`, but goes on after an error to find the others.
pub fn collect_all<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let (mut values, mut errors) = (Vec::new(), Errors::default());
    for result in results {
        values.extend(errors.note(result));
        if errors.is_full() {
            break;
        }
    }
    errors.finish().map(|()| values)
}

impl Diagnostic {
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Says how a word that is known from elsewhere is written here. Otherwise the help stays as it is.
    fn or_translate(self, word: &str) -> Self {
        let here = match word {
            "elif" | "elseif" => "`else if`",
            "True" | "False" | "None" => "in lower case",
            "null" | "nil" => "`none`",
            "len" => "`count(…)`",
            "range" => "`1..n`, with both ends included",
            "print" => "`log \"…\"`",
            "def" | "function" => "`fn`",
            "int" => "`floor(x)`",
            "draw" => "`winner == none` in a formula",
            "hp" | "HP" | "hit_points" => "`health`",
            _ => return self,
        };
        self.help(format!("here that is written {here}"))
    }

    pub fn suggest<'a>(self, wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self { help: suggestion(wrong, known), ..self }.or_translate(wrong)
    }
}

const LONGEST_COMPARED: usize = 100;

/// The known name that `wrong` is a slip for, or else the shortest that has it as a word.
pub fn near_name<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let known: Vec<&str> = known.into_iter().filter(|name| name.len() <= LONGEST_COMPARED).collect();
    let wrong: String = wrong.to_lowercase().chars().take(LONGEST_COMPARED).collect();
    let tolerance = (wrong.chars().count() / 4).clamp(1, 3);
    let (distance, nearest) =
        known.iter().map(|&name| (strsim::osa_distance(&wrong, &name.to_lowercase()), name)).min()?;
    if distance <= tolerance && distance < wrong.chars().count() {
        return Some(nearest);
    }
    let spaced = |name: &str| format!(" {} ", name.to_lowercase().replace(['_', '-', ','], " "));
    known.into_iter().filter(|name| spaced(name).contains(&spaced(&wrong))).min_by_key(|name| (name.len(), *name))
}

/// Whether two words differ by one letter, or by the order of two.
pub fn is_slip(one: &str, other: &str) -> bool {
    one.len() <= LONGEST_COMPARED && strsim::osa_distance(one, other) == 1
}

/// Names the known name that is near `wrong`, or lists them all when they are few and none is near.
pub fn suggestion<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const MOST_LISTED: usize = 16;
    let mut known: Vec<&str> = known.into_iter().filter(|name| name.len() <= LONGEST_COMPARED).collect();
    known.sort_unstable();
    known.dedup();
    match near_name(wrong, known.iter().copied()) {
        Some(name) => Some(format!("did you mean `{name}`?")),
        None => (1..=MOST_LISTED).contains(&known.len()).then(|| format!("the choices are `{}`", known.join("`, `"))),
    }
}
