//! The effect of each change, for a terminal.

use super::*;
use crate::common::command;
use crate::common::text::counted;
use crate::study::advise::result::Advice;

pub fn render(advice: &Advice) -> String {
    const WIDTH: usize = 16;
    let (changes, idle) = advice.effective();
    let largest = changes.iter().map(|change| change.delta.p.abs()).fold(f64::MIN_POSITIVE, f64::max);
    let mut rows = vec![vec![
        left("Change", BOLD),
        Cell::default(),
        right(if advice.target.is_chance { "points" } else { "effect" }, DIM),
    ]];
    rows.extend(changes.iter().map(|change| {
        let ([path, step], [effect, margin], share) =
            (change.describe(), advice.effect(change), change.delta.p / largest);
        let [loss, gain] = [side_style(1), side_style(0)].map(|style| if change.is_unclear() { DIM } else { style });
        let losses = "█".repeat((-share * WIDTH as f64).round() as usize);
        vec![
            label(&path, PLAIN),
            left(step, PLAIN),
            right(effect, BOLD),
            left(margin, DIM),
            right(losses, loss),
            left(bar(share, WIDTH), gain),
        ]
    }));
    let unclear = changes.iter().any(|change| change.is_unclear());
    let notes = [
        advice.is_of_knobs.then(|| command::ONLY_KNOBS.into()),
        advice.condition_note(),
        advice.unfinished_note(),
        unclear.then(|| "A dim bar may be only luck: its 95% interval includes 0.".into()),
        (idle > 0).then(|| format!("No effect at all: {}.", counted(idle, "other change"))),
    ];
    let rest = footnotes(notes.into_iter().flatten());
    format!(
        "{}\n{}\n\n{}{rest}",
        heading(&advice.about, &advice.method()),
        styled(&advice.verdict(), BOLD),
        table(&rows)
    )
}
