//! Answers that come before the last one: of a fight that is being edited, and of best play.

use std::sync::{Arc, Mutex};

use warodds::workbench::{self, Estimator};

use crate::*;

#[test]
fn a_fight_is_not_compiled_again_for_other_numbers_and_gives_the_odds_of_its_own_program() {
    let (mut estimator, mut scenario) = (Estimator::default(), Scenario::load("party").unwrap());
    let (options, mut rounds) = (Options::new().seed(3), Vec::new());
    let changes = [("Orc.health=15", 1), ("Orc.health=30", 1), ("Orc.ac=17", 1), ("Orc.count=2", 2), ("Orc.ac=9", 2)];
    // It goes back to a shape that it has had.
    let changes = changes.into_iter().chain([("Orc.count=4", 2)]);
    for (setting, compiled) in changes {
        scenario.set(setting).unwrap();
        let quick = workbench::estimate(&mut estimator, &scenario, 200, options.clone()).unwrap();
        let own = scenario.odds(&options.clone().runs(200)).unwrap();
        assert_eq!((&quick.wins, &quick.rounds, &quick.measures), (&own.wins, &own.rounds, &own.measures), "{setting}");
        assert_eq!(estimator.compiled, compiled, "{setting}");
        assert!(!rounds.contains(&own.rounds), "{setting} changes nothing");
        rounds.push(own.rounds);
    }
}

#[test]
fn best_play_tells_of_ever_larger_samples_and_that_changes_no_result() {
    // No solver can hold the states of this count.
    let rules = "var n = 0\nbattle { for i in 1..6 { n = n * 99 + roll(d99)
        if choose stop in bool for first(sides[1]) else false { break } }\nwin sides[1 + n mod 2] }";
    let (scenario, options) = (custom(rules, PAIR).unwrap(), Options::new().best("us").think(10).seed(1));
    let heard = Arc::new(Mutex::new(Vec::new()));
    let log = heard.clone();
    let aloud = options.clone().estimates(move |odds| log.lock().unwrap().push(odds.runs.unwrap()));
    let (told, silent) = (scenario.odds(&aloud).unwrap(), scenario.odds(&options).unwrap());
    assert_eq!((&told.wins, told.runs), (&silent.wins, silent.runs));
    let heard = heard.lock().unwrap();
    assert!(heard.len() > 5 && heard[0] < 50 && heard.is_sorted(), "{heard:?}");
    assert_eq!(heard.last().copied(), silent.runs);
}

#[test]
fn best_play_goes_straight_to_a_search_only_where_solving_is_far_out_of_reach() {
    let starts_to_solve = |example: &str, side: &str| {
        let first = Arc::new(Mutex::new(None));
        let heard = first.clone();
        let stop_at_once = move |progress: warodds::Progress| {
            heard.lock().unwrap().get_or_insert(progress.unit == "states");
            false
        };
        let options = Options::new().best(side).runs(1).seed(1).monitor(stop_at_once);
        assert!(Scenario::load(example).unwrap().odds(&options).is_err());
        first.lock().unwrap().unwrap()
    };
    assert!(!starts_to_solve("white-dragon", "party"));
    // This one is solved within the attempt, though its forecast is several times that.
    assert!(starts_to_solve("axis-allies", "attacker"));
}
