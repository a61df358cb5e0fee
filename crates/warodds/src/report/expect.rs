//! The words of a test run.

use super::numbers::Digits;
use super::wording::{self, partial};
use crate::common::text::{counted, grouped};
use crate::study::expect::result::{Expectation, RulesTest, TestRun, TestedFile, Verdict};

impl TestRun {
    pub(super) fn method(&self) -> String {
        let seed = self.files.iter().any(|file| file.runs.is_some()).then(|| format!(", seed {}", self.seed));
        let is_rules = |file: &TestedFile| !file.tests.is_empty() || file.path.ends_with(".rules");
        let kind = if self.files.iter().any(is_rules) { "file" } else { "scenario" };
        format!("{}{}{}", partial(self.partial), counted(self.files.len(), kind), seed.unwrap_or_default())
    }

    pub(super) fn tally(&self) -> String {
        let with = |verdict| self.files.iter().flat_map(TestedFile::verdicts).filter(|&it| it == verdict).count();
        let errors = self.files.iter().filter(|file| file.error.is_some()).count();
        let idle = self.files.iter().filter(|file| file.is_idle()).count();
        let mut parts = vec![
            format!("{} passed", grouped(with(Verdict::Pass))),
            format!("{} failed", grouped(with(Verdict::Fail))),
        ];
        let others = [
            (with(Verdict::Unclear), format!("{} too near to tell", grouped(with(Verdict::Unclear)))),
            (errors, format!("{} with an error", counted(errors, "file"))),
            (idle, format!("{} with no [expect]", counted(idle, "scenario"))),
        ];
        parts.extend(others.into_iter().filter(|(count, _)| *count > 0).map(|(_, part)| part));
        parts.join(", ")
    }

    pub(super) fn note(&self) -> Option<String> {
        let is_any = self.files.iter().flat_map(|file| &file.expectations).any(|it| it.verdict == Verdict::Unclear);
        is_any.then(|| "An unclear figure does not fail the test. Widen its bounds, or take more runs.".into())
    }
}

impl RulesTest {
    pub(super) fn verdict(&self) -> Verdict {
        if self.passed { Verdict::Pass } else { Verdict::Fail }
    }
}

impl TestedFile {
    pub(super) fn verdicts(&self) -> impl Iterator<Item = Verdict> {
        self.expectations.iter().map(|it| it.verdict).chain(self.tests.iter().map(RulesTest::verdict))
    }

    pub(super) fn method(&self) -> String {
        let play = self.play.as_ref().map(|play| format!(", best play by {}", play.best.join(" and ")));
        self.runs.map_or("exact".into(), |runs| counted(runs, "run")) + &play.unwrap_or_default()
    }

    /// An expectation's value, and its margin.
    pub(super) fn found(&self, expectation: &Expectation) -> [String; 2] {
        let shown = |value| Digits::for_runs(self.runs).figure(value, expectation.is_chance);
        expectation.value.map_or(["–".into(), String::new()], shown)
    }
}

impl Expectation {
    pub(super) fn aim(&self) -> String {
        format!("expected {}", wording::wanted(self.wanted, self.is_chance))
    }

    pub(super) fn remark(&self) -> &'static str {
        match (self.value, self.verdict) {
            (None, _) => "no fight counts for it",
            (_, Verdict::Unclear) => "too near its bound to tell",
            _ => "",
        }
    }
}

impl Verdict {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Unclear => "unclear",
        }
    }
}
