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
use crate::program::op::Reg;
use crate::program::pauses::Pause;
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
}

pub enum Stop {
    /// The place of its pause.
    Choice(usize),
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
        let (program, places) = (Arc::new(program), FxHashMap::default());
        let health = &program.memory[program.cells(program.frame.health)];
        let health = program.frame.roster.sides.iter().map(|side| total(&health[side.clone()]).max(1.0)).collect();
        let mut arena = Self {
            #[cfg(feature = "native")]
            native: Native::compile(program.clone(), &crate::program::windows::Windows::of(&program), true, u64::MAX),
            program,
            places,
            ban,
            health,
        };
        arena.places = arena.pauses().iter().enumerate().map(|(place, pause)| (pause.choice.to, place)).collect();
        arena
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

    /// A fight that is cut off counts as a draw.
    pub fn reward(&self, position: &Position, is_finished: bool, side: usize) -> Reward {
        let (program, mut margin) = (&self.program, 0.5);
        let health = &position.memory()[program.cells(program.frame.health)];
        for (other, units) in program.frame.roster.sides.iter().enumerate() {
            let share = (total(&health[units.clone()]) / self.health[other]).min(1.0);
            margin += if other == side { share / 2.0 } else { -share / 2.0 / (self.health.len() - 1) as f64 };
        }
        let winner = is_finished.then(|| position.ending().winner()).flatten();
        Reward { score: winner.map_or(0.5, |winner| f64::from(winner == side)), margin }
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
        match self.resume(position, tank) {
            Status::Paused(reg) => Ok(Stop::Choice(self.arena.places[&reg])),
            Status::Finished => Ok(Stop::Finished),
            Status::CutOff => Ok(Stop::CutOff),
            Status::Failed(site) => Err(Failed(self.arena.program.frame.failure(site, &self.interpreter.line).into())),
        }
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
