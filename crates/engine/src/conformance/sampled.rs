//! Holds compiled code and the interpreter to each other, run for run, and their runs to the oracle.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::odds::{End, Fought, Odds, Row, row_of_ending};
use super::oracle::Line;
use crate::program::real;
use crate::replay::{Event, Interpreter};
use crate::sample::{Figures, Sampler, Totals};
use crate::{Draft, Purpose};

/// How many runs the interpreter repeats.
const INTERPRETED: u64 = 12;
/// No run is interpreted after this many instructions, which a log that goes through huge bags can take.
const INTERPRETED_WORK: u64 = 50_000_000;
/// How many runs are held to the oracle's odds, unless that would take more than so many of its steps.
const COUNTED: u64 = 2000;
const COUNTED_STEPS: u64 = 10_000_000;
/// How often one count of a sound sampler may be refused.
const FALSE_ALARMS: f64 = 1e-12;

/// Gives the runs. With no `odds`, the engines are held only to each other.
pub fn check(draft: &Draft, odds: Option<&Odds>, seed: u64) -> Vec<Fought> {
    // What the oracle can finish is never cut off, and what it cannot may be endless.
    let max_steps = if odds.is_some() { 10_000_000 } else { 300 };
    let count = match odds {
        Some(odds) if odds.ends.len() > 1 => (COUNTED_STEPS / odds.steps).clamp(INTERPRETED, COUNTED),
        _ => INTERPRETED,
    };
    let program = draft.program(Purpose::Sample);
    // Few runs get other code than many do.
    let sampler = Sampler::new(&program, max_steps).expecting(if seed.is_multiple_of(2) { count } else { u64::MAX });
    assert_eq!(sampler.compile(), cfg!(feature = "native"));
    let mut fighter = sampler.fighter();
    let mut fight = |run| fighter.fight(seed, run).map(|end| end.map(row_of_ending)).map_err(|error| error.diagnostic);
    let runs: Vec<Fought> = (0..count).map(&mut fight).collect();
    check_totals(&sampler, &fighter.finish(), &runs, seed);
    #[cfg(feature = "native")]
    super::back_ends::check(&program, &runs, seed, max_steps);

    for (program, keeps_log) in
        [(&draft.unoptimised(), true), (&draft.program(Purpose::Replay), true), (&program, false)]
    {
        let mut interpreter = Interpreter::new(program);
        for (run, compiled) in (0..INTERPRETED).zip(&runs) {
            if interpreter.work > INTERPRETED_WORK {
                break;
            }
            let mut log = Vec::new();
            let interpreted = interpreter.fight(seed, run, max_steps, &mut |event| log.extend(line_of(event)));
            assert_eq!(*compiled, interpreted.map(|end| end.map(row_of_ending)), "run {run}");
            assert!(*compiled == Ok(None) || keeps_log || program.standstill(seed, run).is_none(), "run {run} ends");
            if let Some(odds) = odds.filter(|_| keeps_log) {
                let story = (possible_end(compiled, odds), log);
                let like = || odds.stories.iter().find(|(end, _)| *end == story.0).map(|(_, log)| log);
                assert!(odds.stories.contains(&story), "run {run} logs {:?}\nand not, say, {:?}", story.1, like());
            }
        }
    }
    if let Some(odds) = odds {
        check_frequencies(&runs, odds);
    }
    runs
}

fn line_of(event: Event) -> Option<Line> {
    match event {
        Event::Log { text, .. } if text.contains("this line failed") => Some(Line::Failed),
        Event::Log { text, unit } => Some(Line::Said { text: text.into(), marked: unit }),
        Event::Marked(cell) => Some(Line::Marked(cell)),
        _ => None,
    }
}

/// The totals must be those of the runs, and the same when they are fought in parts.
fn check_totals(sampler: &Sampler, totals: &Totals, runs: &[Fought], seed: u64) {
    let (figures, rows): (Figures, Vec<&Row>) = (totals.figures, runs.iter().flatten().flatten().collect());
    for (figure, counts) in totals.counts.iter().enumerate() {
        if counts.by_exponent.is_empty() {
            assert_eq!(counts.sum, rows.iter().map(|row| i128::from(row[figure])).sum(), "figure {figure}");
            continue;
        }
        let (values, count) = (rows.iter().map(|row| real::value(row[figure])), rows.len() as f64);
        let (mean, size) = (values.clone().sum::<f64>() / count, values.clone().map(f64::abs).fold(0.0, f64::max));
        let spread: f64 = values.map(|value| (value - mean).powi(2)).sum();
        assert!((counts.mean(count as u64) - mean).abs() <= 1e-10 * size, "figure {figure}");
        assert!((counts.spread(count as u64) - spread).abs() <= 1e-10 * size * size * count, "figure {figure}");
    }
    for (unit, &spared) in totals.spared.iter().enumerate() {
        let is_spared = |row: &Row| row[figures.count() + unit] == 1 && row[figures.health(unit)] == 0;
        assert_eq!(spared, rows.iter().filter(|row| is_spared(row)).count() as u64, "unit {unit}");
    }
    if runs.iter().all(Result::is_ok) {
        let mut merged = Totals::new(figures);
        for half in [runs.len() / 2..runs.len(), 0..runs.len() / 2] {
            let mut fighter = sampler.fighter();
            fighter.fight_all(seed, half.start as u64..half.end as u64).unwrap();
            merged.merge(fighter.finish());
        }
        assert_eq!(merged, *totals);
    }
}

fn possible_end(run: &Fought, odds: &Odds) -> End {
    let end = match run {
        Ok(row) => Ok(row.clone().expect("every path of the oracle's ends")),
        Err(error) => Err(odds.failure_like(error).clone()),
    };
    assert!(odds.ends.contains_key(&end), "{end:?} cannot happen. These can: {:?}", odds.ends);
    end
}

/// Whole ends show how the figures go together. Single figures are commoner, so they show a smaller bias.
fn check_frequencies(runs: &[Fought], odds: &Odds) {
    let (mut ends, mut columns) = (FxHashMap::default(), vec![BTreeMap::new(); odds.columns.len()]);
    for run in runs {
        *ends.entry(possible_end(run, odds)).or_insert(0) += 1;
    }
    for (end, &chance) in &odds.ends {
        let times = ends.get(end).copied().unwrap_or(0);
        assert!(is_plausible(times, runs.len(), chance), "{end:?} came {times} times, at a chance of {chance}");
        for (column, &value) in columns.iter_mut().zip(end.iter().flatten()) {
            *column.entry(value).or_insert(0) += times;
        }
    }
    for (figure, (counts, chances)) in columns.iter().zip(&odds.columns).enumerate() {
        let fits = chances.iter().all(|(value, &chance)| is_plausible(counts[value], runs.len(), chance));
        assert!(fits, "figure {figure} came as {counts:?}, at chances of {chances:?}");
    }
}

/// Chernoff's bound, which holds for rare events too: a share of q or beyond, in n runs at a chance of p, has a
/// probability of at most exp(-n D), where D = q ln(q / p) + (1 - q) ln((1 - q) / (1 - p)).
fn is_plausible(times: usize, runs: usize, chance: f64) -> bool {
    let share = times as f64 / runs as f64;
    let term = |q: f64, p: f64| if q == 0.0 { 0.0 } else { q * (q / p.max(f64::MIN_POSITIVE)).ln() };
    let divergence = term(share, chance) + term(1.0 - share, 1.0 - chance);
    2.0 * (-(runs as f64) * divergence).exp() >= FALSE_ALARMS
}
