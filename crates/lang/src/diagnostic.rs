//! Errors as data. They are rendered elsewhere.

use std::ops::Range;

/// Which source text a span lies in. The caller numbers its texts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FileId(pub u32);

/// A range of bytes in a source text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
        Diagnostic { message: message.into(), span: self, help: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    pub span: Span,
    pub help: Option<String>,
}

pub type Result<T> = std::result::Result<T, Diagnostic>;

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

/// Names the known name nearest to `wrong`, or lists them all when they are few and none is near.
pub fn suggestion<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const LONGEST_COMPARED: usize = 100;
    const MOST_LISTED: usize = 16;
    let mut known: Vec<&str> = known.into_iter().filter(|name| name.len() <= LONGEST_COMPARED).collect();
    known.sort_unstable();
    known.dedup();
    let wrong: String = wrong.to_lowercase().chars().take(LONGEST_COMPARED).collect();
    let tolerance = wrong.chars().count().div_ceil(3);
    let nearest = known.iter().map(|name| (strsim::osa_distance(&wrong, &name.to_lowercase()), name)).min();
    match nearest? {
        (distance, name) if distance <= tolerance => Some(format!("did you mean `{name}`?")),
        _ if known.len() <= MOST_LISTED => Some(format!("the choices are `{}`", known.join("`, `"))),
        _ => None,
    }
}
