//! The page of a side's credit: bars for what each unit deals and is worth, and then its parts and the rounds.

use maud::{Markup, html};

use super::charts::bars;
use super::charts::scale::Scale;
use super::{Page, named, short};
use crate::odds::figures::Mean;
use crate::report::credit::{Sheet, amount};
use crate::report::numbers::extent;
use crate::study::credit::result::Credit;

pub fn page(credit: &Credit) -> Page {
    let worths = credit.doers().filter_map(|(title, unit)| {
        let (Mean { mean, low, high }, [_, shown, margin]) =
            (unit.absence.worth?.estimate(), credit.absence(&unit.absence));
        Some((title, Mean { mean: 100.0 * mean, low: 100.0 * low, high: 100.0 * high }, [shown, margin]))
    });
    let plain = |title: String, figure: Mean| (title, figure, [amount(figure), String::new()]);
    let damages = credit.doers().map(|(title, unit)| plain(title, unit.work.damage));
    let by_round = credit.by_round();
    let rounds = by_round.rows.iter().zip(&credit.rounds).map(|(row, round)| plain(row[0].clone(), round.work.damage));
    let answer = html! {
        p.verdict { b #headline { (credit.verdict()) } }
        (chart(worths.collect(), "Worth, in percentage points", "s0"))
        (chart(damages.collect(), "Damage in a fight", "s1"))
        div #units { (table(&credit.by_unit())) }
        p.quiet { (Credit::KEY.join(" ")) }
    };
    let parts = credit.by_part();
    let details = html! {
        @if !parts.is_empty() { section #parts { h2 { "With what" } @for sheet in &parts { (table(sheet)) } } }
        @if !by_round.rows.is_empty() { section #rounds {
            h2 { "Round by round" }
            (chart(rounds.collect(), "Damage in each round", "s1"))
            (table(&by_round))
        } }
    };
    super::page(&credit.about, "credit", &credit.method(), &credit.warnings, 2, [answer, details])
}

/// Each row is a name, a figure, and that in words with its margin.
fn chart(rows: Vec<(String, Mean, [String; 2])>, title: &str, class: &str) -> Markup {
    let (low, high) = extent(rows.iter().flat_map(|(_, figure, _)| [figure.low, figure.high]).chain([0.0]));
    let scale = Scale::numbers(low, high, 0.0);
    html! { @if low < high {
        @for (name, figure, [shown, margin]) in rows { div.row {
            (named(&short(&name), &name))
            span.value { b { (shown) } " " span.quiet { (margin) } }
            (bars::bar(&scale, 0.0, figure, class, &format!("{name}: {shown} {margin}")))
        } }
        (bars::axis(&scale, title))
    } }
}

fn table(Sheet { titles, rows }: &Sheet) -> Markup {
    html! { div.scroll.tall.sheet tabindex="0" { table {
        thead { tr { @for title in titles { th scope="col" { @if title.is_empty() { "margin" } @else { (short(title)) } } } } }
        tbody { @for row in rows { tr { @for cell in row { td { (short(cell)) } } } } }
    } } }
}
