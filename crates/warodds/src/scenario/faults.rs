//! Says how an error in a fight came about, by fighting that run again with a trace.

use warodds_engine::Purpose;
use warodds_engine::replay::{Fault, Interpreter, Tracer};
use warodds_engine::sample::Failure;
use warodds_lang::diagnostic::Diagnostic;

use super::Scenario;
use super::fight::Fight;
use crate::common::command;
use crate::common::error::Error;

const MOST_CALLS: usize = 12;
/// The solver's error names no run, so one is looked for with this many instructions: a fraction of a second.
const SEARCH_WORK: u64 = 30_000_000;
const SEARCH_STEPS: u64 = 100_000;
const SEARCH_SEED: u64 = 1;

impl Scenario {
    /// The engines count runs from 0, and people from 1.
    pub(crate) fn failed_run(&self, failure: Failure, seed: u64) -> Error {
        match self.fight(None) {
            Ok(fight) => fight.failed_run(failure, seed, &[]),
            Err(_) => self.sources.error(failure.diagnostic).hint(command::how_to_replay(seed, failure.run + 1)),
        }
    }

    /// With the round, the names in scope and the calls, each on a line.
    pub(crate) fn error_of(&self, Fault { diagnostic, round, calls, values }: Fault) -> Error {
        let when = if round == 0 { "before round 1".into() } else { format!("in round {round}") };
        let mut trace = vec![if values.is_empty() { when } else { format!("{when}, with {}", values.join(", ")) }];
        for (call, span) in calls.iter().take(MOST_CALLS) {
            let place = span.map(|span| format!(", from {}", self.sources.file_and_line(span)));
            trace.push(format!("in {call}{}", place.unwrap_or_default()));
        }
        trace.extend((calls.len() > MOST_CALLS).then(|| format!("and in {} more", calls.len() - MOST_CALLS)));
        self.sources.error(diagnostic).traced(trace)
    }
}

impl Fight<'_> {
    /// `answers` are those of the sides that play best. Without them the run may go otherwise, and then has no trace.
    pub(crate) fn failed_run(&self, Failure { run, diagnostic }: Failure, seed: u64, answers: &[u32]) -> Error {
        let fault = self.with_notes().ok().and_then(|draft| {
            let mut tracer = Tracer::new(&draft);
            tracer.answers = answers.to_vec();
            tracer.fight((seed, run, self.max_steps), false, &mut |_| ()).err()
        });
        let error = match fault.filter(|fault| fault.diagnostic == diagnostic) {
            Some(fault) => self.scenario.error_of(*fault),
            None => self.scenario.sources.error(diagnostic),
        };
        error.hint(command::how_to_replay(seed, run + 1))
    }

    /// An error that the solver met, with a run that has it too if one is soon found.
    pub(crate) fn failed_in_some_run(&self, diagnostic: &Diagnostic) -> Option<Error> {
        let program = self.draft.program(Purpose::Sample);
        let (mut interpreter, mut run) = (Interpreter::new(&program), 0);
        while interpreter.work + run < SEARCH_WORK {
            if interpreter.fight(SEARCH_SEED, run, SEARCH_STEPS, &mut |_| ()).err().as_ref() == Some(diagnostic) {
                return Some(self.failed_run(Failure { run, diagnostic: diagnostic.clone() }, SEARCH_SEED, &[]));
            }
            run += 1;
        }
        None
    }
}
