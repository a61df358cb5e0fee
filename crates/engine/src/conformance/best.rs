//! Holds best play to the oracle, whose paths then fork at each choice too.

use super::odds::{Odds, row_of_ending};
use super::oracle::Path;
use super::solved::{every_setting, is_huge};
use crate::fuel::{self, Tank};
use crate::play::Player;
use crate::play::arena::{Arena, Runner, Stop};
use crate::position::Position;
use crate::program::Figures;
use crate::random::Stream;
use crate::replay::{Event, Interpreter};
use crate::solve::{Abort, Budget, solve_best};
use crate::{Draft, Purpose};

const MOST_STEPS: u64 = 100_000;
const RUNS: u64 = 6;

/// The hero's score over paths that share their first `depth` forks, by expectiminimax. With no `best` side, all keep to
/// their defaults.
pub fn score(paths: &[Path], depth: usize, hero: usize, best: &[usize]) -> f64 {
    let Some(&(_, _, chooser)) = paths[0].turns.get(depth) else {
        return paths[0].end.as_ref().map_or(0.0, |end| end.winner.map_or(0.5, |winner| f64::from(winner == hero)));
    };
    let ways = paths.chunk_by(|a, b| a.turns[depth].0 == b.turns[depth].0);
    let mut scores = ways.map(|paths| paths[0].turns[depth].1 * score(paths, depth + 1, hero, best));
    match chooser {
        None => scores.sum(),
        Some(side) if !best.contains(&side) => scores.next().unwrap(),
        Some(side) => scores.reduce(if side == hero { f64::max } else { f64::min }).unwrap(),
    }
}

pub fn check(draft: &Draft, best: &[usize], paths: &[Path], seed: u64) {
    let (odds, expected) = (Odds::new(paths, &draft.frame), score(paths, 0, best[0], best));
    // Tallies have no part in a strategy, so one that would overflow under some other play goes unseen.
    if odds.failures().iter().any(|failure| failure.words.contains("too large to hold")) {
        return;
    }
    let program = draft.program(Purpose::Solve);
    for reductions in every_setting() {
        let (solution, strategy) =
            match solve_best(&program, best, reductions, &mut Budget::new(1 << 30, u64::MAX, &|_| true)) {
                Err(Abort::Failed(error)) => {
                    odds.failure_like(&error);
                    return;
                }
                Err(Abort::TooLarge) if is_huge(draft) => return,
                solved => solved.unwrap(),
            };
        assert!(odds.failures().is_empty(), "{reductions:?} misses {:?}", odds.failures());
        let worth =
            |outcome: usize| if outcome == solution.figures.sides { 0.5 } else { f64::from(outcome == best[0]) };
        let outcomes = solution.weights[Figures::OUTCOME].histogram.iter();
        let achieved: f64 = outcomes.map(|&(outcome, chance)| worth(outcome as usize) * chance).sum();
        for found in [strategy.score(), achieved] {
            assert!((found - expected).abs() < 1e-11, "{found} is not {expected}, with {reductions:?}");
        }
    }
    let solved = Player::solved(draft, best, &mut Budget::new(1 << 30, u64::MAX, &|_| true)).unwrap();
    for player in [solved, Player::searching(draft, 2, None, &|| true).unwrap()] {
        check_player(draft, &player, &odds, seed);
    }
}

/// A player's own fight must have the very choices that the replay of its answers has.
pub fn check_player(draft: &Draft, player: &Player, odds: &Odds, seed: u64) {
    let program = draft.program(Purpose::Replay);
    let (mut interpreter, mut mind) = (Interpreter::new(&program), player.mind());
    for run in 0..RUNS {
        let (mut answers, mut met) = (Vec::new(), 0);
        assert_eq!(
            mind.play([seed, run], MOST_STEPS, &|| true, &mut |choice| answers.push(choice.taken as u32)),
            Ok(true)
        );
        interpreter.answers.clone_from(&answers);
        let ending = interpreter
            .fight(seed, run, MOST_STEPS, &mut |event| met += usize::from(matches!(event, Event::Choice { .. })));
        assert!(odds.ends.contains_key(&Ok(row_of_ending(ending.unwrap().unwrap()))) && met == answers.len());
    }
}

/// A fight that pauses at each choice must end as one that is given the same answers at the start.
pub fn check_pauses(draft: &Draft, seed: u64) {
    let (arena, program) = (Arena::new(draft.program(Purpose::Search), None), draft.program(Purpose::Sample));
    let mut interpreter = Interpreter::new(&program);
    for (run, is_native) in (0..RUNS).zip([true, false].into_iter().cycle()) {
        let (mut runner, mut position) = (Runner::new(&arena, is_native), Position::new(&arena.program));
        let mut whim = Stream::new(run, seed);
        position.start(Stream::new(seed, run), fuel::for_steps(MOST_STEPS));
        interpreter.answers.clear();
        let paused = loop {
            match runner.run_to_choice(&mut position, &Tank::empty()) {
                Ok(Stop::Choice(place)) => {
                    let pause = &arena.pauses()[place];
                    let answer = whim.below(position.keys(pause).len() as i64);
                    interpreter.answers.push(answer as u32);
                    position.answer(pause, answer as usize);
                }
                Ok(stop) => break Ok(matches!(stop, Stop::Finished).then(|| row_of_ending(position.ending()))),
                Err(failed) => break Err(failed.0.span),
            }
        };
        let straight = interpreter.fight(seed, run, MOST_STEPS, &mut |_| ());
        assert_eq!(paused, straight.map(|ending| ending.map(row_of_ending)).map_err(|error| error.span), "run {run}");
    }
}
