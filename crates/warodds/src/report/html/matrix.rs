//! The page of a matrix: a heat map, and the ranking.

use maud::{Markup, html};

use super::charts::bars;
use super::charts::heat_map::{Palette, Tile, heat_map, ramp};
use super::charts::scale::Scale;
use super::{LONGEST_NAME, Page, summarised, table_view};
use crate::odds::figures::Mean;
use crate::report::names::ShortNames;
use crate::report::numbers::{Digits, NEGLIGIBLE};
use crate::report::unfinished::Stalls;
use crate::study::matrix::result::Matrix;

const MOST_MAPPED: usize = 80;

pub fn page(matrix: &Matrix) -> Page {
    let (best, names, stalls) = (&matrix.ranking[0], matrix.short_names(LONGEST_NAME), Stalls::of(matrix));
    let answer = html! {
        p.verdict { b #headline { (names.of(&best.name)) } " ranks first, with a score of " b { (best.shown_score()) } "." }
        @if let Some(note) = matrix.unfinished_note() { p #unfinished { (note) } }
        p.quiet { (names.within(&matrix.notes().join(" "))) " A score counts a win as 100% and a draw as 50%, over both sides of the table." }
        (map(matrix, &stalls))
        (matches(matrix, &names, &stalls))
    };
    let details = html! {
        (ranking(matrix, &names, &stalls))
        (worth(matrix, &names))
    };
    super::page(&matrix.about, "matrix", &matrix.method(), &matrix.warnings, 2, [answer, details])
}

fn map(matrix: &Matrix, stalls: &Stalls) -> Markup {
    let (ranking, lists) = (&matrix.ranking, matrix.rows_and_columns());
    let strides = lists.clone().map(|list| list.len().div_ceil(MOST_MAPPED));
    let [ranks, others]: [Vec<usize>; 2] = [0, 1].map(|list| lists[list].clone().step_by(strides[list]).collect());
    let stride = strides[0].max(strides[1]);
    // The longest label sets the height of every row.
    let names = matrix.short_names(if ranks.len() <= 20 { 30 } else { 24 });
    let name = |rank: usize| names.of(&ranking[rank].name);
    let is_named = matrix.has_two_lists() && others.len() <= 30;
    let columns: Vec<String> =
        others.iter().map(|&rank| if is_named { name(rank) } else { (rank + 1).to_string() }).collect();
    let rows: Vec<Markup> =
        ranks.iter().map(|&rank| html! { span title=(ranking[rank].name) { (name(rank)) } b { (rank + 1) } }).collect();
    let mut tiles = Vec::new();
    for (row, &unit) in ranks.iter().enumerate() {
        for (column, &other) in others.iter().enumerate() {
            let Some(score) = ranking[unit].against[other] else { continue };
            let mut hover = format!("{} against {}: {:.1}%", name(unit), name(other), 100.0 * score);
            let stall = stalls.between(unit, other);
            hover.extend(stall.map(|share| format!(", with {} unfinished", Digits::ROUGH.percent(share))));
            let label = format!("{:.0}", 100.0 * score);
            tiles.push(Tile { column, row, shade: score, label, hover, is_marked: stall.is_some() });
        }
    }
    let across = Scale::categories(&columns, false);
    html! {
        (heat_map((&across, if is_named { "Against" } else { "Against the unit of this rank" }), (&rows, "Score of"), &tiles, Palette::Chances))
        (ramp(Palette::Chances, ["loses", "wins"]))
        @if stalls.any() { p.legend { "A dot marks a pair with fights that do not finish." } }
        @if stride > 1 { (summarised(&format!("the map has one rank in every {stride}."))) }
    }
}

fn matches(matrix: &Matrix, names: &ShortNames, stalls: &Stalls) -> Markup {
    let any_draw = matrix.matches.iter().any(|played| played.draw.p > NEGLIGIBLE);
    let mut titles = vec!["First side", "Second side", "First wins", "Second wins"];
    titles.extend(any_draw.then_some("Draw"));
    titles.extend(stalls.any().then_some("Unfinished"));
    let rows = matrix.matches.iter().map(|played| {
        let mut chances = vec![played.first_wins, played.second_wins];
        chances.extend(any_draw.then_some(played.draw));
        chances.extend(stalls.any().then_some(played.unfinished));
        let shown = chances.into_iter().map(|chance| Digits::for_runs(played.runs).percent(chance.p));
        [names.of(&played.first), names.of(&played.second)].into_iter().chain(shown).collect()
    });
    table_view(&titles, rows)
}

fn ranking(matrix: &Matrix, names: &ShortNames, stalls: &Stalls) -> Markup {
    let scale = Scale::chances(1.0);
    html! { section #ranking {
        h2 { "Ranking" }
        @for (rank, unit) in matrix.ranking.iter().enumerate() {
            @let (score, class) = (unit.shown_score(), if unit.score < 0.5 { "s1" } else { "s0" });
            @if rank > 0 && unit.list != matrix.ranking[rank - 1].list { h3 { "Against" } }
            div.row.long {
                span.name title=(unit.name) {
                    span.quiet { (rank + 1) } " " (names.of(&unit.name)) @if unit.count > 1 { " ×" (unit.count) }
                    @if let Some(share) = stalls.overall(rank) { " " span.quiet { "(" (Digits::ROUGH.percent(share)) " unfinished)" } }
                }
                span.value { b { (score) } }
                (bars::bar(&scale, 0.0, Mean { mean: unit.score, low: unit.score, high: unit.score }, class, &score))
            }
        }
        div.long { (bars::axis(&scale, "Score: blue from 50%, orange below")) }
    } }
}

fn worth(matrix: &Matrix, names: &ShortNames) -> Markup {
    html! { section #worth {
        h2 { "What each is worth" }
        p.quiet { (matrix.key().join(" ")) }
        div.scroll tabindex="0" { table {
            thead { tr { @for title in [&*matrix.about.heading("unit")].iter().chain(matrix.worth_titles()).chain(&["dominated by"]) { th scope="col" { (title) } } } }
            tbody { @for unit in &matrix.ranking { tr {
                td { (names.of(&unit.name)) }
                @for cell in unit.worth(matrix) { td { (cell) } }
                td { @if let Some(better) = &unit.dominated_by { (names.of(better)) } }
            } } }
        } }
    } }
}
