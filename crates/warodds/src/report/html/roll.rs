//! The page of some dice.

use maud::{Markup, html};

use super::charts::bars;
use super::charts::histogram::{Subject, histogram};
use super::charts::plot::{plot, polygon_points, stretched};
use super::charts::scale::Scale;
use super::colours::series;
use super::{Page, how_made, named, short, summarised};
use crate::common::command;
use crate::common::text::counted;
use crate::odds::figures::{Distribution, Mean};
use crate::report::bins;
use crate::report::names::shortened;
use crate::report::numbers::{Digits, extent, plain};
use crate::report::wording::{exact_chance, mean_and_deviation};
use crate::roll::result::{Roll, Rolls};

const MOST_TOTALS: usize = 60;
const MOST_CURVES: usize = 12;

struct Total<'a> {
    dice: &'a str,
    caption: String,
    spread: Distribution,
    class: String,
}

pub fn page(rolls: &Rolls) -> Page {
    let (mut totals, mut chances) = (Vec::new(), Vec::new());
    for roll in &rolls.rolls {
        match roll {
            Roll::Total { dice, mean, sd, histogram } => totals.push(Total {
                dice,
                caption: mean_and_deviation(*mean, *sd),
                spread: bins::of_dice(*mean, histogram),
                class: series(totals.len()),
            }),
            Roll::Chance { dice, p } => chances.push(comparison(dice, *p)),
        }
    }
    let all: Vec<&str> = rolls.rolls.iter().map(Roll::dice).collect();
    let details = html! {
        @if !chances.is_empty() { section #chances {
            h2 { "Chances" }
            @for row in chances { (row) }
            (bars::axis(&Scale::chances(1.0), "Share of rolls"))
        } }
        @if !totals.is_empty() {
            section #totals {
                h2 { "Totals" }
                div.cards { @for total in totals.iter().take(MOST_TOTALS) { (card(total)) } }
                @if totals.len() > MOST_TOTALS { (summarised(&format!("the JSON has {}.", counted(totals.len() - MOST_TOTALS, "more total")))) }
            }
            section #at-least {
                h2 { "At least" }
                (curves(&totals[..totals.len().min(MOST_CURVES)]))
                @if totals.len() > MOST_CURVES { (summarised(&format!("these are the first {MOST_CURVES} totals."))) }
            }
        }
    };
    Page {
        title: shortened(&all.join(", "), 80),
        kind: "roll",
        below_title: html! { "exact" },
        warnings: rolls.warnings.clone(),
        series: totals.len(),
        answer: html! {},
        details,
        how_made: how_made("exact", &command::roll(&all), html! {}),
    }
}

fn comparison(dice: &str, p: f64) -> Markup {
    let [value, remark] = exact_chance(p);
    html! { div.row {
        (named(&short(dice), dice))
        span.value { b { (value) } " " span.quiet { (remark) } }
        (bars::bar(&Scale::chances(1.0), 0.0, Mean { mean: p, low: p, high: p }, "neutral", &format!("{dice}: {value}")))
    } }
}

fn card(total: &Total) -> Markup {
    let subject = Subject { name: "Total", counts: "rolls" };
    html! { figure {
        figcaption { b { (total.dice) } " " span.quiet { (total.caption) } }
        (histogram(&total.spread, subject, &total.class, Digits::for_runs(None), 150))
    } }
}

/// The chance of each value or more, on one chart, so that the totals can be compared.
fn curves(totals: &[Total]) -> Markup {
    /// Past this many, a curve's values are too close to tell apart.
    const MOST_DOTS: usize = 80;
    let ends = totals.iter().flat_map(|total| [0.0005, 0.9995].map(|share| total.spread.quantile(share)));
    let (low, high) = extent(ends.flatten());
    let (x, y) = (Scale::numbers(low - 0.5, high + 0.5, 1.0), Scale::chances(1.0));
    let curve = |total: &Total| {
        let values = total.spread.histogram.iter().map(|&(value, _)| value);
        let mut points: Vec<_> = values.zip(bins::at_least(&total.spread)).collect();
        points.retain(|(value, _)| (low..=high).contains(value));
        let points: Vec<_> = points.iter().step_by(points.len().div_ceil(MOST_DOTS).max(1)).collect();
        let line = polygon_points(points.iter().map(|(value, p)| (x.share(*value), y.share(*p))));
        html! {
            (stretched(html! { polyline class={ "curve " (total.class) } points=(line) {} }))
            @for (value, p) in &points {
                circle class={ "fill " (total.class) } cx=(x.x(*value)) cy=(y.y(*p)) r=(if points.len() > 40 { 1.5 } else { 3.0 }) {
                    title { (short(total.dice)) ": at least " (plain(*value)) " in " (exact_chance(*p)[0]) }
                }
            }
        }
    };
    html! {
        ul.key { @for total in totals { li {
            svg width="28" height="10" { line class={ "curve " (total.class) } x1="0" x2="24" y1="5" y2="5" {} }
            (named(&short(total.dice), total.dice))
        } } }
        (plot(240, (&x, "Total"), (&y, "Chance of this or more"), html! { @for total in totals { (curve(total)) } }))
    }
}
