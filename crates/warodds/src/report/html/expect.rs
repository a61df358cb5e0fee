//! The page of a test run: each figure within its bounds, or outside them.

use maud::{Markup, html};

use warodds_lang::order::Order;

use super::charts::bars;
use super::charts::scale::Scale;
use super::{Page, how_made, short};
use crate::report::numbers::extent;
use crate::study::expect::result::{Expectation, TestRun, TestedFile, Verdict};

pub fn page(run: &TestRun) -> Page {
    let has_news = |file: &TestedFile| file.error.is_some() || file.verdicts().any(|it| it != Verdict::Pass);
    let mut files: Vec<_> = run.files.iter().filter(|file| !file.is_idle()).collect();
    files.order_by_key(|file| !has_news(file));
    let answer = html! {
        p.verdict { b #headline { (run.tally()) } "." }
        p.quiet { "A dashed line is a bound. " @if let Some(note) = run.note() { (note) } }
    };
    let details = html! {
        @for file in files { section.file {
            h2 { (file.path) @if file.method.is_some() { " " span.quiet { (file.method()) } } }
            @if let Some(error) = &file.error { pre { (error) } }
            @for expectation in &file.expectations { (row(file, expectation)) }
            @for test in &file.tests {
                p { b { (test.verdict().word()) } " " (test.name) " " span.quiet { (test.place) } }
                @if let Some(failure) = &test.failure { pre { (failure) @for line in &test.trace { "\n" (line) } } }
            }
        } }
    };
    Page {
        title: if run.passed { "The balance holds" } else { "The test fails" }.into(),
        kind: "test",
        below_title: html! { (run.method()) },
        warnings: run.warnings.clone(),
        series: 3,
        answer,
        details,
        how_made: how_made(&run.method(), &run.command, html! {}),
    }
}

fn row(file: &TestedFile, expectation: &Expectation) -> Markup {
    let ([value, margin], limits) = (file.found(expectation), expectation.wanted.limits());
    let ends = expectation.value.into_iter().flat_map(|value| [value.low, value.high]);
    let (low, high) = extent(ends.chain(limits.iter().copied()).chain([0.0]));
    let scale = if expectation.is_chance { Scale::chances(1.0) } else { Scale::numbers(low, high * 1.1, 0.0) };
    let class = match expectation.verdict {
        Verdict::Pass => "s2",
        Verdict::Fail => "s1",
        Verdict::Unclear => "none",
    };
    html! { div.row.wide {
        span.name {
            b { (expectation.verdict.word()) } " " (short(&expectation.name)) " "
            span.quiet { (expectation.aim()) @if !expectation.remark().is_empty() { "; " (expectation.remark()) } }
        }
        span.value { b { (value) } " " span.quiet { (margin) } }
        @match expectation.value {
            Some(figure) => (bars::bar_with_limits(&scale, 0.0, figure, class, &format!("{value} {margin}"), &limits)),
            None => span {},
        }
    } }
}
