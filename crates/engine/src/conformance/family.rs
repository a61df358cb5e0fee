//! Holds each member of a family to its own program, run for run. Other tests hold such a program to the oracle.

use std::collections::BTreeMap;
use std::sync::Arc;

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::Span;
use warodds_lang::rules::unit_field;
use warodds_lang::types::{RecordId, Type};
use warodds_lang::{Cast, Named};

use super::case::Case;
use super::generate::{self, Style};
use super::{TINY, changes};
use crate::lower::{Change, lower_family_in_sizes};
use crate::program::draft::Sizes;
use crate::program::{Figures, Program};
use crate::random::Stream;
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
    let first = new_case(seed);
    let changes = changes_to(&first);
    // Each change is made alone, and together with the next two.
    let picks = (0..changes.len()).flat_map(|change| [change..change + 1, change..changes.len().min(change + 3)]);
    let cases = Vec::from_iter(picks.map(|picked| {
        let mut case = new_case(seed);
        changes[picked].iter().for_each(|change| drop(changes::apply(&mut case, change)));
        case
    }));
    share(&first, &cases, seed)
}

/// The same, for fights that have more or fewer units, and some of them other stats too.
pub fn check_counts(seed: u64) -> usize {
    let (mut first, mut stream) = (new_case(seed), Stream::new(seed, 0));
    let changes = changes_to(&first);
    let mut recount = |units: &mut Vec<Datum>| match (units.last().cloned(), stream.word() % 8) {
        (Some(last), more @ 1..=3) => units.extend(std::iter::repeat_n(last, more as usize)),
        (Some(last), 4) if seed.is_multiple_of(16) => units.extend(std::iter::repeat_n(last, 64)),
        (_, 5) if units.len() > 1 => drop(units.pop()),
        _ => {}
    };
    let mut cases = Vec::from_iter((0..6).map(|number| {
        let mut case = new_case(seed);
        changes.get(number).filter(|_| number % 3 == 2).inspect(|change| drop(changes::apply(&mut case, change)));
        case.sides.iter_mut().chain(case.reserves.iter_mut().flatten().flatten()).for_each(&mut recount);
        case
    }));
    // A move names a unit by its number, and only those up to the first count keep theirs.
    for case in [&mut first].into_iter().chain(&mut cases) {
        let moves = case.rules.decisions.iter().zip(&mut case.moves).filter(|(decision, _)| decision.ty == Type::UNIT);
        moves.flat_map(|(_, moves)| moves).for_each(|unit| *unit = (*unit).min(0));
        // So does a measure. Unit 0 never moves, and unit 1 does if it is on the first side in only some of the fights.
        let named = Named { side: None, units: vec![usize::from(seed.is_multiple_of(7))] };
        case.add_measure("hero.health", &Cast::from_iter([("hero".into(), named)]));
    }
    share(&first, &cases, seed)
}

fn new_case(seed: u64) -> Case {
    if seed % 10 == 8 { generate::case_on_a_map(seed) } else { generate::case(seed, Style::Short) }
}

fn changes_to(case: &Case) -> Vec<Change> {
    if case.rules.map.is_some() { more_health(case) } else { generate::changes(case) }
}

fn share(first: &Case, cases: &[Case], seed: u64) -> usize {
    let setups = [first].into_iter().chain(cases).map(Case::setup);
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
    let whole = (setups.len() > 7).then_some((&setups[..], &expected[..]));
    for (setups, expected) in setups.chunks(7).zip(expected.chunks(7)).chain(whole) {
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
    shared / (1 + whole.iter().count())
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
    let (rows, plain) =
        (ending.program.rows(), frame.keyed_tallies.first().map_or(figures.tallies, |tally| tally.first));
    let of_units = |first: usize| rows.iter().map(move |row| first + row);
    let blocks = [figures.health(0)].into_iter().chain((0..plain).map(|tally| figures.tally(tally, 0)));
    let plain = (0..figures.health(0)).chain(blocks.flat_map(of_units));
    // A fraction may be counted in other parts.
    let shown = |figure: usize| {
        let scale = frame.scale_of(figure);
        format!("{:.8e}", scale.amount(row[figure]) / scale.one())
    };
    let mut by_key = BTreeMap::new();
    for tally in &frame.keyed_tallies {
        for (number, key) in (tally.first..).zip(&tally.keys) {
            let totals = of_units(figures.tally(number, 0)).enumerate();
            let totals = totals.map(|(unit, figure)| ((tally.name.clone(), key.clone(), unit), row[figure]));
            by_key.extend(totals.filter(|&(_, total)| total != 0));
        }
    }
    End { figures: plain.map(shown).chain(of_units(figures.count()).map(|it| row[it].to_string())).collect(), by_key }
}
