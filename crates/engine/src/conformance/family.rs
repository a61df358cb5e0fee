//! Holds each member of a family to its own program, run for run. Other tests hold such a program to the oracle.

use std::collections::BTreeMap;
use std::sync::Arc;

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::Span;
use warodds_lang::rules::unit_field;
use warodds_lang::types::RecordId;

use super::case::Case;
use super::generate::{self, Style};
use super::{TINY, changes};
use crate::lower::{Change, lower_family_in_sizes};
use crate::program::draft::Sizes;
use crate::program::{Figures, Program};
use crate::replay::Interpreter;
use crate::sample::Sampler;
use crate::{Adjustable, Ending, Purpose, Setup, lower};

const RUNS: u64 = 40;
const MAX_STEPS: u64 = 1_000_000;

/// A family has more keys of tallies than any member, so those go by name, and only if they are not 0.
#[derive(Debug, PartialEq)]
struct End {
    figures: Vec<String>,
    by_key: BTreeMap<(String, Arc<str>, usize), i64>,
}

/// The words of an error name the units of the first member, so only its place counts.
type Run = Result<Option<End>, Span>;

/// Gives how many fights shared a program.
pub fn check(seed: u64) -> usize {
    let new = || if seed % 10 == 8 { generate::case_on_a_map(seed) } else { generate::case(seed, Style::Short) };
    let first = new();
    let changes = if first.rules.map.is_some() { more_health(&first) } else { generate::changes(&first) };
    // Each change is made alone, and together with the next two.
    let picks = (0..changes.len()).flat_map(|change| [change..change + 1, change..changes.len().min(change + 3)]);
    let cases = Vec::from_iter(picks.map(|picked| {
        let mut case = new();
        changes[picked].iter().for_each(|change| drop(changes::apply(&mut case, change)));
        case
    }));
    let setups = [&first].into_iter().chain(&cases).map(Case::setup);
    let setups = setups.map(|setup| Setup { rules: &first.rules, best: &[], ..setup });
    let (setups, expected): (Vec<Setup>, Vec<Vec<Run>>) = setups
        .filter_map(|setup| {
            let program = lower(&setup).ok()?.program(Purpose::Sample);
            Some((setup, interpreted(&program, seed)))
        })
        .unzip();
    let sizes = if seed.is_multiple_of(4) { TINY } else { Sizes::default() };
    // One change that rules a family out would otherwise leave all the rest untried.
    let mut shared = 0;
    for (setups, expected) in setups.chunks(7).zip(expected.chunks(7)).chain([(&setups[..], &expected[..])]) {
        let Some(draft) = lower_family_in_sizes(setups, sizes) else { continue };
        let program = draft.program(Purpose::Sample);
        for (member, expected) in expected.iter().enumerate() {
            let program = program.bind(member);
            for runs in [interpreted(&program, seed), compiled(&program, seed)] {
                for (run, (found, expected)) in runs.iter().zip(expected).enumerate() {
                    assert_eq!(found, expected, "run {run} of member {member} of {}", setups.len());
                }
            }
        }
        shared += setups.len();
    }
    shared / 2
}

/// Gives how many fights with other numbers could use the code of the case.
pub fn check_adjusted(seed: u64) -> usize {
    let first = generate::case(seed, Style::Short);
    let Some(adjustable) = Adjustable::new(&first.setup()) else { return 0 };
    let mut adjusted = 0;
    for change in [Vec::new()].into_iter().chain(more_health(&first)).chain(generate::changes(&first)) {
        let mut case = generate::case(seed, Style::Short);
        drop(changes::apply(&mut case, &change));
        let setup = Setup { rules: &first.rules, ..case.setup() };
        let Some(program) = adjustable.adjusted_to(&setup) else { continue };
        let expected = interpreted(&lower(&setup).unwrap().program(Purpose::Sample), seed);
        assert_eq!(interpreted(&program, seed), expected, "after {change:?}");
        assert_eq!(compiled(&program, seed), expected, "after {change:?}");
        adjusted += usize::from(!change.is_empty());
    }
    adjusted
}

/// Random stats would name cells and tiles that a map lacks.
fn more_health(case: &Case) -> Vec<Change> {
    let units = case.holders().into_iter().filter(|(_, id, _)| *id == RecordId::UNIT);
    let change = |(holder, _, stats): (_, _, Datum)| {
        let mut parts = stats.parts().to_vec();
        parts[unit_field::START_HEALTH] = Datum::Int(9);
        vec![(holder, parts.into_iter().collect())]
    };
    units.map(change).collect()
}

fn interpreted(program: &Program, seed: u64) -> Vec<Run> {
    let mut interpreter = Interpreter::new(program);
    let mut fight = |run| interpreter.fight(seed, run, MAX_STEPS, &mut |_| ()).map(|end| end.map(end_of));
    (0..RUNS).map(|run| fight(run).map_err(|error| error.span)).collect()
}

fn compiled(program: &Program, seed: u64) -> Vec<Run> {
    let sampler = Sampler::new(program, MAX_STEPS).expecting(RUNS);
    assert_eq!(sampler.compile(), cfg!(feature = "native"));
    let mut fighter = sampler.fighter();
    (0..RUNS).map(|run| fighter.fight(seed, run).map(|end| end.map(end_of)).map_err(|it| it.diagnostic.span)).collect()
}

fn end_of(ending: Ending) -> End {
    let (frame, figures, row) =
        (&ending.program.frame, Figures::of(ending.program), super::odds::row_of_ending(ending));
    let plain = frame.keyed_tallies.first().map_or(figures.count(), |tally| figures.tally(tally.first, 0));
    // A fraction may be counted in other parts.
    let shown = |figure: usize| {
        let scale = frame.scale_of(figure);
        format!("{:.8e}", scale.amount(row[figure]) / scale.one())
    };
    let mut by_key = BTreeMap::new();
    for tally in &frame.keyed_tallies {
        for (number, key) in (tally.first..).zip(&tally.keys) {
            let totals = (0..figures.units)
                .map(|unit| ((tally.name.clone(), key.clone(), unit), row[figures.tally(number, unit)]));
            by_key.extend(totals.filter(|&(_, total)| total != 0));
        }
    }
    End { figures: (0..plain).map(shown).chain(row[figures.count()..].iter().map(i64::to_string)).collect(), by_key }
}
