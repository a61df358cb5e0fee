//! Runs single fights of a sampler, as native code where there is some, and adds them up.

use std::ops::Range;

use warodds_lang::diagnostic::Diagnostic;

use super::recorder::Recorder;
use super::{FUEL_IN_CHUNK, Sampler, Totals};
#[cfg(feature = "native")]
use crate::compile::{Exit, Native};
use crate::fuel::{SLICE, Tank};
use crate::play::{Choice, Mind, Player};
#[cfg(feature = "native")]
use crate::program::Program;
use crate::program::op::{STEP, SiteId};
use crate::program::{Ending, cell};
use crate::random::Stream;
use crate::replay::{Interpreter, Status};
use crate::solve::Watcher;

/// Once one fight in this many has been endless, it is quicker to watch each before it is fought.
const OFTEN: u64 = 50;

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
    recorder: Recorder<'s>,
    mind: Option<Mind<'a>>,
    /// What each fight starts with.
    pub(super) fuel: i64,
    /// The fuel burnt so far, over all fights.
    pub(super) burnt: u64,
    go_on: &'s dyn Fn() -> bool,
    was_stopped: bool,
    /// It is made for the first fight that is long.
    watcher: Option<Watcher<'a>>,
    /// Whether the last long fight came to an end after all.
    is_patient: bool,
}

impl<'s, 'a> Fighter<'s, 'a> {
    pub(super) fn new(sampler: &'s Sampler<'a>, go_on: &'s dyn Fn() -> bool) -> Self {
        let recorder = Recorder::new(sampler.program, &sampler.windows);
        Self {
            sampler,
            interpreter: Interpreter::new(sampler.program),
            recorder,
            mind: sampler.player.map(Player::mind),
            fuel: sampler.fuel,
            burnt: 0,
            go_on,
            was_stopped: false,
            watcher: None,
            is_patient: false,
        }
    }

    /// Fights run number `run`. The result is `None` if it is endless, cut off or given up.
    #[inline(always)]
    pub fn fight(&mut self, seed: u64, run: u64) -> Result<Option<Ending<'_>>, Box<Failure>> {
        self.fight_telling(seed, run, &mut |_| ())
    }

    /// As `fight`, and tells of each choice that the player makes.
    #[inline(always)]
    pub fn fight_telling(
        &mut self,
        seed: u64,
        run: u64,
        tell: &mut dyn FnMut(Choice),
    ) -> Result<Option<Ending<'_>>, Box<Failure>> {
        if self.mind.is_some() && !self.play(seed, run, tell)? {
            self.was_stopped = true;
            return Ok(None);
        }
        let Some((status, tank)) = self.run(seed, run) else {
            self.recorder.totals.runs += 1;
            self.recorder.totals.endless += 1;
            return Ok(None);
        };
        if status == Status::CutOff && tank.was_stopped() {
            self.was_stopped = true;
            return Ok(None);
        }
        self.recorder.totals.runs += 1;
        match status {
            Status::Finished => {
                let left = tank.reserve() + self.interpreter.memory[cell::FUEL];
                self.burnt = self.burnt.wrapping_add((self.fuel - left) as u64);
                self.recorder.record_rest(&self.interpreter.memory);
                Ok(Some(self.interpreter.ending()))
            }
            Status::CutOff => {
                self.burnt = self.burnt.wrapping_add(self.fuel as u64);
                self.recorder.totals.cut_off += 1;
                Ok(None)
            }
            Status::Failed(site) => Err(self.failure(seed, run, site)),
            Status::Paused(_) => unreachable!("a program for sampling never pauses"),
        }
    }

    /// Gives the interpreter the player's answers for a run, and says whether it was let finish.
    #[cold]
    fn play(&mut self, seed: u64, run: u64, tell: &mut dyn FnMut(Choice)) -> Result<bool, Box<Failure>> {
        let (Some(mind), answers) = (&mut self.mind, &mut self.interpreter.answers) else { return Ok(true) };
        answers.clear();
        let mut note = |choice: Choice| {
            answers.push(choice.taken as u32);
            tell(choice);
        };
        mind.play([seed, run], self.sampler.max_steps, self.go_on, &mut note)
            .map_err(|diagnostic| Box::new(Failure { run, diagnostic }))
    }

    /// Whether it has given up a fight.
    pub fn was_stopped(&self) -> bool {
        self.was_stopped
    }

    /// How many of its fights were stopped at the most steps allowed.
    pub fn cut_off(&self) -> u64 {
        self.recorder.totals.cut_off
    }

    /// The steps of all its fights so far.
    pub fn steps(&self) -> u64 {
        self.burnt / STEP as u64
    }

    /// Fights each of `runs`, for the totals alone.
    pub fn fight_all(&mut self, seed: u64, runs: Range<u64>) -> Result<(), Box<Failure>> {
        for run in runs {
            if self.fight(seed, run)?.is_none() && self.was_stopped {
                break;
            }
        }
        Ok(())
    }

    /// How many fights take about a millisecond, going by those so far.
    pub fn runs_in_a_moment(&self) -> u64 {
        let program = self.sampler.program;
        if let Some(player) = self.sampler.player {
            return if player.strategy().is_some() { 32 } else { 1 };
        }
        let overhead = (program.cells_reset - cell::ACTIVE) as u64 * 4 + program.listing.len() as u64;
        let cost = self.burnt / self.recorder.totals.runs.max(1) + overhead;
        (FUEL_IN_CHUNK / cost.max(1)).max(1)
    }

    /// All the fights that it has fought.
    pub fn finish(self) -> Totals {
        self.recorder.finish()
    }

    /// `None` if the fight comes to a standstill. When that is looked for changes no result.
    #[inline(always)]
    fn run(&mut self, seed: u64, run: u64) -> Option<(Status, Tank<'s>)> {
        let Totals { runs, endless, .. } = self.recorder.totals;
        let is_watched = endless * OFTEN > runs;
        if is_watched && self.is_endless(seed, run) {
            return None;
        }
        // Most fights end within their first slice of fuel.
        let tank = Tank::new(self.fuel, &|| false);
        match self.run_first_slice(Stream::new(seed, run), &tank) {
            Status::CutOff => self.run_long(seed, run, is_watched),
            status => Some((status, tank)),
        }
    }

    #[inline(always)]
    fn run_first_slice(&mut self, stream: Stream, tank: &Tank) -> Status {
        #[cfg(feature = "native")]
        if let Some(Some(native)) = self.sampler.native.get() {
            return self.run_native(native, stream, tank);
        }
        self.interpret(stream, tank)
    }

    /// Starts a fight again that has outlasted its first slice.
    #[cold]
    fn run_long(&mut self, seed: u64, run: u64, was_watched: bool) -> Option<(Status, Tank<'s>)> {
        let watches_first = !was_watched && !self.is_patient;
        if watches_first && self.is_endless(seed, run) {
            return None;
        }
        let tank = Tank::new(self.fuel, self.go_on);
        let status =
            if self.fuel > SLICE { self.run_all_slices(Stream::new(seed, run), &tank) } else { Status::CutOff };
        self.is_patient = status != Status::CutOff;
        let watches_last = !was_watched && !watches_first && status == Status::CutOff;
        (!(watches_last && self.is_endless(seed, run))).then_some((status, tank))
    }

    fn run_all_slices(&mut self, stream: Stream, tank: &Tank) -> Status {
        #[cfg(feature = "native")]
        if let sampler @ Sampler { native, .. } = self.sampler
            && native.get().is_some_and(Option::is_some)
            && let Some(native) =
                sampler.refilling.get_or_init(|| Native::compile(sampler.program, &sampler.windows, true, u64::MAX))
        {
            return self.run_native(native, stream, tank);
        }
        self.interpret(stream, tank)
    }

    #[cold]
    fn is_endless(&mut self, seed: u64, run: u64) -> bool {
        if self.watcher.is_none() {
            self.watcher = self.sampler.program.watcher();
        }
        self.watcher.as_mut().is_some_and(|watcher| watcher.standstill(seed, run).is_some())
    }

    #[cfg(feature = "native")]
    #[inline(always)]
    fn run_native(&mut self, native: &Native<&Program>, stream: Stream, tank: &Tank) -> Status {
        let memory = &mut self.interpreter.memory;
        match native.run(memory, &mut self.recorder.counters, stream, tank) {
            Exit::Finished => {}
            exit @ (Exit::Outlying | Exit::Uncounted) => self.recorder.record(memory, exit == Exit::Outlying),
            Exit::CutOff => return Status::CutOff,
            Exit::Failed(site) => return Status::Failed(site),
            Exit::Paused(reg) => return Status::Paused(reg),
        }
        Status::Finished
    }

    #[inline(never)]
    fn interpret(&mut self, stream: Stream, tank: &Tank) -> Status {
        let status = self.interpreter.run(stream, tank, &mut |_| ());
        if status == Status::Finished {
            self.recorder.record(&self.interpreter.memory, false);
        }
        status
    }

    /// Native code prints nothing, so the interpreter goes over the fight again for the words of the message.
    #[cold]
    fn failure(&mut self, seed: u64, run: u64, site: SiteId) -> Box<Failure> {
        self.interpreter.run(Stream::new(seed, run), &Tank::new(self.fuel, self.go_on), &mut |_| ());
        Box::new(Failure { run, diagnostic: self.sampler.program.frame.failure(site, &self.interpreter.line) })
    }
}
