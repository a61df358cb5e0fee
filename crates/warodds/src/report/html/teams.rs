//! The page of random teams: a bar for each unit's effect, and for the synergy of the clearest pairs.

use maud::{Markup, html};

use super::charts::bars;
use super::charts::scale::Scale;
use super::{Page, named, short, table_view};
use crate::odds::figures::Mean;
use crate::report::numbers::{Digits, extent};
use crate::report::rosters::points;
use crate::study::teams::result::Teams;

pub fn page(teams: &Teams) -> Page {
    let cells = |name: String, figure: Mean, score: Mean| {
        [name].into_iter().chain(points(figure)).chain([Digits::ROUGH.percent(score.mean)]).collect()
    };
    let answer = html! {
        @if let Some(best) = teams.units.first() { p.verdict { b #headline { (short(&best.name)) } " adds most to a team: " b { (points(best.effect)[0]) } " points." } }
        p.quiet { (Teams::KEY[..2].join(" ")) }
        (chart(teams.units.iter().map(|unit| (unit.name.clone(), unit.effect)).collect(), "Effect, in percentage points"))
        (table_view(&["Unit", "Effect", "Margin", "Score"], teams.units.iter().map(|unit| cells(unit.name.clone(), unit.effect, unit.score))))
    };
    let details = html! {
        @for (title, pairs) in teams.clear_pairs() { section {
            h2 { (title) }
            (chart(pairs.iter().map(|pair| (pair.units.join(" and "), pair.synergy)).collect(), "Synergy, in percentage points"))
        } }
        section {
            h2 { "All pairs" }
            p.quiet { (Teams::KEY[2]) }
            (table_view(&["Pair", "Synergy", "Margin", "Score"], teams.pairs.iter().map(|pair| cells(pair.units.join(" and "), pair.synergy, pair.score))))
        }
    };
    super::page(&teams.about, "teams", &teams.method(), &teams.warnings, 2, [answer, details])
}

fn chart(rows: Vec<(String, Mean)>, title: &str) -> Markup {
    let (low, high) = extent(rows.iter().flat_map(|(_, figure)| [figure.low, figure.high]).chain([0.0]));
    let scale = Scale::numbers(100.0 * low, 100.0 * high, 0.0);
    html! {
        @for (name, figure) in rows { div.row {
            @let ([shown, margin], Mean { mean, low, high }) = (points(figure), figure);
            (named(&short(&name), &name))
            span.value { b { (shown) } " " span.quiet { (margin) } }
            (bars::bar(&scale, 0.0, Mean { mean: 100.0 * mean, low: 100.0 * low, high: 100.0 * high }, if mean > 0.0 { "s0" } else { "s1" }, &format!("{name}: {shown} {margin}")))
        } }
        (bars::axis(&scale, title))
    }
}
