//! One fight, for a terminal: the log and any board round by round, the result, and each unit's health over time.

use warodds_lang::order::Order;

use super::board::Board;
use super::*;
use crate::common::text::{counted, grouped};
use crate::replay::story::{LineKind, Replay};
use crate::report::numbers::of_one_fight;

const CHART_WIDTH: u64 = 40;
const MOST_BOARDS: usize = 200;

pub fn render(replay: &Replay) -> String {
    let mut text = heading(&replay.about, &replay.method());
    let (board, mut last_board) = (Board::of(replay), String::new());
    // A round with no lines is shown too if anything moves in it.
    let moves = replay.units.iter().flat_map(|unit| &unit.moves).map(|it| it.round);
    let changes = replay.map.iter().flat_map(|map| &map.changes).map(|change| change.round);
    let mut rounds = Vec::from_iter(replay.log.iter().map(|line| line.round).chain(moves).chain(changes));
    rounds.order_by_key(|&round| round);
    rounds.dedup();
    let mut rest = &replay.log[..];
    for (number, round) in rounds.into_iter().enumerate() {
        let lines = rest.split_off(..rest.partition_point(|line| line.round <= round)).unwrap_or_default();
        let board = board.as_ref().filter(|_| number <= MOST_BOARDS);
        if lines.is_empty() && board.is_none() {
            continue;
        }
        let title = if round == 0 { "Before the fight".to_owned() } else { format!("Round {}", grouped(round)) };
        text += &format!("\n{}\n", styled(&title, BOLD));
        text.extend(lines.iter().map(|line| format!("  {}\n", styled(&line.text, style_of(line.kind)))));
        if let Some(board) = board {
            let (now, gap) = (board.at((round, usize::MAX)), if lines.is_empty() { "" } else { "\n" });
            text += &if now == last_board { String::new() } else { format!("{gap}{now}") };
            text += &if number == 0 { format!("\n{}", board.key()) } else { String::new() };
            last_board = now;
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

fn style_of(kind: LineKind) -> Style {
    match kind {
        LineKind::Log => PLAIN,
        LineKind::Trace => DIM,
        LineKind::Mark => AnsiColor::Cyan.on_default(),
        LineKind::Choice => AnsiColor::Magenta.on_default(),
        LineKind::Fall => AnsiColor::Red.on_default(),
        LineKind::Rise => AnsiColor::Green.on_default(),
    }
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
