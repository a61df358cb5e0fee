//! The page of advice: a bar for the effect of each change.

use maud::html;

use super::charts::bars;
use super::charts::scale::Scale;
use super::{Page, summarised, table_view};
use crate::common::text::counted;
use crate::odds::figures::Mean;
use crate::report::names::ShortNames;
use crate::report::numbers::extent;
use crate::study::advise::result::{Advice, Change};

pub fn page(advice: &Advice) -> Page {
    const MOST_AT_EACH_END: usize = 30;
    let ((mut changes, idle), unit) = (advice.effective(), if advice.target.is_chance { 100.0 } else { 1.0 });
    let skipped = changes.len().saturating_sub(2 * MOST_AT_EACH_END);
    changes.drain(changes.len().min(MOST_AT_EACH_END)..changes.len().min(MOST_AT_EACH_END + skipped));
    let (low, high) = extent(changes.iter().flat_map(|change| [change.delta.low, change.delta.high, 0.0]));
    let scale = Scale::numbers(low * unit, high * unit, 0.0);
    let paths = ShortNames::new(advice.changes.iter().flat_map(|change| change.set.keys()).map(String::as_str), 64);
    let meanings =
        [("s0", "raises it"), ("s1", "lowers it"), ("none", "may be only luck: its 95% interval includes 0")];
    let key = meanings.into_iter().filter(|(shown, _)| changes.iter().any(|change| class(change) == *shown));
    let rows = advice.changes.iter().map(|change| change.describe().into_iter().chain(advice.effect(change)).collect());
    let answer = html! {
        p.verdict {
            b #headline { (advice.verdict()) } "."
            @if let Some(best) = changes.first().filter(|best| best.delta.p > 0.0) { " The largest gain is from " b { (paths.within(&best.describe().join(" "))) } "." }
        }
        @if let Some(note) = advice.condition_note() { p.given { (note) } }
        @if let Some(note) = advice.unfinished_note() { p #unfinished { (note) } }
        ul.key { @for (class, meaning) in key { li { span class={ "swatch " (class) } {} (meaning) } } }
        @for change in &changes {
            @let ([path, step], [effect, margin], delta) = (change.describe(), advice.effect(change), change.delta);
            div.row.wide {
                span.name { (paths.of(&path)) " " span.quiet { (step) } }
                span.value { b { (effect) } " " span.quiet { (margin) } }
                (bars::bar(&scale, 0.0, Mean { mean: delta.p * unit, low: delta.low * unit, high: delta.high * unit }, class(change), &format!("{path} {step}: {effect} {margin}")))
            }
        }
        div.wide { (bars::axis(&scale, if advice.target.is_chance { "Effect, in percentage points" } else { "Effect on the mean" })) }
        @if skipped > 0 { (summarised(&format!("the {} with the smallest effects are only in the table.", counted(skipped, "change")))) }
        @if advice.is_of_knobs { p.quiet { "These are the knobs that the rules mark." } }
        @if idle > 0 { p.quiet { "No effect at all: " (counted(idle, "other change")) "." } }
        (table_view(&["Path", "Change", "Effect", "Margin"], rows))
    };
    super::page(&advice.about, "advise", &advice.method(), &advice.warnings, 2, [answer, html! {}])
}

fn class(change: &Change) -> &'static str {
    if change.is_unclear() {
        "none"
    } else if change.delta.p > 0.0 {
        "s0"
    } else {
        "s1"
    }
}
