//! Fights that a searching player has before any real one, to form its habits.
//!
//! Their luck is fixed, so the habits depend on nothing but the fight and how hard the player thinks.

use smallvec::SmallVec;

use super::arena::{Arena, Failed, MARGIN_SHARE, Runner, Stop};
use super::cues;
use super::habits::{self, Habit, Habits, Likings, Slots};
use crate::fuel::Tank;
use crate::position::Position;
use crate::program::cell;
use crate::program::op::STEP;
use crate::random::{Stream, mix};

/// No caller's seed is likely to be this one.
const SEED: u64 = 0x7072_6163_7469_6365;
/// The fights that show what varies at each choice, and the most visits of theirs that are kept for one.
const FIRST_FIGHTS: u64 = 200;
const MOST_SAMPLES: usize = 256;
const FIRST_FUEL: i64 = 50_000 * STEP;
/// A playout is cut off at this many times the longest of the first fights that finished.
const PATIENCE: i64 = 5;
const LEAST_FUEL: i64 = 100 * STEP;
/// For each playout that a search may take, practice has this many fights, or this many choices if that is less.
const FIGHTS: f64 = 200.0;
const CHOICES: f64 = 4000.0;
const MOST_FIGHTS: u64 = 2_000_000;
const STRAYS: f32 = 0.2;
const STARTS: u64 = 6;
/// The number of the first fight that tests habits. None is learnt from.
const TEST_FIGHTS: u64 = 1 << 40;
/// These two fade as practice goes on.
const FIRST_MARGIN_SHARE: f64 = 0.3;
const FIRST_CURIOSITY: f32 = 0.02;
const LAMBDA: f32 = 0.9;

pub struct Practised {
    pub habits: Habits,
    /// What a playout gets.
    pub fuel: i64,
    pub choices_in_fight: f64,
}

/// A choice to learn from.
struct Lesson {
    habit: usize,
    slots: Slots,
    keys: SmallVec<[i64; 8]>,
    chances: Likings,
    taken: usize,
    /// How much likelier the habit alone was to take it than it was in practice.
    weight: f32,
}

struct Practice<'a> {
    runner: Runner<'a>,
    position: Position<'a>,
    go_on: &'a dyn Fn() -> bool,
    is_stopped: bool,
    fuel: i64,
    fights: u64,
    sides: usize,
    whim: Stream,
    /// The chance that a choice is made at random, whatever the habit.
    strays: f32,
}

/// `None` if `go_on` stopped it.
pub fn practise(
    arena: &Arena,
    is_native: bool,
    think: u32,
    go_on: &dyn Fn() -> bool,
) -> Result<Option<Practised>, Failed> {
    let (runner, position) = (Runner::new(arena, is_native), Position::new(&arena.program));
    let (sides, whim) = (arena.program.frame.roster.sides.len(), Stream(mix(SEED)));
    let mut practice =
        Practice { runner, position, go_on, is_stopped: false, fuel: FIRST_FUEL, fights: 0, sides, whim, strays: 0.0 };
    let (mut habits, choices_in_fight) = practice.look_around()?;
    if choices_in_fight == 0.0 {
        return Ok((!practice.is_stopped).then_some(Practised { habits, fuel: practice.fuel, choices_in_fight }));
    }
    let fights = ((FIGHTS.min(CHOICES / choices_in_fight) * f64::from(think)) as u64).clamp(20, MOST_FIGHTS);
    if (0..sides).filter(|&side| habits.has_choices(side)).count() > 1 {
        // Two rivals that only met each other's habits would have no answer to anything else.
        practice.strays = STRAYS;
        practice.learn(&mut habits, fights, 1.0)?;
    } else {
        habits = practice.best_of_starts(&habits, fights / 2)?;
        practice.learn(&mut habits, fights / 2, 0.5)?;
        habits.are_used = practice.gain(&habits, fights / 20)? > 0.0;
    }
    Ok((!practice.is_stopped).then_some(Practised { habits, fuel: practice.fuel, choices_in_fight }))
}

fn draw(chances: &[f32], stream: &mut Stream) -> usize {
    let mut left = stream.below(1 << 24) as f32 / (1 << 24) as f32;
    let drawn = chances.iter().position(|chance| {
        left -= chance;
        left < 0.0
    });
    drawn.unwrap_or_else(|| habits::favourite(chances))
}

impl Practice<'_> {
    /// Fights with the luck of number `fight`, and says whether it finished. `choose` gets the number of the habit, and the
    /// key that is banned.
    fn fight(
        &mut self,
        fight: u64,
        mut choose: impl FnMut(usize, &Position, &[i64], Option<i64>, &mut Stream) -> usize,
    ) -> Result<bool, Failed> {
        let arena = self.runner.arena;
        self.is_stopped |= fight.is_multiple_of(16) && !(self.go_on)();
        self.position.start(Stream::new(SEED, fight), if self.is_stopped { 0 } else { self.fuel });
        loop {
            let place = match self.runner.run_to_choice(&mut self.position, &Tank::empty())? {
                Stop::Choice(place) => place,
                stop => return Ok(matches!(stop, Stop::Finished)),
            };
            let (pause, position) = (&arena.pauses()[place], &self.position);
            let habit = place * self.sides + position.side(pause);
            let taken = choose(habit, position, position.keys(pause), arena.banned(pause, position), &mut self.whim);
            self.position.answer(pause, taken);
        }
    }

    fn next_fight(&mut self) -> u64 {
        self.fights += 1;
        self.fights
    }

    /// Finds the cues, and how long a fight is. Gives habits that have learnt nothing, and the choices in a fight.
    fn look_around(&mut self) -> Result<(Habits, f64), Failed> {
        let (arena, sides) = (self.runner.arena, self.sides);
        let cells: Vec<_> = arena.pauses().iter().map(|pause| cues::cells_of_state(&arena.program, pause)).collect();
        let mut samples: Vec<(i64, Vec<Vec<i64>>)> = vec![(0, Vec::new()); cells.len() * sides];
        let mut longest = None;
        for _ in 0..FIRST_FIGHTS {
            let fight = self.next_fight();
            let is_finished = self.fight(fight, |habit, position, keys, banned, whim| {
                // Each visit is as likely to be kept as any other.
                let (visits, kept) = &mut samples[habit];
                if keys.len() == 1 {
                    return 0;
                }
                *visits += 1;
                let place = if kept.len() < MOST_SAMPLES { kept.len() } else { whim.below(*visits) as usize };
                if place < MOST_SAMPLES {
                    kept.resize(kept.len().max(place + 1), Vec::new());
                    kept[place] = cells[habit / sides].iter().map(|&cell| position.seen()[cell]).collect();
                }
                let mut likings = habits::for_the_default(keys.len());
                habits::forbid(&mut likings, keys, banned);
                draw(&habits::chances(&likings), whim)
            })?;
            longest = longest.max(is_finished.then(|| FIRST_FUEL - self.position.memory()[cell::FUEL]));
        }
        self.fuel = longest.map_or(FIRST_FUEL, |longest| LEAST_FUEL + PATIENCE * longest);
        let choices = samples.iter().map(|(visits, _)| *visits as f64).sum::<f64>() / FIRST_FIGHTS as f64;
        let all = samples
            .iter()
            .enumerate()
            .map(|(habit, (visits, kept))| (*visits > 0).then(|| Habit::new(cues::pick(&cells[habit / sides], kept))));
        Ok((Habits { all: all.collect(), sides, are_used: true }, choices))
    }

    /// Learning can settle on a poor way to play, so it starts several times.
    fn best_of_starts(&mut self, blank: &Habits, fights: u64) -> Result<Habits, Failed> {
        let (mut best, mut best_gain) = (blank.clone(), f64::NEG_INFINITY);
        for _ in 0..STARTS {
            let mut start = blank.clone();
            self.learn(&mut start, fights / STARTS, 1.0)?;
            let gain = self.gain(&start, fights / 50)?;
            if gain > best_gain {
                (best, best_gain) = (start, gain);
            }
        }
        Ok(best)
    }

    /// `boldness` is the share of the first curiosity and margin to start with.
    fn learn(&mut self, habits: &mut Habits, fights: u64, boldness: f64) -> Result<(), Failed> {
        let (mut lessons, strays) = (Vec::new(), self.strays);
        for done in 0..fights {
            let fight = self.next_fight();
            let is_finished = self.fight(fight, |number, position, keys, banned, whim| {
                let habit = habits.all[number].as_ref();
                let slots = habit.map(|habit| habit.slots(position.seen())).unwrap_or_default();
                let mut likings =
                    habit.map_or_else(|| habits::for_the_default(keys.len()), |habit| habit.likings(&slots, keys));
                habits::forbid(&mut likings, keys, banned);
                let chances = habits::chances(&likings);
                let allowed = likings.iter().filter(|liking| liking.is_finite()).count() as f32;
                let mixed = chances
                    .iter()
                    .zip(&likings)
                    .map(|(chance, liking)| chance + strays * (f32::from(liking.is_finite()) / allowed - chance));
                let mixed: Likings = mixed.collect();
                let taken = draw(&mixed, whim);
                lessons.push(Lesson {
                    habit: number,
                    slots,
                    keys: keys.into(),
                    weight: chances[taken] / mixed[taken],
                    chances,
                    taken,
                });
                taken
            })?;
            let left = boldness * (1.0 - done as f64 / fights as f64);
            // The margin guides the first steps, and the score the last.
            let margin_share = MARGIN_SHARE + FIRST_MARGIN_SHARE * left;
            let reward =
                |side| self.runner.arena.reward(&self.position, is_finished, side).blended(margin_share) as f32;
            let mut outlooks: SmallVec<[f32; 4]> = (0..self.sides).map(reward).collect();
            for Lesson { habit: number, slots, keys, chances, taken, weight } in lessons.drain(..).rev() {
                let (Some(habit), outlook) = (&mut habits.all[number], &mut outlooks[number % self.sides]) else {
                    continue;
                };
                let expected = habit.expects(&slots);
                habit.learn(
                    &slots,
                    &keys,
                    (&chances, taken),
                    weight * (*outlook - expected),
                    FIRST_CURIOSITY * left as f32,
                );
                // TD(λ): an earlier choice is judged partly by what was expected here, which has less luck in it.
                *outlook = expected + LAMBDA * weight.min(1.0) * (*outlook - expected);
            }
            if self.is_stopped {
                break;
            }
        }
        Ok(())
    }

    /// How much better the one side that has habits does by them than by its defaults, always on the same luck.
    fn gain(&mut self, habits: &Habits, fights: u64) -> Result<f64, Failed> {
        let (side, mut gain) = ((0..self.sides).find(|&side| habits.has_choices(side)).unwrap_or(0), 0.0);
        for fight in TEST_FIGHTS..TEST_FIGHTS + fights {
            for is_used in [true, false] {
                let is_finished = self.fight(fight, |number, position, keys, banned, _| {
                    habits::by_habit(habits.all[number].as_ref().filter(|_| is_used), position.seen(), keys, banned)
                })?;
                let reward = self.runner.arena.reward(&self.position, is_finished, side).blended(MARGIN_SHARE);
                gain += if is_used { reward } else { -reward };
            }
            if self.is_stopped {
                break;
            }
        }
        Ok(gain)
    }
}
