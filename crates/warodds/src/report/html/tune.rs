//! The page of a search: its answer among the points that were tried.

use indexmap::IndexSet;
use maud::{Markup, html};
use rustc_hash::FxHashSet;

use super::charts::plot::plot;
use super::charts::scale::Scale;
use super::{Page, odds, short, summarised, table_view};
use crate::odds::figures::Mean;
use crate::report::numbers::significant;
use crate::study::base::vary::{assignments, to_json, to_text};
use crate::study::tune::goal::Goal;
use crate::study::tune::result::Tuning;

pub fn page(tuning: &Tuning) -> Page {
    const MOST_CHARTS: usize = 12;
    /// An axis has no room for more names than this.
    const MOST_NAMES: usize = 30;
    let has_room = |(_, values): &&(String, Vec<String>)| {
        values.iter().filter(|value| !value.ends_with(|c: char| c.is_ascii_digit() || c == '%')).count() <= MOST_NAMES
    };
    let axes: Vec<_> = tuning.axes.iter().filter(has_room).collect();
    let pairs: Vec<_> =
        tuning.goals.iter().enumerate().flat_map(|goal| axes.iter().map(move |&axis| (goal, axis))).collect();
    let titles: Vec<&str> = tuning
        .best
        .set
        .keys()
        .chain(tuning.goals.iter().map(|goal| &goal.name))
        .map(String::as_str)
        .chain(["Runs"])
        .collect();
    let rows = tuning.tried.iter().map(|trial| {
        let values = trial.values.iter().zip(&tuning.goals).map(|(&value, goal)| shown(goal, value));
        trial
            .set
            .values()
            .map(to_text)
            .chain(values)
            .chain([trial.runs.map_or("exact".into(), |runs| runs.to_string())])
            .collect()
    });
    let answer = html! {
        p.verdict { b #headline { (tuning.verdict()) } ":" }
        @if let Some(lineup) = &tuning.best.lineup { p #lineup { b { (lineup) } } }
        // In the workbench, buttons take the place of what a slot holds.
        slot { pre #flags { (tuning.flags()) } }
        @if let Some(spending) = tuning.spending() { p.quiet #spent { (spending) } }
        ul.key { @for goal in &tuning.goals { li {
            (short(&goal.name)) " " b { (tuning.best.figure(goal).join(" ")) }
            span.quiet { " wanted " (goal.aim()) @if !goal.outcome().is_empty() { ", " (goal.outcome()) } (tuning.scope(goal)) }
        } } }
    };
    let details = html! {
        @if tuning.top.len() > 1 { (shortlist(tuning)) }
        section {
            h2 { "The answer among what was tried" }
            @if !pairs.is_empty() { p.quiet { "Each dot is a point that was tried. The ring is the answer, and a dashed line a goal." } }
            div.cards { @for &(goal, axis) in pairs.iter().take(MOST_CHARTS) { figure { (scatter(tuning, goal, axis)) } } }
            @if pairs.len() > MOST_CHARTS { (summarised("these are the first 12 charts.")) }
            (table_view(&titles, rows))
        }
        section { (odds::verdict(&tuning.best.odds)) }
        (odds::measures(&tuning.best.odds))
    };
    super::page(
        &tuning.about,
        "tune",
        &tuning.method(),
        &tuning.warnings,
        odds::colours(&tuning.best.odds),
        [answer, details],
    )
}

fn shortlist(tuning: &Tuning) -> Markup {
    let goals = tuning.shortlist_goals();
    html! { section #top {
        h2 { "The best " (tuning.top.len()) }
        div.scroll.tall tabindex="0" { table {
            thead { tr {
                th scope="col" { "Rank" }
                @for title in tuning.label_titles().chain(goals.iter().map(|goal| &goal.name)) { th scope="col" { (short(title)) } }
                th scope="col" { "Goals" }
            } }
            tbody { @for (place, best) in (1..).zip(&tuning.top) { tr {
                td { (place) }
                @for label in best.labels() { td { @if best.lineup.is_some() { (label) } @else { (short(&label)) } } }
                @for [value, margin] in goals.iter().map(|goal| best.figure(goal)) { td { b { (value) } " " span.quiet { (margin) } } }
                td { @match tuning.remark(best) { "" => "reached", remark => (remark) } }
            } } }
        } }
        @if tuning.best.lineup.is_some() { @for best in &tuning.top[1..] { pre.flags { (best.flags()) } } }
    } }
}

fn shown(goal: &Goal, value: f64) -> String {
    if goal.figure.is_chance { format!("{:.1}%", 100.0 * value) } else { significant(value, 4) }
}

fn scatter(tuning: &Tuning, (number, goal): (usize, &Goal), (path, given): &(String, Vec<String>)) -> Markup {
    const MOST_DOTS: usize = 800;
    let tried: FxHashSet<String> = tuning.tried.iter().map(|trial| to_text(&trial.set[path])).collect();
    let values: IndexSet<String> =
        given.iter().map(|value| to_text(&to_json(value))).filter(|value| tried.contains(value)).collect();
    let (x, places) = Scale::of_values(&values.iter().cloned().collect::<Vec<_>>());
    let at = |value: &serde_json::Value| x.x(values.get_index_of(&to_text(value)).map_or(0.0, |place| places[place]));
    let heights = tuning.tried.iter().map(|trial| trial.values[number]);
    let heights = heights.chain(goal.wanted.limits()).chain(goal.value.map(|value| value.mean));
    let y = Scale::fitting(heights.map(|mean| Mean { mean, low: mean, high: mean }), goal.figure.is_chance);
    let marks = html! {
        @for trial in tuning.tried.iter().step_by(tuning.tried.len().div_ceil(MOST_DOTS)).filter(|trial| trial.values[number].is_finite()) {
            circle.dot.s0 cx=(at(&trial.set[path])) cy=(y.y(trial.values[number])) r="3" { title { (assignments(&trial.set).join(", ")) ": " (shown(goal, trial.values[number])) } }
        }
        @for limit in goal.wanted.limits() { line.goal x1="0" x2="100%" y1=(y.y(limit)) y2=(y.y(limit)) { title { "Goal: " (goal.aim()) } } }
        @if let Some(value) = goal.value { circle.answer cx=(at(&tuning.best.set[path])) cy=(y.y(value.mean)) r="7" { title { "The answer: " (shown(goal, value.mean)) } } }
    };
    plot(180, (&x, path), (&y, &(short(&goal.name) + tuning.scope(goal))), marks)
}
