//! Whole lineups that `tune` proposes for a side.

use warodds::{Report, Tuning};

use crate::*;

const RULES: &str = "unit { power = 1, cost = 1, wave = 1, kind = \"\" }
battle { rounds 50 { for u in units where not over { if chance(1, 2) { random(u.foes).health -= u.power } } } }";
const LIBRARY: &str = "name,health,power,cost,kind
Rat,3,1,1,beast\nBat,2,2,1,beast\nDog,6,2,2,beast\nWolf,9,3,3,beast\nBoar,14,3,4,beast\nBear,22,5,7,beast
Lion,18,6,7,beast\nElk,16,4,5,beast\nGhost,12,4,9,undead\n";

fn fight() -> Scenario {
    let toml = "rules = 'game.rules'\nlibrary = ['units.csv']
[sides]\nus = [{ name = 'Hero', health = 30, power = 5, count = 2 }]\nthem = []";
    load(&[("fight.toml", toml.as_bytes()), ("game.rules", RULES.as_bytes()), ("units.csv", LIBRARY.as_bytes())])
        .unwrap()
}

fn proposed(fill: &str, each: Option<&str>, goal: &str, budgets: &[&str]) -> Result<Tuning> {
    fight().propose((fill, each), &[goal], budgets, 3, &Options::new().seed(1))
}

#[test]
fn unlike_mixed_lineups_meet_the_goal_when_they_are_fought_afresh() {
    let found = proposed("them=* where kind=beast", None, "us=60%..80%", &[]).unwrap_or_else(|error| panic!("{error}"));
    let words = Vec::from_iter(found.top.iter().map(|best| best.lineup.as_deref().unwrap()));
    assert!(words.len() == 3 && words.iter().all(|it| it.contains(" + ") && !it.contains("Ghost")), "{words:?}");
    let leader = |words: &str| words.split(" + ").next().unwrap().rsplit(' ').next().unwrap().to_owned();
    assert_eq!(std::collections::HashSet::<_>::from_iter(words.iter().map(|it| leader(it))).len(), 3, "{words:?}");
    for best in &found.top {
        let mut again = fight();
        let setting = serde_json::to_value(&best.set).unwrap();
        again.set(&format!("them={}", setting["them"].as_str().unwrap())).unwrap();
        let wins = again.odds(&Options::new().runs(20_000).seed(9)).unwrap().wins["us"].p;
        assert!((0.59..0.81).contains(&wins), "{wins}\n{}", found.to_text());
    }
}

#[test]
fn a_lineup_keeps_within_a_budget_and_has_a_group_for_each_value() {
    let found = proposed("them=*", None, "them=max", &["them.cost=12"]).unwrap_or_else(|error| panic!("{error}"));
    assert!(found.top.iter().all(|best| (8.0..=12.0).contains(&best.spent["them.cost"])), "{}", found.to_text());
    let day = proposed("them=*", Some("wave=1..2"), "us=40%..90%", &[]).unwrap().best.lineup.unwrap();
    assert!(day.starts_with("wave 1: ") && day.contains("; wave 2: "), "{day}");
}

#[test]
fn a_wrong_side_filter_or_stat_is_named() {
    let said = |fill, each| proposed(fill, each, "us=50%", &[]).unwrap_err().to_string();
    assert!(said("thme=*", None).contains("no side is called `thme`"));
    assert!(said("them=* where kind=fish", None).contains("kind=fish"));
    assert!(said("them=*", Some("day=1..2")).contains("`day` is no stat"));
    assert!(said("them=*", Some("wave=1..999")).contains("999 values"));
}

#[test]
fn a_goal_that_only_a_swarm_of_a_few_like_kinds_can_meet_is_met() {
    let party = "{ like = 'Barbarian' }, { like = 'Monk' }, { like = 'Bard' }, { like = 'Warlock' }";
    for (level, filter) in [(3, "name=Skeleton|Zombie"), (4, "name=Goblin|Wolf")] {
        let party = party.replace(" }", &format!(", level = {level} }}"));
        let fight =
            Scenario::from_toml(&format!("rules = 'd20'\n[sides]\nparty = [{party}]\nmonsters = []"), "").unwrap();
        let (fill, options) = (format!("monsters=* where {filter}"), Options::new().runs(2000).seed(1));
        let found = fight.propose((&fill, None), &["hard"], &[""; 0], 3, &options).unwrap();
        assert!(found.reached, "{}", found.to_text());
    }
}
