//! Runs single fights of a sampler, as native code where there is some.

use warodds_lang::diagnostic::Diagnostic;

use super::Sampler;
use crate::program::{Ending, cell};
use crate::random::Stream;
use crate::replay::{Interpreter, Status};

/// A run that went wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub run: u64,
    pub diagnostic: Diagnostic,
}

/// The state that one thread fights in.
pub struct Fighter<'s, 'a> {
    sampler: &'s Sampler<'a>,
    pub(super) interpreter: Interpreter<'a>,
    /// The fuel burnt so far, over all fights.
    pub(super) burnt: u64,
}

impl<'s, 'a> Fighter<'s, 'a> {
    pub(super) fn new(sampler: &'s Sampler<'a>) -> Self {
        Self { sampler, interpreter: Interpreter::new(sampler.program), burnt: 0 }
    }

    /// Fights run number `run`. The result is `None` if it is cut off.
    #[inline]
    pub fn fight(&mut self, seed: u64, run: u64) -> Result<Option<Ending<'_>>, Failure> {
        let fuel = self.sampler.fuel;
        match self.run(Stream::new(seed, run), fuel) {
            Status::Finished => {
                self.burnt = self.burnt.wrapping_add((fuel - self.interpreter.memory[cell::FUEL]) as u64);
                Ok(Some(self.interpreter.ending()))
            }
            Status::CutOff => {
                self.burnt = self.burnt.wrapping_add(fuel as u64);
                Ok(None)
            }
            Status::Failed(site) => Err(self.failure(seed, run, site)),
        }
    }

    #[inline]
    fn run(&mut self, stream: Stream, fuel: i64) -> Status {
        #[cfg(feature = "native")]
        if let Some(Some(native)) = self.sampler.native.get() {
            return native.run(&mut self.interpreter.memory, stream, fuel);
        }
        self.interpreter.run(stream, fuel, &mut |_| ())
    }

    /// Native code prints nothing, so the interpreter goes over the fight again for the words of the message.
    #[cold]
    fn failure(&mut self, seed: u64, run: u64, site: crate::program::op::SiteId) -> Failure {
        self.interpreter.run(Stream::new(seed, run), self.sampler.fuel, &mut |_| ());
        Failure { run, diagnostic: self.sampler.program.frame.failure(site, &self.interpreter.line) }
    }
}
