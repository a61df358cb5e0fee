//! The page of a sweep: a [`headline`], then [`curves`] for one varied value, or [`maps`] for more.

mod curves;
mod headline;
mod maps;

use maud::{Markup, html};

use super::{Page, summarised, table_view};
use crate::common::text::counted;
use crate::report::numbers::Digits;
use crate::study::base::target::Target;
use crate::study::base::vary::to_text;
use crate::study::sweep::result::Sweep;

const MOST_SIDES: usize = 40;
const MOST_MEASURES: usize = 12;

pub fn page(sweep: &Sweep) -> Page {
    let (digits, all) = (Digits::for_runs(sweep.runs()), sweep.shown_targets());
    let mut targets: Vec<&Target> = all.iter().copied().filter(|target| target.is_side()).take(MOST_SIDES).collect();
    targets.extend(all.iter().filter(|target| target.is_outcome() && !target.is_side()));
    targets.extend(all.iter().filter(|target| target.is_measure()).take(MOST_MEASURES));
    targets.extend(all.iter().filter(|target| !target.is_outcome() && !target.is_measure()));
    let answer = html! {
        (headline::of(sweep, targets[0], digits))
        @if let Some(note) = sweep.unfinished_note() { p #unfinished { (note) } }
        @for note in sweep.condition_notes() { p.given { (note) } }
        @if let Some(note) = sweep.zero_note() { p.quiet { (note) } }
        @if targets.len() < all.len() { (summarised(&format!("the JSON and the CSV have {}.", counted(all.len() - targets.len(), "more figure")))) }
        (table(sweep, &targets, digits))
    };
    let details = html! {
        @if sweep.axes.len() == 1 { (curves::of(sweep, &targets, digits)) } @else { (maps::of(sweep, &targets, digits)) }
    };
    super::page(&sweep.about, "sweep", &sweep.method(), &sweep.warnings, sweep.targets.len(), [answer, details])
}

fn table(sweep: &Sweep, targets: &[&Target], digits: Digits) -> Markup {
    let paths = sweep.axes.iter().map(|(path, _)| path);
    let titles: Vec<&String> = paths.chain(targets.iter().map(|target| &target.name)).collect();
    let rows = sweep.points.iter().map(|point| {
        let shown = |target: &&Target| {
            point.figure(target).map_or("–".into(), |value| digits.figure(value, target.is_chance).join(" "))
        };
        point.set.values().map(to_text).chain(targets.iter().map(shown)).collect()
    });
    table_view(&titles, rows)
}
