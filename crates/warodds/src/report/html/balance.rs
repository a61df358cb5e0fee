//! The page of a library's balance: each unit's score before and after, and its changes.

use maud::html;

use super::charts::bars;
use super::charts::scale::Scale;
use super::{Page, named, short, table_view};
use crate::odds::figures::Mean;
use crate::report::numbers::Digits;
use crate::study::balance::result::Balance;

pub fn page(balance: &Balance) -> Page {
    let (scale, limits, percent) =
        (Scale::chances(1.0), [balance.goal.low, balance.goal.high], |score| Digits::ROUGH.percent(score));
    let answer = html! {
        p.verdict { b #headline { (balance.verdict()) } }
        @for obstacle in balance.obstacles() { p { (obstacle) } }
        ul.key { li { span.swatch.none {} "as it was" } li { span.swatch.s0 {} "with the changes" } }
        @for unit in &balance.units {
            @for (score, class) in [(unit.before, "none"), (unit.score, "s0")] { div.row {
                @if class == "none" { (named(&short(&unit.name), &unit.name)) } @else { span {} }
                span.value { b { (percent(score)) } }
                (bars::bar_with_limits(&scale, 0.0, Mean { mean: score, low: score, high: score }, class, &format!("{}: {}", unit.name, percent(score)), &limits))
            } }
            p.quiet.given { (balance.changes_of(&unit.name)) }
        }
        (bars::axis(&scale, "Score against all the others"))
    };
    let matches = balance
        .matches
        .iter()
        .map(|it| vec![it.first.clone(), it.second.clone(), percent(it.before), percent(it.score.mean)]);
    let details = html! { section {
        h2 { "The matches" }
        ul { @for [names, before, after] in balance.uneven_matches() { li { (names) " scores " b { (after) } ", and did " (before) "." } } }
        p.quiet { "A score counts a win as 100% and a draw as 50%, over both sides of the table." }
        (table_view(&["Unit", "Against", "Score was", "Score"], matches))
    } };
    super::page(&balance.about, "balance", &balance.method(), &balance.warnings, 1, [answer, details])
}
