//! A scenario and its rules, the whole way into compiled code.
//!
//! No sanitizer can see into code that is made at run time. So the interpreter, which in this build checks every index
//! and every register's bounds, runs the same fights, and compiled code must end in the same state.
#![no_main]

use warodds::{ErrorKind, Options, Outcome, Replay, Result, Scenario};
use warodds_fuzz::{BREAK, save};

const RUNS: u64 = 3;

warodds_fuzz::text_target!(|text| test(text).map_err(|error| error.to_string()));

fn test(text: &str) -> Result<()> {
    let Some((scenario, rules)) = text.split_once(BREAK) else { return Ok(()) };
    save("game.rules", rules);
    let scenario = Scenario::load(save("fight.toml", scenario))?;
    let options = Options::new().seed(1).threads(1).max_steps(300);
    let replays = (1..=RUNS).map(|run| scenario.replay(run, &options)).collect::<Result<Vec<Replay>>>()?;
    let failure = replays.iter().find_map(|replay| replay.error.as_ref());
    let sampled = scenario.odds(&options.clone().runs(RUNS));
    assert_eq!(failure.map(ToString::to_string), sampled.as_ref().err().map(ToString::to_string));

    let finished: Vec<_> = replays.iter().filter(|replay| replay.outcome != Outcome::CutOff).collect();
    for (unit, figures) in sampled.iter().flat_map(|odds| odds.units.iter().enumerate()) {
        let mut healths: Vec<_> = finished.iter().map(|replay| replay.units[unit].health).collect();
        healths.sort_unstable();
        healths.dedup();
        let counted = figures.health.iter().flat_map(|health| &health.histogram).map(|&(value, _)| value);
        assert!(counted.eq(healths.into_iter().map(|health| health as f64)), "{}", figures.id);
    }

    match scenario.odds(&options.exact().memory(256 << 10)) {
        Ok(exact) => {
            assert!(failure.is_none(), "the solver missed an error");
            let ends: f64 = exact.wins.values().map(|wins| wins.p).sum::<f64>() + exact.draw.p;
            assert!((ends + exact.unfinished.p - 1.0).abs() < 1e-9);
            assert!(replays.iter().filter_map(|replay| replay.winner.as_ref()).all(|side| exact.wins[side].p > 0.0));
        }
        Err(error) => assert!(matches!(error.kind(), ErrorKind::TooLarge | ErrorKind::Input)),
    }
    Ok(())
}
