//! One fight, for a terminal: the log round by round, the result, and each unit's health over time.

use super::*;
use crate::common::text::{counted, grouped};
use crate::replay::story::{LineKind, Replay};
use crate::report::numbers::of_one_fight;

const CHART_WIDTH: u64 = 40;

pub fn render(replay: &Replay) -> String {
    let mut text = heading(&replay.about, &replay.method());
    for lines in replay.log.chunk_by(|a, b| a.round == b.round) {
        let title = if lines[0].round == 0 {
            "Before the fight".to_owned()
        } else {
            format!("Round {}", grouped(lines[0].round))
        };
        text += &format!("\n{}\n", styled(&title, BOLD));
        for line in lines {
            let style = match line.kind {
                LineKind::Log => PLAIN,
                LineKind::Trace => DIM,
                LineKind::Mark => AnsiColor::Cyan.on_default(),
                LineKind::Choice => AnsiColor::Magenta.on_default(),
                LineKind::Fall => AnsiColor::Red.on_default(),
                LineKind::Rise => AnsiColor::Green.on_default(),
            };
            text += &format!("  {}\n", styled(&line.text, style));
        }
    }
    if replay.omitted_lines > 0 {
        text += &format!("\n{}\n", styled(&format!("… and {} more", counted(replay.omitted_lines, "line")), DIM));
    }
    text += &format!("\n{}\n", styled(&replay.verdict(), BOLD));
    let measures =
        replay.measures.iter().map(|(name, value)| vec![label(name, PLAIN), right(of_one_fight(value), PLAIN)]);
    text + &table(&measures.collect::<Vec<_>>()) + "\n" + &table(&chart(replay))
}

fn chart(replay: &Replay) -> Vec<Vec<Cell>> {
    let (steps, names) = (replay.rounds.min(CHART_WIDTH - 1), replay.short_names(LONGEST_NAME));
    let mut rows = vec![vec![
        left("Health", BOLD),
        right("start", DIM),
        left(format!("to round {}", grouped(replay.rounds)), DIM),
        right("end", DIM),
    ]];
    rows.extend(replay.units.iter().zip(replay.side_numbers()).map(|(unit, side)| {
        let (style, peak) = (side_style(side), unit.peak_health() as f64);
        let line =
            sparkline((0..=steps).map(|step| unit.health_after(step * replay.rounds / steps.max(1)) as f64 / peak));
        let fate = if !unit.survives {
            "dead"
        } else if unit.health == 0 {
            "down"
        } else {
            ""
        };
        vec![
            label(&names.unit(&unit.id, &unit.name), PLAIN),
            right(if unit.summoned { "summon".into() } else { grouped(unit.history[0].1) }, PLAIN),
            left(line, style),
            right(grouped(unit.health), PLAIN),
            left(fate, DIM),
        ]
    }));
    rows
}
