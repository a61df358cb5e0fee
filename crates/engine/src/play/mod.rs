//! Makes the choices of the sides that play best, in one run at a time.
//!
//! A [`Player`] has a strategy that was solved, or else a `search`. Either plays a run on a program of its own, and only tells
//! which options it took. With those as its answers, the interpreter then fights the same run for its figures or its log.
//!
//! A search runs `playouts` in an `arena`. They go down a `tree` as far as that is known, and then follow `habits`, which come
//! from `practice` and look at a few `cues`. At a `together` it mixes whole `plans`, which needs the sides' `independence`.

pub(crate) mod arena;
mod cues;
mod habits;
mod independence;
mod plans;
mod playouts;
mod practice;
mod search;
mod table;
mod tree;

use warodds_lang::diagnostic::Diagnostic;

pub use crate::choices::{Ban, Choice};
use crate::fuel::Tank;
use crate::program::draft::Draft;
use crate::program::{Purpose, Secrecy};
use crate::solve::{Abort, Budget, Reductions, Strategy, Walker};
pub use independence::check_independence;
use playouts::Search;
use search::Thinker;

pub struct Player(Kind);

enum Kind {
    Solved(Box<(crate::Program, Strategy)>),
    Searching(Box<Search>),
}

impl Player {
    /// `sides` are those that the draft was lowered for.
    pub fn solved(draft: &Draft, sides: &[usize], budget: &mut Budget) -> Result<Self, Abort> {
        let program = draft.program(Purpose::Follow);
        let strategy = Strategy::find(&program, sides[0], Reductions::default(), budget)?;
        Ok(Self(Kind::Solved(Box::new((program, strategy)))))
    }

    /// It takes `think` playouts for each choice. Its practice asks `go_on` now and then. A playout knows every secret, so
    /// a game that has any is too large.
    pub fn searching(draft: &Draft, think: u32, ban: Option<Ban>, go_on: &dyn Fn() -> bool) -> Result<Self, Abort> {
        if draft.frame.secrecy == Secrecy::Secrets {
            return Err(Abort::TooLarge);
        }
        Ok(Self(Kind::Searching(Box::new(Search::new(draft.program(Purpose::Search), think, ban, go_on)?))))
    }

    pub fn strategy(&self) -> Option<&Strategy> {
        if let Kind::Solved(solved) = &self.0 { Some(&solved.1) } else { None }
    }

    /// Whether a side came to a choice: in any fight if solved, and otherwise in practice.
    pub fn has_choices(&self, side: usize) -> bool {
        match &self.0 {
            Kind::Solved(solved) => solved.1.has_choices(side),
            Kind::Searching(search) => search.habits.has_choices(side),
        }
    }

    /// About how many choices a fight has, if it searches.
    pub fn choices_in_fight(&self) -> f64 {
        if let Kind::Searching(search) = &self.0 { search.choices_in_fight } else { 0.0 }
    }

    pub fn mind(&self) -> Mind<'_> {
        Mind(match &self.0 {
            Kind::Solved(solved) => Method::Walker(Box::new(solved.1.walker(&solved.0))),
            Kind::Searching(search) => Method::Thinker(Box::new(Thinker::new(search, true))),
        })
    }
}

/// The state in which one thread plays.
pub struct Mind<'a>(Method<'a>);

enum Method<'a> {
    Walker(Box<Walker<'a>>),
    Thinker(Box<Thinker<'a>>),
}

impl Mind<'_> {
    /// Plays run number `run` of `seed`, and tells of each choice. Says whether `go_on` let it finish.
    ///
    /// # Errors
    /// If the rules go wrong in a playout. If they do in the fight itself, it only stops there.
    pub fn play(
        &mut self,
        [seed, run]: [u64; 2],
        max_steps: u64,
        go_on: &dyn Fn() -> bool,
        tell: &mut dyn FnMut(Choice),
    ) -> Result<bool, Diagnostic> {
        let fuel = crate::fuel::for_steps(max_steps);
        match &mut self.0 {
            Method::Walker(walker) => {
                let tank = Tank::new(fuel, go_on);
                walker.walk([seed, run], &tank, tell);
                Ok(!tank.was_stopped())
            }
            Method::Thinker(thinker) => thinker.play([seed, run], fuel, go_on, tell),
        }
    }
}
