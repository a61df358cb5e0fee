//! The page of a comparison: each figure's bars side by side, and its differences.

use maud::{Markup, html};

use super::charts::bars;
use super::charts::scale::Scale;
use super::{Page, how_made, short, summarised, table_view};
use crate::report::compare::{Row, letter};
use crate::report::numbers::extent;
use crate::study::compare::result::{Comparison, Difference, Trend};

const MOST_BARS: usize = 600;
/// Those before it stand for sides on other pages.
const FIRST_COLOUR: usize = 2;

pub fn page(comparison: &Comparison) -> Page {
    let (rows, method) = (comparison.rows(), comparison.method());
    let shown = MOST_BARS / comparison.scenarios.len();
    let cells = rows.iter().flat_map(|row| row.differences.iter().flatten()).map(|difference| {
        let [first, own] = [(0, &difference.base), (difference.scenario, &difference.figure)]
            .map(|(number, figure)| comparison.value(number, figure).join(" "));
        let (scenario, change) = (letter(difference.scenario).to_string(), comparison.change(difference).join(" "));
        vec![difference.name.clone(), scenario, first, own, change, difference.verdict.word().into()]
    });
    let answer = html! {
        p.verdict #headline { (comparison.verdicts().join(" ")) }
        @for (number, scenario) in comparison.scenarios.iter().enumerate() {
            p { span class={ "swatch s" (FIRST_COLOUR + number) } {} b { (letter(number)) } " " (scenario.title) }
        }
    };
    let details = html! {
        section #figures {
            h2 { "Side by side" }
            @for row in rows.iter().take(shown) { (figure(comparison, row)) }
            @if rows.len() > shown { (summarised("further figures are only in the table.")) }
            p.quiet { (comparison.notes().join(" ")) }
            (table_view(&["Figure", "Scenario", "In A", "In it", "Difference", "Verdict"], cells))
        }
    };
    let below_title = html! { (method) @for line in comparison.circumstances() { br; (line) } };
    Page {
        title: comparison.scenarios[0].title.clone(),
        kind: "compare",
        below_title,
        warnings: comparison.warnings.clone(),
        series: FIRST_COLOUR + comparison.scenarios.len(),
        answer,
        details,
        how_made: how_made(&method, &comparison.command, html! {}),
    }
}

fn figure(comparison: &Comparison, row: &Row) -> Markup {
    let others = row.differences.iter().flatten().map(|&it| (it.scenario, &it.figure, Some(it)));
    let all = [(0, row.figure, None)].into_iter().chain(others);
    let all: Vec<_> = all
        .filter_map(|(number, figure, it)| Some((number, figure, figure.of(&comparison.scenarios[number].odds)?, it)))
        .collect();
    let (low, high) = extent(all.iter().flat_map(|(_, _, value, _)| [value.low, value.high, 0.0]));
    let scale = if row.figure.is_chance { Scale::chances(1.0) } else { Scale::numbers(low, high, 0.0) };
    html! {
        h3 { (short(&row.figure.name)) }
        @for &(number, figure, value, difference) in &all {
            @let [shown, margin] = comparison.value(number, figure);
            div.row.wide {
                span.name { b { (letter(number)) } @if let Some(difference) = difference { " " (change(comparison, difference)) } }
                span.value { b { (shown) } " " span.quiet { (margin) } }
                (bars::bar(&scale, 0.0, value, &format!("s{}", FIRST_COLOUR + number), &format!("{}: {shown} {margin}", letter(number))))
            }
        }
    }
}

fn change(comparison: &Comparison, difference: &Difference) -> Markup {
    let [size, margin] = comparison.change(difference);
    match difference.verdict {
        Trend::Same => html! { span.quiet { "the same" } },
        Trend::Noise => html! { span.quiet { (size) " " (margin) ", may be only luck" } },
        _ => html! { (size) " " span.quiet { (margin) } },
    }
}
