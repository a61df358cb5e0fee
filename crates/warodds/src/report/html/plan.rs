//! The page of a plan: the gain, a bar for each option, and where the default goes wrong.

use maud::{Markup, html};

use super::charts::bars;
use super::charts::scale::Scale;
use super::{Page, named, short, summarised, table_view};
use crate::odds::figures::Mean;
use crate::report::numbers::Digits;
use crate::report::plan::OPTION_TITLES;
use crate::study::plan::result::{Decision, GamePlan};

const MOST_BARS: usize = 40;

pub fn page(plan: &GamePlan) -> Page {
    let scale = Scale::chances(1.0);
    // Two sides that play for one measure have the same figures.
    let told = if plan.play.aim.is_some() { 1 } else { plan.sides.len() };
    let answer = html! {
        p.verdict #headline { @for side in plan.sides.iter().take(told) { b { (side.verdict(plan)) } ". " } }
        @for side in plan.sides.iter().filter(|_| plan.play.aim.is_none()) {
            @for (play, score, class) in [("by default", side.default, "none"), ("best play", side.best, "s0")] {
                (row(&format!("{}, {play}", side.side), &plan.points(score), bars::bar(&scale, 0.0, score, class, &plan.points(score))))
            }
        }
        @if plan.play.aim.is_none() { div.wide { (bars::axis(&scale, "Score")) } }
        ul { @for finding in plan.findings() { li { (finding) } } }
        @for note in plan.notes() { p.quiet { (note) } }
    };
    let details = html! {
        @for (title, rows) in plan.mixing() { section.mixes {
            h2 { (short(&title)) }
            ul { @for [known, advice] in rows { li { (known) ": " b { (advice) } } } }
        } }
        @for decision in &plan.decisions { (options(plan, decision, &scale)) }
        @if !plan.mistakes.is_empty() { section #mistakes {
            h2 { "Where the default loses most" }
            @for mistake in &plan.mistakes {
                p { b { (mistake.title(plan)) } ". " (mistake.summary(plan)) "." }
                details {
                    summary { (mistake.example()) }
                    ul { @for line in mistake.situation() { li { (line) } } }
                }
            }
        } }
    };
    super::page(&plan.about, "plan", &plan.method(), &plan.warnings, 1, [answer, details])
}

fn row(name: &str, value: &str, bar: Markup) -> Markup {
    html! { div.row.wide { (named(&short(name), name)) span.value { (value) } (bar) } }
}

fn options(plan: &GamePlan, decision: &Decision, scale: &Scale) -> Markup {
    html! { section {
        h2 { (short(&decision.title(plan))) }
        p.quiet { (decision.summary()) "." }
        @for option in decision.options.iter().take(MOST_BARS) {
            @let (best, share) = (Digits::ROUGH.percent(option.best), Mean { mean: option.best, low: option.best, high: option.best });
            @let name = option.ban_costs.map_or(option.name.clone(), |cost| format!("{} (a ban costs {})", option.name, plan.points(cost)));
            (row(&name, &best, bars::bar(scale, 0.0, share, "s0", &format!("{} is best in {best} of its offers", option.name))))
        }
        div.wide { (bars::axis(scale, "How often it is best, when on offer")) }
        @if decision.options.len() > MOST_BARS { (summarised("the options that are least taken are only in the table.")) }
        (table_view(&OPTION_TITLES, decision.options.iter().map(|option| option.cells(plan))))
    } }
}
