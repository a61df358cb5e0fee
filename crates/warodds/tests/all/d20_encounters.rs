//! Random legal encounters, which must end with no error and no draw. `WARODDS_CASES` sets how many.

use warodds::{LIBRARIES, Shipped};

use crate::d20_classes::CLASSES;
use crate::*;

const GROUNDS: [&str; 9] = [
    "",
    "flanking = true",
    "distance = 30",
    "distance = 120",
    "map = 'room'",
    "map = 'corridor'",
    "map = 'cave'",
    "map = 'bridge'",
    "map = 'road'",
];

fn encounter(seed: u64, monsters: &[toml::Value]) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let level = random.u32(1..=20);
    let party = (0..random.usize(1..=4))
        .map(|n| format!("{{ name = 'P{n}', like = '{}', level = {level} }},", CLASSES[random.usize(..12)]));
    let party = String::from_iter(party);
    let foes = (0..random.usize(1..=2)).map(|n| {
        let like = &monsters[random.usize(..monsters.len())]["name"];
        format!("{{ name = 'M{n}', like = {like}, count = {} }},", random.u32(1..=2))
    });
    let foes = String::from_iter(foes);
    let params = GROUNDS[seed as usize % GROUNDS.len()];
    format!("rules = 'd20'\nparams = {{ {params} }}\n[sides]\nparty = [{party}]\nmonsters = [{foes}]")
}

#[test]
fn a_random_encounter_has_a_winner() {
    let library: toml::Table = Shipped::find(LIBRARIES, "d20/monsters").unwrap().text.parse().unwrap();
    for seed in 0..std::env::var("WARODDS_CASES").map_or(18, |cases| cases.parse().unwrap()) {
        let text = encounter(seed, library["units"].as_array().unwrap());
        let odds = Scenario::from_toml(&text, "").and_then(|it| it.odds(&Options::new().runs(3).seed(seed)));
        let odds = odds.unwrap_or_else(|error| panic!("{text}\n{error}"));
        assert!(odds.wins["party"].p + odds.wins["monsters"].p > 0.999, "{text}");
    }
}

#[test]
fn six_hundred_units_with_casters_can_fight() {
    let sides = "party = [{ like = 'Guard', count = 296 }, { like = 'Wizard', level = 5, count = 4 }]\n\
                 horde = [{ like = 'Goblin', count = 298 }, { like = 'Mage', count = 2 }]";
    let scenario = Scenario::from_toml(&format!("rules = 'd20'\n[sides]\n{sides}"), "").unwrap();
    let odds = scenario.odds(&Options::new().runs(1).seed(1)).unwrap();
    assert_near(odds.wins["party"].p + odds.wins["horde"].p, 1.0);
}
