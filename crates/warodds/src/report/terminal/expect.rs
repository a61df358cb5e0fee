//! A line for each expectation, for a terminal.

use super::*;
use crate::study::expect::result::{TestRun, Verdict};

pub fn render(run: &TestRun) -> String {
    let (red, mut rows) = (AnsiColor::Red.on_default().bold(), Vec::new());
    let verdict = |verdict| match verdict {
        Verdict::Pass => left("pass", AnsiColor::Green.on_default()),
        Verdict::Fail => left("FAIL", red),
        Verdict::Unclear => left("unclear", AnsiColor::Yellow.on_default()),
    };
    let mut tests = Vec::new();
    for test in run.files.iter().flat_map(|file| &file.tests) {
        tests.push(vec![verdict(test.verdict()), left(&test.place, DIM), left(&test.name, PLAIN)]);
        tests.extend(test.failure.iter().map(|failure| vec![left(format!("      {failure}"), red)]));
        tests.extend(test.trace.iter().map(|line| vec![left(format!("      {line}"), DIM)]));
    }
    for file in &run.files {
        // A row of one cell takes no part in the columns.
        let placed = |error: &String| {
            if error.starts_with(&file.path) { error.clone() } else { format!("{}: {error}", file.path) }
        };
        rows.extend(file.error.as_ref().map(|error| vec![left(format!("ERROR  {}", placed(error)), red)]));
        for expectation in &file.expectations {
            let ([value, margin], name) = (file.found(expectation), shortened(&expectation.name, LONGEST_NAME));
            let figure = [left(&file.path, PLAIN), left(name, PLAIN), right(value, BOLD), left(margin, DIM)];
            let rest = [left(expectation.aim(), PLAIN), left(file.method(), DIM), left(expectation.remark(), PLAIN)];
            rows.push([verdict(expectation.verdict)].into_iter().chain(figure).chain(rest).collect());
        }
    }
    let (tally, method) = (styled(&run.tally(), if run.passed { BOLD } else { red }), format!("({})", run.method()));
    let note = run.note().map(|note| styled(&note, DIM) + "\n").unwrap_or_default();
    format!("{}{}\n{tally}  {}\n{note}", table(&tests), table(&rows), styled(&method, DIM))
}
