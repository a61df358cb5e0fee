//! Holds best play with hidden choices and secrets to a linear program, which is made from the oracle's paths alone.

use indexmap::IndexMap;
use microlp::{ComparisonOp, OptimizationDirection, Problem};

use super::best::check_player;
use super::case::Case;
use super::odds::Odds;
use super::oracle::{Asked, Measured, Path};
use crate::play::Player;
use crate::program::Figures;
use crate::solve::{Budget, Reductions, solve_best};
use crate::{Draft, Purpose, Secrecy};

/// One side's series of choices. Number 0 is the empty one.
#[derive(Default)]
struct Sequences<'a> {
    numbers: IndexMap<(&'a str, &'a str), usize>,
    /// By situation, the sequence before it.
    before: IndexMap<&'a str, usize>,
}

impl<'a> Sequences<'a> {
    fn of(&mut self, asked: impl Iterator<Item = &'a Asked>) -> usize {
        asked.fold(0, |last, Asked { situation, option, .. }| {
            assert_eq!(*self.before.entry(situation).or_insert(last), last, "a side forgets nothing");
            let next = self.numbers.len() + 1;
            *self.numbers.entry((situation, option)).or_insert(next)
        })
    }
}

/// What the hero can make sure of: its mean score, or its payoff if it plays for a measure (von Stengel, 1996).
pub fn value(case: &Case, paths: &[Path]) -> f64 {
    let (hero, [mut own, mut other]) = (case.best[0], [(); 2].map(|()| Sequences::default()));
    let mut stakes = IndexMap::<[usize; 2], f64>::new();
    for path in paths {
        let end = path.end.as_ref().unwrap();
        let payoff = match (case.aim, end.measures[0]) {
            (Some(aim), Measured::Exact(value)) => *value.numer() as f64 * if aim.is_lowest { -1.0 } else { 1.0 },
            _ => end.winner.map_or(0.5, |winner| f64::from(winner == hero)),
        };
        let of = |is_hero: bool| path.asked.iter().filter(move |asked| (asked.side == hero) == is_hero);
        *stakes.entry([own.of(of(true)), other.of(of(false))]).or_default() += path.chance * payoff;
    }
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let plays = Vec::from_iter((0..=own.numbers.len()).map(|it| problem.add_var(0.0, (f64::from(it == 0), 1.0))));
    for (situation, &before) in &own.before {
        let options = own.numbers.iter().filter(|((it, _), _)| it == situation).map(|(_, &it)| (plays[it], 1.0));
        problem.add_constraint(Vec::from_iter(options.chain([(plays[before], -1.0)])), ComparisonOp::Eq, 0.0);
    }
    // The hero's worth at the start, and at each situation of its rival, is at most what any option there leaves it.
    let mut worth = |weight| problem.add_var(weight, (-100.0, 100.0));
    let (whole, worths) = (worth(1.0), IndexMap::<_, _>::from_iter(other.before.keys().map(|&it| (it, worth(0.0)))));
    for (bound, sequence) in other.numbers.iter().map(|((it, _), &number)| (worths[it], number)).chain([(whole, 0)]) {
        let later = other.before.iter().filter(|&(_, &before)| before == sequence).map(|(it, _)| (worths[it], 1.0));
        let ends = stakes.iter().filter(|([_, it], _)| *it == sequence).map(|(&[it, _], &stake)| (plays[it], stake));
        problem.add_constraint(Vec::from_iter(later.chain(ends).chain([(bound, -1.0)])), ComparisonOp::Ge, 0.0);
    }
    problem.solve().unwrap().into_solution().unwrap().objective()
}

pub fn check(case: &Case, draft: &Draft, paths: &[Path], expected: f64) {
    let budget = || Budget::new(1 << 30, u64::MAX, &|_| true);
    let (solution, strategy) =
        solve_best(&draft.program(Purpose::Solve), &case.best, Reductions::default(), &mut budget()).unwrap();
    let achieved = match case.aim {
        Some(aim) => solution.weights[Figures::FIRST_MEASURE].sum * if aim.is_lowest { -1.0 } else { 1.0 },
        None => {
            let worth = |outcome: i64| if outcome == 2 { 0.5 } else { f64::from(outcome == case.best[0] as i64) };
            solution.weights[Figures::OUTCOME].histogram.iter().map(|&(outcome, chance)| worth(outcome) * chance).sum()
        }
    };
    assert!(solution.doubt[0] <= 1e-3);
    for found in [strategy.score(), achieved] {
        assert!((found - expected).abs() <= strategy.could_gain() + 1e-7, "{found} is not {expected}");
    }
    let searching =
        (draft.frame.secrecy != Secrecy::Secrets).then(|| Player::searching(draft, 4, None, &|| true).unwrap());
    for player in searching.into_iter().chain([Player::solved(draft, &case.best, &mut budget()).unwrap()]) {
        check_player(draft, &player, &Odds::new(paths, &draft.frame), case.seed);
    }
}
