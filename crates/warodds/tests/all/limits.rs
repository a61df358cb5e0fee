//! Work that would never end, or not fit, is given up early.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use warodds::ErrorKind;

use crate::*;

/// Stops the job the `most`th time that it hears from it, which is about once a millisecond.
fn patient(options: Options, most: u64) -> Options {
    let heard = Arc::new(AtomicU64::new(0));
    options.monitor(move |_| heard.fetch_add(1, Relaxed) < most)
}

#[test]
fn a_job_can_be_stopped_inside_one_fight() {
    let scenario = custom("battle { while true { first(units).health = roll(d6) } }", PAIR).unwrap();
    let options = || patient(Options::new().runs(5000).max_steps(1 << 50), 20);
    let errors = [
        scenario.odds(&options()).unwrap_err(),
        scenario.replay(1, &options()).unwrap_err(),
        scenario.replay_where("A.alive", 1, &options()).unwrap_err(),
        scenario.sweep(&["B.health=1,2"], &options()).unwrap_err(),
        scenario.tune(&["B.health=1,2"], &["us=50%"], &options()).unwrap_err(),
        scenario.advise("us", None, &options()).unwrap_err(),
    ];
    assert!(errors.iter().all(|error| error.kind() == ErrorKind::Interrupted));
}

#[test]
fn a_long_fight_has_just_the_steps_that_it_is_allowed() {
    let rules = "battle { var left = 200_000\nwhile left > 0 { left -= roll(1..1) * A()\n}\nlast(units).health = 0 }\n\
                 fn A() -> int = min(1, roll(d6))";
    let scenario = custom(rules, PAIR).unwrap();
    for (steps, wins) in [(199_990, 0.0), (200_010, 1.0)] {
        let options = Options::new().runs(20).max_steps(steps);
        assert_eq!(scenario.odds(&options).unwrap().wins["us"].p, wins);
        assert_eq!(scenario.replay(1, &options).unwrap().winner.is_some(), wins == 1.0);
    }
}

#[test]
fn an_endless_call_that_tallies_is_solved_in_little_work() {
    let rules =
        "unit { tally t }\nfn f(u: unit) { if chance(1/2) { while true { u.t += 1 } } }\nbattle { f(first(units)) }";
    // The solver reports after each 200,000 units of work.
    let odds = custom(rules, PAIR).unwrap().odds(&patient(Options::new().exact(), 10_000)).unwrap();
    assert_near(odds.unfinished.p, 0.5);
    assert_eq!(odds.units[0].tallies["t"].unwrap().mean, 0.0);
}

#[test]
fn a_change_that_makes_a_fight_endless_does_not_stall_advice() {
    let rules = "param harm: int in 0.. = 1\nbattle { while not over { last(units).health -= harm * roll(d2) } }";
    let advice = custom(rules, PAIR).unwrap().advise("us", None, &patient(Options::new().runs(1000), 2000)).unwrap();
    let worst = advice.changes.last().unwrap();
    assert!(!advice.partial && worst.set["harm"] == 0 && worst.delta.p == -1.0);
    assert!(advice.warnings[0].contains("did not end"));
}

#[test]
fn a_limit_is_named_for_what_passes_it() {
    let varied = ["Tank.count=5000..9999", "die=6..25"];
    let error = Scenario::load("salvo").unwrap().sweep(&varied, &Options::new().runs(1)).unwrap_err();
    assert!(error.message().contains("2,000,000 units"), "{error}");

    let measure = format!("{PAIR}[measures]\nm = '9300000 / A.health'");
    let error =
        custom("battle { first(units).health = roll(d2) }", &measure).unwrap().odds(&Options::new()).unwrap_err();
    assert!(error.hints()[0].contains("±9 million"), "{error}");

    let folder = tempfile::tempdir().unwrap();
    let rows: String = (0..501).map(|unit| format!("U{unit},1\n")).collect();
    std::fs::write(folder.path().join("l.csv"), format!("name,health\n{rows}")).unwrap();
    let tournament = warodds::Tournament::load(folder.path().join("l.csv"), Some("risk".as_ref()), None).unwrap();
    assert!(tournament.matrix(&Options::new()).unwrap_err().hints()[0].contains("--units"));
}

#[test]
fn a_unit_builds_on_at_most_sixteen_others() {
    let chain = |models: usize| {
        let rows: String = (1..models).map(|unit| format!("U{unit},U{},\n", unit + 1)).collect();
        let sheet = format!("name,like,health\n{rows}U{models},,3");
        let scenario = b"rules = 'risk'\nlibrary = 'l.csv'\nsides = { a = { like = 'U1' }, b = { like = 'U2' } }";
        load(&[("s.toml", scenario), ("l.csv", sheet.as_bytes())])
    };
    assert!(chain(16).is_ok() && chain(17).unwrap_err().message().contains("more than 16 others"));
}

#[test]
fn a_crowd_that_picks_the_weakest_past_a_back_rank_scans_nobody() {
    let side = "[{ like = 'Fighter 3', count = 1100 }, { like = 'Fighter 3', name = 'Rear', rank = 'back' }]";
    let crowd = Scenario::from_toml(&format!("rules = 'd20'\n[sides]\na = {side}\nb = {side}"), "").unwrap();
    // A loop counts only past 1,024 passes, and then 1/64 of a step for each. So 175 scans of a side would pass this limit.
    let odds = crowd.odds(&Options::new().runs(2).seed(1).max_steps(3000)).unwrap();
    assert_eq!(odds.cut_off.p, 0.0);
}
