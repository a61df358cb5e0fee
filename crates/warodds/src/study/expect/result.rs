//! Whether some scenarios meet their expectations. Its JSON is these types, field for field.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use crate::odds::figures::{Mean, Method};
use crate::run::result::Play;
use crate::scenario::wanted::Wanted;

/// How some scenarios stand against their `[expect]`, and some rules against their tests.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TestRun {
    /// Whether it was not interrupted, no file has an error, and no expectation or test fails. One may be unclear.
    pub passed: bool,
    /// The seed of every sample.
    pub seed: u64,
    /// In the order given, and within a folder by name.
    pub files: Vec<TestedFile>,
    /// Whether it was interrupted, and so lacks some files.
    pub partial: bool,
    /// What to know before trusting it.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(crate) command: String,
    #[serde(skip)]
    pub(crate) read: Vec<PathBuf>,
}

impl TestRun {
    /// The files that its scenarios were read from, with those of their rules and libraries.
    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        self.read.iter().map(PathBuf::as_path)
    }
}

/// One scenario or rules file of a [`TestRun`].
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TestedFile {
    /// What it was called.
    pub path: String,
    /// How its odds were worked out, if they were.
    pub method: Option<Method>,
    /// The fights that it took.
    pub runs: Option<u64>,
    /// Who played best, if anybody did.
    pub play: Option<Play>,
    /// In the file's order. A scenario of a folder may have none.
    pub expectations: Vec<Expectation>,
    /// Those of a rules file, in order.
    pub tests: Vec<RulesTest>,
    /// Why it could not be read or fought.
    pub error: Option<String>,
}

impl TestedFile {
    pub(crate) fn passes(&self) -> bool {
        let is_as_expected = self.expectations.iter().all(|it| it.verdict != Verdict::Fail);
        self.error.is_none() && is_as_expected && self.tests.iter().all(|test| test.passed)
    }

    /// Whether it is a scenario of a folder that has no `[expect]`.
    pub(crate) fn is_idle(&self) -> bool {
        self.expectations.is_empty() && self.tests.is_empty() && self.error.is_none()
    }
}

/// A `test` in a rules file, and what came of it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RulesTest {
    /// As it was written.
    pub name: String,
    /// Its file and line.
    pub place: String,
    /// Whether all was as it expects.
    pub passed: bool,
    /// Otherwise, what went wrong and where.
    pub failure: Option<String>,
    /// The values at hand there, and the calls that led to it.
    pub trace: Vec<String>,
}

/// One line of an `[expect]`, and what came of it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Expectation {
    /// A side, a measure, `draw`, `rounds` or `unfinished`.
    pub name: String,
    /// As it was written.
    pub expected: String,
    /// The chance or the mean, unless no fight counts for it.
    pub value: Option<Mean>,
    /// Whether it is as expected.
    pub verdict: Verdict,
    #[serde(skip)]
    pub(crate) wanted: Wanted,
    #[serde(skip)]
    pub(crate) is_chance: bool,
}

/// Whether a figure is as expected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// It surely is.
    Pass,
    /// It surely is not.
    Fail,
    /// It is too near a bound to tell.
    Unclear,
}
