//! Refuses rules in which one side's choice inside a `together` changes what another is asked, or its default.
//!
//! Whether a line does that cannot be told from its text, since `u.move` may be a unit's own. So a few fights are played at
//! random, and each block is played again with other choices for all sides but one. The solver and the search also check
//! every block that they come to.

use warodds_lang::diagnostic::Result;

use super::arena::{Arena, Failed, Runner, Stop};
use crate::fuel::Tank;
use crate::position::Position;
use crate::program::op::{STEP, hash};
use crate::program::{Purpose, cell};
use crate::random::Stream;
use crate::{Setup, lower};

const FIGHTS: u64 = 40;
const MOST_BLOCKS: usize = 60;
const TRIES: i64 = 4;
const FUEL: i64 = 20_000 * STEP;

/// One choice, as its side meets it.
struct Asked {
    place: usize,
    /// A hash of the question and of the options, in any order.
    options: i64,
    default: i64,
    /// With other luck so far, a default or a roll may differ by chance alone.
    luck: i64,
}

pub fn check_independence(setup: &Setup) -> Result<()> {
    let everybody = Vec::from_iter(0..setup.sides.len());
    let (params, sides) = (setup.params.clone(), setup.sides.clone());
    // What cannot be lowered so is left for the real lowering to report.
    let Ok(draft) = lower(&Setup { params, sides, best: &everybody, aim: None, measures: &[], ..*setup }) else {
        return Ok(());
    };
    let arena = Arena::interpreted(draft.program(Purpose::Search));
    let (mut runner, [mut real, mut trial]) =
        (Runner::new(&arena, false), [(); 2].map(|()| Position::new(&arena.program)));
    let (mut whim, mut blocks) = (Stream::new(0, FIGHTS), 0);
    for fight in 0..FIGHTS {
        real.start(Stream::new(0, fight), FUEL);
        while blocks < MOST_BLOCKS {
            match runner.run(&mut real, &Tank::empty()) {
                Ok(Stop::Choice(place)) => {
                    let pause = &arena.pauses()[place];
                    real.answer(pause, whim.below(real.keys(pause).len() as i64) as usize);
                }
                Ok(Stop::Together(_)) => {
                    blocks += 1;
                    for &side in everybody.iter().take(MOST_BLOCKS / blocks + 1) {
                        let luck = whim.word() as i64;
                        let mut ask =
                            |others| questions(&mut runner, (&real, &mut trial), side, [luck, hash(luck, others)]).ok();
                        let Some(first) = ask(0) else { continue };
                        let differs = |other: Vec<Asked>| first_difference(&first, &other, !setup.best.contains(&side));
                        if let Some(place) = (1..TRIES).filter_map(ask).find_map(differs) {
                            return Err(arena.program.frame.leak(arena.pauses()[place].choice));
                        }
                    }
                }
                _ => break,
            }
        }
    }
    Ok(())
}

/// Plays a block. The first of the `whims` gives the luck and the side's own choices, and the second those of the others.
fn questions(
    runner: &mut Runner,
    (real, trial): (&Position<'_>, &mut Position<'_>),
    side: usize,
    whims: [i64; 2],
) -> std::result::Result<Vec<Asked>, Failed> {
    let mut asked = Vec::new();
    trial.branch_from(real, Stream::new(whims[0] as u64, 0), FUEL);
    while let Some(place) = runner.run_in_block(trial)? {
        let pause = &runner.arena.pauses()[place];
        let ((question, options), is_own) = (trial.hashes(pause), trial.side(pause) == side);
        let whim = hash(whims[usize::from(!is_own)], question);
        let taken = (0..options.len()).min_by_key(|&option| hash(whim, options[option])).unwrap_or(0);
        let (all, luck) = (options.iter().fold(question, |all, &it| all ^ it), trial.memory()[cell::STREAM]);
        asked.extend(is_own.then_some(Asked { place, options: all, default: options[0], luck }));
        trial.answer(pause, taken);
    }
    Ok(asked)
}

/// The place of a choice that two plays of a block ask differently. The default matters only to a side that keeps to it.
fn first_difference(first: &[Asked], second: &[Asked], with_defaults: bool) -> Option<usize> {
    for (a, b) in first.iter().zip(second) {
        if a.luck != b.luck {
            return None;
        }
        if a.options != b.options || with_defaults && a.default != b.default {
            return Some(a.place);
        }
    }
    first.get(second.len()).or(second.get(first.len())).map(|extra| extra.place)
}
