//! Holds a trace and a profile to the plain replay of the same runs.

use crate::replay::{Event, Interpreter, Profiler, Step, Tracer};
use crate::{Draft, Purpose, Setup, lower_with_notes};

const RUNS: u64 = 3;
const MOST_STEPS: u64 = 300;

/// `draft` is lowered at the usual sizes.
pub fn check(setup: &Setup, draft: &Draft, seed: u64) {
    let (noted, program) = (lower_with_notes(setup).unwrap(), draft.program(Purpose::Replay));
    let (mut interpreter, mut tracer) = (Interpreter::new(&program), Tracer::new(&noted));
    let mut profiler = Profiler::new(&noted, setup.rules);
    for run in 0..RUNS {
        let (mut plain, mut traced) = (Vec::new(), Vec::new());
        let told = |event: Event| format!("{event:?}");
        let end =
            interpreter.fight(seed, run, MOST_STEPS, &mut |event| plain.push(told(event))).map(|end| end.is_some());
        let traced_end = tracer.fight((seed, run, MOST_STEPS), true, &mut |step| {
            if let Step::Event(event) = step {
                traced.push(told(event));
            }
        });
        assert_eq!((&end, plain), (&traced_end.map_err(|fault| fault.diagnostic), traced), "run {run}");
        assert_eq!(profiler.fight(seed, run, MOST_STEPS).err(), end.err(), "run {run}");
    }
    let own: u64 = profiler.parts.iter().map(|part| part.own_work).sum();
    assert_eq!(own, profiler.parts[0].whole_work);
}
