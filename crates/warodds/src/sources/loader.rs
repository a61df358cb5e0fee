//! Finds the files that a scenario or a rules file names: built in, or beside it.

use std::path::{Path, PathBuf};

use warodds_import::{Imported, Request};
use warodds_lang::diagnostic::{Diagnostic, Span};

use super::files::{File, Files, LARGEST_DOCUMENT, Presence, is_standard_input};
use super::shipped::{self, Shipped};
use super::texts::Sources;
use crate::common::error::{Error, Result};

const MOST_WARNINGS: usize = 500;

pub(crate) struct Loader {
    pub sources: Sources,
    pub warnings: Vec<String>,
    files: Box<dyn Files>,
}

/// A file that has been read.
pub(crate) struct Opened {
    pub span: Span,
    /// Where the files that it names are looked for.
    pub folder: PathBuf,
    pub shipped: Option<&'static str>,
}

impl Loader {
    pub fn new(files: impl Files + 'static) -> Self {
        Self { sources: Sources::default(), warnings: Vec::new(), files: Box::new(files) }
    }

    pub fn check<T>(&self, result: std::result::Result<T, Diagnostic>) -> Result<T> {
        result.map_err(|diagnostic| self.sources.error(diagnostic))
    }

    pub fn warn(&mut self, diagnostic: Diagnostic) {
        let warning = match self.warnings.len() {
            ..MOST_WARNINGS => self.sources.error(Diagnostic { others: Vec::new(), ..diagnostic }).summary(),
            _ => format!("these files have more than {MOST_WARNINGS} warnings, and the rest are not shown"),
        };
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Asks the importers about the text at `span`. The answer is kept as a file, to be packed with the others.
    pub fn import(&mut self, request: &Request, span: Span) -> Result<Imported> {
        let imported = self.files.import(request).map_err(|fault| self.sources.import_error(fault, span))?;
        let text = serde_json::to_string(&imported).expect("an answer is plain data");
        self.sources.add_file(File { written: String::new(), name: String::new(), text, path: None });
        Ok(imported)
    }

    pub fn open_shipped(&mut self, shipped: Shipped) -> Opened {
        let span = self.sources.add(format!("{} (built in)", shipped.name), shipped.text.into());
        Opened { span, folder: PathBuf::new(), shipped: Some(shipped.name) }
    }

    /// Opens `name`, which a file gives at `named_at` or a caller gives directly.
    ///
    /// In a file, a built-in name comes first, so that a stray file cannot change a scenario. From a caller, a
    /// file that exists comes first.
    pub fn open(&mut self, name: &Path, folder: &Path, among: &[Shipped], named_at: Option<Span>) -> Result<Opened> {
        let presence = self.files.presence(folder, name);
        if let Some(shipped) = Shipped::named(among, &name.to_string_lossy())
            && (named_at.is_some() || presence != Presence::Plain)
        {
            return Ok(self.open_shipped(shipped));
        }
        let placed = |sources: &Sources, error: Error| match named_at {
            Some(span) if error.place().is_none() => {
                sources.error(span.error(error.message())).hint(error.hints().first().cloned())
            }
            _ => error,
        };
        if name.extension().is_none()
            && !is_standard_input(name)
            && (presence == Presence::Missing || name.components().count() <= 1 && presence != Presence::Plain)
        {
            let error = Error::input(format!("`{}` is neither a file nor built in", name.display()));
            return Err(self.with_nearest_name(placed(&self.sources, error), name, folder, among));
        }
        let path = folder.join(name);
        // A file from a stranger must not be able to make us wait on a pipe or a device.
        if named_at.is_some() && presence == Presence::Special {
            return Err(placed(&self.sources, Error::input(format!("{} is not a plain file", path.display()))));
        }
        let file = self.files.read(folder, name, LARGEST_DOCUMENT).map_err(|error| placed(&self.sources, error))?;
        Ok(Opened { span: self.sources.add_file(file), folder: path.parent().unwrap_or(folder).into(), shipped: None })
    }

    fn with_nearest_name(&self, error: Error, name: &Path, folder: &Path, among: &[Shipped]) -> Error {
        for extension in ["toml", "rules", "csv"] {
            let file = format!("{}.{extension}", name.display());
            if self.has_file(folder, file.as_ref()) {
                return error.hint(format!("did you mean `{file}`?"));
            }
        }
        error.suggest(&name.to_string_lossy(), Shipped::names(among))
    }

    /// Whether a name that a caller gives stands for rules, and not for a scenario.
    pub fn names_rules(&self, name: &Path) -> bool {
        let is_among = |among| Shipped::named(among, &name.to_string_lossy()).is_some();
        let is_shipped = is_among(shipped::RULES) && !is_among(shipped::EXAMPLES);
        name.extension().is_some_and(|extension| extension == "rules")
            || is_shipped && !self.has_file(Path::new(""), name)
    }

    pub fn names_module(&self, name: &Path) -> bool {
        Shipped::named(shipped::MODULES, &name.to_string_lossy()).is_some() && !self.has_file(Path::new(""), name)
    }

    pub fn has_file(&self, folder: &Path, name: &Path) -> bool {
        self.files.presence(folder, name) == Presence::Plain
    }
}
