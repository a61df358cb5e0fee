//! Runs fights from one choice to the next, as native code where there is some, and says what each ending is worth.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use warodds_lang::diagnostic::Diagnostic;

use crate::choices::Ban;
#[cfg(feature = "native")]
use crate::compile::{Exit, Native};
use crate::fuel::Tank;
use crate::position::Position;
use crate::program::Program;
use crate::program::op::{Reg, STEP};
use crate::program::pauses::Pause;
use crate::random::Stream;
use crate::replay::{Interpreter, Status};

/// How much the margin counts for beside the score.
pub const MARGIN_SHARE: f64 = 0.1;

pub struct Arena {
    pub program: Arc<Program>,
    #[cfg(feature = "native")]
    native: Option<Native<Arc<Program>>>,
    /// The place of each pause, by the register that waits there.
    places: FxHashMap<Reg, usize>,
    ban: Option<Ban>,
    /// The health that each side starts with.
    health: Vec<f64>,
    /// Where the play is for a measure: the payoff of its side that has the score of a half, and how wide a range scores from 0 to 1.
    scale: [f64; 2],
}

pub enum Stop {
    /// The place of its pause.
    Choice(usize),
    /// A `together` starts.
    Together(usize),
    Finished,
    CutOff,
}

/// The rules went wrong. Only the interpreter has the words of the message.
pub struct Failed(pub Box<Diagnostic>);

/// What an ending is worth to a side, each from 0 to 1.
#[derive(Clone, Copy)]
pub struct Reward {
    pub score: f64,
    /// By the share of their health that it and its foes have left.
    pub margin: f64,
}

impl Reward {
    /// Where nearly every playout is lost, or won, the margin still tells the better from the worse.
    pub fn blended(self, margin_share: f64) -> f64 {
        self.score + margin_share * (self.margin - self.score)
    }
}

impl Arena {
    pub fn new(program: Program, ban: Option<Ban>) -> Self {
        let mut arena = Self { ban, ..Self::interpreted(program) };
        #[cfg(feature = "native")]
        {
            let windows = crate::program::windows::Windows::of(&arena.program);
            arena.native = Native::compile(arena.program.clone(), &windows, true, u64::MAX);
        }
        if let Some(aim) = arena.program.frame.aim {
            arena.scale = arena.scale_for(aim.side);
        }
        arena
    }

    /// For a few fights, which would not repay compiling.
    pub fn interpreted(program: Program) -> Self {
        let (program, places) = (Arc::new(program), FxHashMap::default());
        let health = &program.memory[program.cells(program.frame.health)];
        let health = program.frame.roster.sides.iter().map(|side| total(&health[side.clone()]).max(1.0)).collect();
        let mut arena = Self {
            #[cfg(feature = "native")]
            native: None,
            program,
            places,
            ban: None,
            health,
            scale: [0.0, 2.0],
        };
        arena.places = arena.pauses().iter().enumerate().map(|(place, pause)| (pause.choice.to, place)).collect();
        arena
    }

    /// It goes by some fights of random choices.
    fn scale_for(&self, side: usize) -> [f64; 2] {
        const FIGHTS: u64 = 200;
        const FUEL: i64 = 50_000 * STEP;
        let (mut runner, mut position) = (Runner::new(self, true), Position::new(&self.program));
        let (mut whim, mut payoffs) = (Stream::new(0, FIGHTS), Vec::new());
        for fight in 0..FIGHTS {
            position.start(Stream::new(0, fight), FUEL);
            loop {
                match runner.run_to_choice(&mut position, &Tank::empty()) {
                    Ok(Stop::Choice(place)) => {
                        let pause = &self.pauses()[place];
                        position.answer(pause, whim.below(position.keys(pause).len() as i64) as usize);
                    }
                    Ok(Stop::Finished) => break payoffs.push(position.ending().payoff(side)),
                    _ => break,
                }
            }
        }
        let [least, most] = [f64::min, f64::max].map(|end| payoffs.iter().copied().reduce(end).unwrap_or(0.0));
        [least.midpoint(most), if most > least { most - least } else { most.abs().max(1.0) }]
    }

    fn middle(&self, side: usize) -> f64 {
        if self.program.frame.aim.is_some_and(|aim| aim.side != side) { -self.scale[0] } else { self.scale[0] }
    }

    /// A side's mean score as a [`Choice`](crate::choices::Choice) has it.
    pub fn as_told(&self, score: f64, side: usize) -> f64 {
        match self.program.frame.aim {
            Some(_) => self.middle(side) + (score - 0.5) * self.scale[1],
            None => score.clamp(0.0, 1.0),
        }
    }

    #[inline]
    pub fn pauses(&self) -> &[Pause] {
        self.program.pauses.as_deref().unwrap_or_default()
    }

    /// The key that may not be taken at a choice, if there is one.
    #[inline]
    pub fn banned(&self, pause: &Pause, position: &Position) -> Option<i64> {
        let ban = self.ban?;
        let is_its = (ban.side, ban.decision) == (position.side(pause), pause.choice.decision as usize);
        (is_its && position.keys(pause).iter().any(|&key| key != ban.key)).then_some(ban.key)
    }

    /// A fight that is cut off has a payoff of 0, as a draw has.
    pub fn reward(&self, position: &Position, is_finished: bool, side: usize) -> Reward {
        let (program, mut margin) = (&self.program, 0.5);
        let payoff = if is_finished { position.ending().payoff(side) } else { 0.0 };
        let score = 0.5 + (payoff - self.middle(side)) / self.scale[1];
        if program.frame.aim.is_some() {
            return Reward { score, margin: score };
        }
        let health = &position.memory()[program.cells(program.frame.health)];
        for (other, units) in program.frame.roster.sides.iter().enumerate() {
            let share = (total(&health[units.clone()]) / self.health[other]).min(1.0);
            margin += if other == side { share / 2.0 } else { -share / 2.0 / (self.health.len() - 1) as f64 };
        }
        Reward { score, margin }
    }
}

fn total(health: &[i64]) -> f64 {
    health.iter().map(|&health| health as f64).sum()
}

/// What one thread runs fights with.
pub struct Runner<'a> {
    pub arena: &'a Arena,
    interpreter: Interpreter<'a>,
    #[cfg_attr(not(feature = "native"), expect(dead_code))]
    is_native: bool,
}

impl<'a> Runner<'a> {
    pub fn new(arena: &'a Arena, is_native: bool) -> Self {
        Self { arena, interpreter: Interpreter::new(&arena.program), is_native }
    }

    #[inline]
    pub fn run(&mut self, position: &mut Position, tank: &Tank) -> Result<Stop, Failed> {
        loop {
            let place = match self.resume(position, tank) {
                Status::Paused(reg) => self.arena.places[&reg],
                Status::Finished => return Ok(Stop::Finished),
                Status::CutOff => return Ok(Stop::CutOff),
                Status::Failed(site) => {
                    return Err(Failed(self.arena.program.frame.failure(site, &self.interpreter.line).into()));
                }
            };
            let choice = self.arena.pauses()[place].choice;
            if !choice.is_marker() {
                return Ok(Stop::Choice(place));
            }
            position.pass_marker(choice);
            if position.is_together() {
                return Ok(Stop::Together(place));
            }
        }
    }

    /// As `run`, but it does not stop where a `together` starts.
    #[inline]
    pub fn run_to_choice(&mut self, position: &mut Position, tank: &Tank) -> Result<Stop, Failed> {
        loop {
            match self.run(position, tank)? {
                Stop::Together(_) => {}
                stop => return Ok(stop),
            }
        }
    }

    /// Runs to the next choice of the present `together`, and gives its place. `None` if there are no more.
    pub fn run_in_block(&mut self, position: &mut Position) -> Result<Option<usize>, Failed> {
        let stop = self.run(position, &Tank::empty())?;
        Ok(if let Stop::Choice(place) = stop { Some(place).filter(|_| position.is_together()) } else { None })
    }

    #[inline]
    fn resume(&mut self, position: &mut Position, tank: &Tank) -> Status {
        #[cfg(feature = "native")]
        if let Some(native) = self.arena.native.as_ref().filter(|_| self.is_native) {
            return match native.resume(position, tank) {
                Exit::Paused(reg) => Status::Paused(reg),
                Exit::CutOff => Status::CutOff,
                Exit::Failed(site) => Status::Failed(site),
                Exit::Finished | Exit::Outlying | Exit::Uncounted => Status::Finished,
            };
        }
        self.interpreter.resume(position, tank)
    }
}
