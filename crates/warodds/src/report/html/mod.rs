//! One-file pages. All users' text goes in through maud, which escapes it.
//!
//! Each result has a file with its `page`, which puts [`charts`] and tables in the frame that this file has.

pub(crate) mod advise;
pub(crate) mod balance;
mod board;
mod charts;
mod colours;
pub(crate) mod compare;
pub(crate) mod credit;
pub(crate) mod expect;
pub(crate) mod matrix;
pub(crate) mod odds;
pub(crate) mod plan;
pub(crate) mod profile;
pub(crate) mod rate;
pub(crate) mod replay;
pub(crate) mod roll;
pub(crate) mod sweep;
pub(crate) mod teams;
mod thinning;
pub(crate) mod tune;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::names::shortened;
use crate::common::text::{clipped, counted, grouped, steers};
use crate::run::about::About;

const LONGEST_SOURCE: usize = 40_000;
const MOST_WARNINGS: usize = 20;
/// In columns, for a name beside a bar or in a sentence.
const LONGEST_NAME: usize = 44;
/// The page may run its own script and style, and load nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// A page in its parts, since the workbench shows only some.
pub(crate) struct Page {
    title: String,
    kind: &'static str,
    below_title: Markup,
    pub warnings: Vec<String>,
    /// How many colours it may use.
    series: usize,
    /// What the first section holds, and the sections after that.
    pub answer: Markup,
    pub details: Markup,
    how_made: Markup,
}

fn page(
    about: &About,
    kind: &'static str,
    method: &str,
    warnings: &[String],
    series: usize,
    [answer, details]: [Markup; 2],
) -> Page {
    let source = about.sources.text(about.file);
    let below_title = html! {
        (method)
        @if !about.settings.is_empty() { " · with " (about.settings.join(", ")) }
    };
    // The workbench shows an answer without its title, and must still say who played best and what they saw.
    let answer = html! { (answer) @if let Some(play) = &about.play { p.quiet #play { (play.sentence()) } } };
    let file = html! { details {
        summary { (about.sources.name(about.file)) @if source.len() > LONGEST_SOURCE { " (its start)" } }
        pre { (clipped(source, LONGEST_SOURCE)) }
    } };
    let (title, warnings, how_made) =
        (about.title.clone(), warnings.to_vec(), how_made(method, &about.command(), file));
    Page { title, kind, below_title, warnings, series, answer, details, how_made }
}

fn how_made(method: &str, command: &str, input: Markup) -> Markup {
    html! { section {
        h2 { "How this was made" }
        p { "By warodds " (env!("CARGO_PKG_VERSION")) " (" (method) ")." @if !command.is_empty() { " This command repeats it:" } }
        @if !command.is_empty() { pre #command { (command) } }
        (input)
    } }
}

impl Page {
    pub fn style(&self) -> String {
        [include_str!("page.css"), include_str!("board.css"), &colours::style(self.series), &charts::labels::style()]
            .concat()
    }

    pub fn whole(&self) -> String {
        let Self { title, kind, below_title, warnings, answer, details, how_made, .. } = self;
        printable(&html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    link rel="icon" href="data:,";
                    title { (title) " · " (kind) }
                    style { (PreEscaped(self.style())) }
                }
                body { main {
                    header {
                        p.kicker { "warodds · " (kind) }
                        h1 { (title) }
                        p.quiet { (below_title) }
                    }
                    (warned(warnings))
                    @if !answer.0.is_empty() { section { (answer) } }
                    (details)
                    (how_made)
                    script type="module" { (PreEscaped(include_str!("player.js"))) }
                } }
            }
        })
    }
}

/// With no character that could reorder or hide the text around it.
pub(crate) fn printable(markup: &Markup) -> String {
    markup.0.replace('\r', "").replace(|c| steers(c) && c != '\n' && c != '\t', "\u{fffd}")
}

/// Warnings come before the figures that they are about. Most are folded away, so that the headline is still in view.
fn warned(warnings: &[String]) -> Markup {
    let (first, rest) = warnings.split_at(if warnings.len() <= 3 { warnings.len() } else { 2 });
    html! { @if !warnings.is_empty() { section.warnings {
        h2 { "Before you trust this" }
        ul { @for warning in first { li { (warning) } } }
        @if !rest.is_empty() { details {
            summary { (counted(rest.len(), "more warning")) }
            ul {
                @for warning in rest.iter().take(MOST_WARNINGS) { li { (warning) } }
                @if rest.len() > MOST_WARNINGS { li { "And " (grouped(rest.len() - MOST_WARNINGS)) " more." } }
            }
        } }
    } } }
}

/// A name in its short form, with the whole on hover.
fn named(short: &str, whole: &str) -> Markup {
    html! { span.name title=[(short != whole).then_some(whole)] { (short) } }
}

fn short(name: &str) -> String {
    shortened(name, LONGEST_NAME)
}

/// The figures behind a chart.
fn table_view<T: AsRef<str>>(titles: &[T], rows: impl Iterator<Item = Vec<String>>) -> Markup {
    const MOST_CELLS: usize = 12_000;
    let mut rows = rows.fuse();
    html! {
        details.figures {
            summary { "Table" }
            div.scroll tabindex="0" { table {
                thead { tr { @for title in titles { th scope="col" { (shortened(title.as_ref(), 80)) } } } }
                tbody { @for row in rows.by_ref().take(MOST_CELLS / titles.len().max(1)) { tr { @for cell in row { td { (shortened(&cell, 80)) } } } } }
            } }
            @let rest = rows.count();
            @if rest > 0 { (summarised(&format!("{} more rows are only in the JSON.", grouped(rest)))) }
        }
    }
}

/// Says what a page leaves out to stay small.
fn summarised(what: &str) -> Markup {
    html! { p.quiet.summarised { "Summarised: " (what) } }
}
