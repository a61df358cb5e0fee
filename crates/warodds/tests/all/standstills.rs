//! Fights in which nothing more can change.

use crate::*;

fn sampled(scenario: &Scenario, runs: u64, threads: usize) -> Odds {
    scenario.odds(&Options::new().runs(runs).seed(1).threads(threads)).unwrap()
}

#[test]
fn squads_out_of_range_end_at_once_and_say_why() {
    let mut scenario = Scenario::load("wargame").unwrap();
    scenario.set("distance=48").unwrap();
    // Fights that were cut off would stop the sample at 100.
    let odds = sampled(&scenario, 50_000, 2);
    assert_eq!((odds.runs, odds.unfinished.p, odds.cut_off.p), (Some(50_000), 1.0, 0.0));
    for warnings in [odds.warnings, exact(&scenario).warnings] {
        assert!(warnings.iter().any(|warning| warning.contains("No weapon of attacker can be used")), "{warnings:?}");
    }
    let replay = scenario.replay(1, &Options::new()).unwrap();
    assert!(replay.endless && replay.rounds == 1 && replay.log.len() < 10);
}

#[test]
fn so_do_those_that_roll_to_no_purpose_from_some_round_on() {
    // The destroyer and the submarine hit together. With 1/3 only the plane and the submarine are left, and neither can hit the other.
    let text = "rules = 'salvo'\nmeasures = { quick = 'rounds * 2 < 5' }\n[sides]\n\
                a = [{ name = 'Destroyer', kind = 'sea', hit = 3 }, { name = 'Plane', kind = 'air', hit = 4, hits_only = 'sea' }]\n\
                b = { name = 'Submarine', kind = 'under', hit = 3, hits_only = 'sea' }";
    let scenario = Scenario::from_toml(text, "").unwrap();
    let odds = sampled(&scenario, 20_000, 1);
    assert!(odds.unfinished.low < 1.0 / 3.0 && 1.0 / 3.0 < odds.unfinished.high, "{:?}", odds.unfinished);
    assert_eq!((odds.runs, odds.cut_off.p), (Some(20_000), 0.0));
    assert_eq!(odds.unfinished, sampled(&scenario, 20_000, 2).unfinished);
}

#[test]
fn a_fight_that_is_only_slow_is_no_standstill() {
    for body in [
        "if round == 200_000 { win us }",
        "if chance(1, 100_000) { win us }",
        "wait += 1\nif wait > 200_000 { win us }",
    ] {
        let rules = format!("sides us, them\nvar wait = 0\nbattle {{ rounds {{ {body} }} }}");
        assert_eq!(sampled(&custom(&rules, PAIR).unwrap(), 5, 1).wins["us"].p, 1.0, "{body}");
    }
}
