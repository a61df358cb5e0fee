//! One-file pages. All users' text goes in through maud, which escapes it.
//!
//! Each result has a file with its `page`, which puts [`charts`] and tables in the frame that this file has.

pub(crate) mod advise;
mod charts;
mod colours;
pub(crate) mod compare;
pub(crate) mod expect;
pub(crate) mod matrix;
pub(crate) mod odds;
pub(crate) mod plan;
pub(crate) mod replay;
pub(crate) mod roll;
pub(crate) mod sweep;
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

/// `series` is how many colours the body may use.
fn page(about: &About, kind: &str, method: &str, warnings: &[String], series: usize, body: Markup) -> String {
    let source = about.sources.text(about.file);
    let below_title = html! {
        (method)
        @if !about.settings.is_empty() { " · with " (about.settings.join(", ")) }
        @if let Some(play) = &about.play { br; span #play { (play.sentence()) } }
    };
    let file = html! { details {
        summary { (about.sources.name(about.file)) @if source.len() > LONGEST_SOURCE { " (its start)" } }
        pre { (clipped(source, LONGEST_SOURCE)) }
    } };
    frame(
        &about.title,
        kind,
        below_title,
        warnings,
        series,
        html! { (body) (how_made(method, &about.command(), file)) },
    )
}

fn how_made(method: &str, command: &str, input: Markup) -> Markup {
    html! { section {
        h2 { "How this was made" }
        p { "By warodds " (env!("CARGO_PKG_VERSION")) " (" (method) ")." @if !command.is_empty() { " This command repeats it:" } }
        @if !command.is_empty() { pre #command { (command) } }
        (input)
    } }
}

fn frame(title: &str, kind: &str, below_title: Markup, warnings: &[String], series: usize, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (title) " · " (kind) }
                style { (PreEscaped(include_str!("page.css"))) (PreEscaped(colours::style(series) + &charts::labels::style())) }
            }
            body { main {
                header {
                    p.kicker { "warodds · " (kind) }
                    h1 { (title) }
                    p.quiet { (below_title) }
                }
                @if !warnings.is_empty() { (warned(warnings)) }
                (body)
                script type="module" { (PreEscaped(include_str!("player.js"))) }
            } }
        }
    };
    page.into_string().replace('\r', "").replace(|c| steers(c) && c != '\n' && c != '\t', "\u{fffd}")
}

/// Warnings come before the figures that they are about. Most are folded away, so that the headline is still in view.
fn warned(warnings: &[String]) -> Markup {
    let (first, rest) = warnings.split_at(if warnings.len() <= 3 { warnings.len() } else { 2 });
    html! { section.warnings {
        h2 { "Before you trust this" }
        ul { @for warning in first { li { (warning) } } }
        @if !rest.is_empty() { details {
            summary { (counted(rest.len(), "more warning")) }
            ul {
                @for warning in rest.iter().take(MOST_WARNINGS) { li { (warning) } }
                @if rest.len() > MOST_WARNINGS { li { "And " (grouped(rest.len() - MOST_WARNINGS)) " more." } }
            }
        } }
    } }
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
