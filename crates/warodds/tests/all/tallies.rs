//! Tallies by key, and measures for each item of a list.

use crate::*;

const RULES: &str = "record Spell { name: text, power: dice }\nunit { spells: [Spell] = [], tally damage by Spell }\n\
                     battle { let u = first(units); for n in 1..3 { let spell = random(u.spells); u.damage[spell] += roll(spell.power) }; u.damage += 1 }\n\
                     measure \"{spell} was cast\" for spell in first(units).spells = first(units).damage[spell] > 0";
const SIDES: &str = "spells = [{ name = 'Bolt', power = 'd6' }, { name = 'Zap', power = 2 }, { name = 'Hex', power = 1 }]\n[sides]\n\
                     us = [{ name = 'A', health = 1, spells = ['Bolt', 'Zap'] }]\nthem = [{ name = 'B', health = 1 }]";

#[test]
fn each_key_has_its_mean_and_the_total_has_them_all() {
    let scenario = custom(RULES, SIDES).unwrap();
    let (solved, sampled) = (exact(&scenario), scenario.odds(&Options::new().runs(200_000).seed(1)).unwrap());
    for (key, expected) in [("Bolt", 1.5 * 3.5), ("Zap", 1.5 * 2.0)] {
        assert_near(solved.units[0].tallies_by_key["damage"][key].mean, expected);
        assert!((sampled.units[0].tallies_by_key["damage"][key].mean - expected).abs() < 0.05);
    }
    assert_near(solved.units[0].tallies["damage"].unwrap().mean, 1.5 * 5.5 + 1.0);
    assert!(solved.units[1].tallies_by_key["damage"].is_empty());
    assert!(solved.to_csv().contains("tally_by_key,A.damage[Zap],3"));

    let replay = scenario.replay(1, &Options::new().seed(1)).unwrap();
    assert_eq!(replay.units[0].tallies_by_key["damage"].values().sum::<i64>() + 1, replay.units[0].tallies["damage"]);
}

#[test]
fn a_measure_for_each_item_follows_the_list() {
    let mut scenario = custom(RULES, SIDES).unwrap();
    let odds = exact(&scenario);
    assert!(odds.measures.keys().eq(["Bolt was cast", "Zap was cast"]));
    assert_near(measure(&odds, "Zap was cast"), 7.0 / 8.0);
    scenario.set("A.spells+=Hex").unwrap();
    assert_near(measure(&exact(&scenario), "Hex was cast"), 19.0 / 27.0);
}
