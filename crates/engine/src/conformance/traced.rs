//! Holds a trace, a profile and a ledger to the plain replay of the same runs.

use crate::replay::{DeedKind, Event, Interpreter, Ledger, Profiler, Step, Tracer};
use crate::{Draft, Purpose, Setup, lower_with_notes, lower_with_scenes};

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
    check_ledger(&Ledger::new(lower_with_scenes(setup).unwrap()), &mut interpreter, seed);
}

/// The ledger has each loss of health that the replay shows, in the same order.
fn check_ledger(ledger: &Ledger, interpreter: &mut Interpreter, seed: u64) {
    for run in 0..RUNS {
        let (mut healths, mut shown, mut entered) = (Vec::new(), Vec::new(), Vec::new());
        let end = interpreter.fight(seed, run, MOST_STEPS, &mut |event| match event {
            Event::Start { health, .. } => healths.push(health),
            Event::Health { unit, health } => {
                let old = std::mem::replace(&mut healths[unit], health);
                shown.extend((health < old).then(|| (unit, old - health)));
            }
            _ => {}
        });
        let end = end.map(|end| end.is_none());
        let fought = ledger.fight(([seed, run], Vec::new()), (MOST_STEPS, &|| true), &mut |deed| {
            if let DeedKind::Damage(victim) = deed.kind {
                entered.push((victim, deed.amount));
            }
        });
        assert_eq!((end, shown), (fought.map(|fought| fought.is_cut_off), entered), "run {run}");
    }
}
