use warodds::{Options, Scenario};

use crate::*;

fn duel(rules: &str, params: &str, first: &str, second: &str) -> Odds {
    solved(&format!(
        "rules = '{rules}'\nparams = {{ {params} }}\n[sides]\na = [{{ name = 'A', {first} }}]\nb = [{{ name = 'B', {second} }}]"
    ))
}

fn health(odds: &Odds, unit: usize) -> f64 {
    odds.units[unit].health.as_ref().unwrap().mean
}

#[test]
fn every_example_and_starter_runs() {
    let starters =
        warodds::RULES.iter().map(|rules| Scenario::from_toml(&warodds::starter(rules.name).unwrap(), "").unwrap());
    for scenario in warodds::EXAMPLES.iter().map(|example| Scenario::load(example.name).unwrap()).chain(starters) {
        let odds = scenario.odds(&Options::new().runs(300).seed(1)).unwrap();
        let ended = odds.wins.values().map(|wins| wins.p).sum::<f64>() + odds.draw.p;
        assert_near(ended, 1.0);
        assert!(odds.draw.p < 1.0, "{}", scenario.title());
        let is_expected = |warning: &String| warning.contains("fights without") || warning.contains("a handful");
        assert!(odds.warnings.iter().all(is_expected), "{:?}", odds.warnings);
        let replay = scenario.replay(1, &Options::new().seed(1)).unwrap();
        assert!(
            !replay.log.is_empty() && replay.log.iter().all(|line| !line.text.contains("failed")),
            "{:?}",
            replay.log
        );
    }
}

#[test]
fn a_risk_attacker_stops_at_its_threshold() {
    // Two dice beat one with 125/216, and a loss leaves the one army at which it stops.
    let odds = duel("risk", "", "health = 2, stop_at = 1", "health = 1");
    assert_near(odds.wins["a"].p, 125.0 / 216.0);
    assert_near(odds.units[0].survives.unwrap().p, 1.0);
}

#[test]
fn a_barrage_comes_first_and_a_retreat_gives_up_the_field() {
    let odds = duel("salvo", "", "hit = 6", "hit = 0, barrage = 2, barrage_hit = 1");
    assert_near(odds.wins["a"].p, 25.0 / 36.0);
    // The defender always hits, so after round 1 the attacker has won or has one unit left.
    let odds = duel("salvo", "attacker_retreats_at = 1", "hit = 3, count = 2", "hit = 6");
    assert_near(odds.wins["a"].p, 0.75);
    assert_near(odds.units[1].survives.unwrap().p, 1.0);
}

#[test]
fn testing_luck_changes_a_wound_and_uses_luck_up() {
    // Luck of 7 holds with 21/36, and then 4 kills at once. Otherwise 1 is lost, and two plain wounds follow.
    let odds = duel(
        "gamebook",
        "",
        "health = 2, skill = 99, luck = 7, least_luck = 7, tests_luck = 'attacking'",
        "health = 4, skill = 0",
    );
    assert_near(odds.rounds.unwrap().mean, 21.0 / 36.0 + 3.0 * 15.0 / 36.0);
    let odds = duel(
        "gamebook",
        "",
        "health = 3, skill = 0, luck = 7, least_luck = 7, tests_luck = 'defending'",
        "health = 4, skill = 99",
    );
    assert_near(odds.rounds.unwrap().mean, 2.0 * 21.0 / 36.0 + 15.0 / 36.0);
}

#[test]
fn wesnoth_specials_work() {
    let sure = |rest: &str| format!("hit = 100, {rest}");
    let lethal = sure("health = 5, strikes = 1, damage = 5");
    assert_near(duel("wesnoth", "", &lethal, &format!("{lethal}, first_strike = true")).wins["b"].p, 1.0);
    assert_near(
        duel("wesnoth", "", &format!("{lethal}, first_strike = true"), &format!("{lethal}, first_strike = true")).wins
            ["a"]
            .p,
        1.0,
    );
    // It drains 3 from a strike of 7, and then 1 from the last 3 health.
    assert_eq!(
        health(
            &duel(
                "wesnoth",
                "",
                &sure("health = 10, max_health = 30, strikes = 2, damage = 7, drain = true"),
                &sure("health = 10, strikes = 0, damage = 0")
            ),
            0
        ),
        14.0
    );
    assert_eq!(
        health(
            &duel(
                "wesnoth",
                "",
                &sure("health = 20, strikes = 1, damage = 1, slow = true"),
                &sure("health = 9, strikes = 2, damage = 7")
            ),
            0
        ),
        12.0
    );
    assert_eq!(
        health(
            &duel(
                "wesnoth",
                "",
                &sure("health = 50, strikes = 1, damage = 1, berserk = true"),
                &sure("health = 99, strikes = 2, damage = 0")
            ),
            1
        ),
        69.0
    );
}

#[test]
fn the_tutorials_three_way_duel_has_the_known_odds() {
    let odds = exact(&Scenario::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/tutorial/truel.toml")).unwrap());
    for (unit, share) in odds.units.iter().zip([25.0, 24.0, 14.0]) {
        assert_near(unit.survives.unwrap().p, share / 63.0);
    }
}

#[test]
fn wesnoth_rounds_damage_once_and_towards_the_base() {
    // By the game's rule: 7.5 is 7 from 6 and 8 from 10, 2.4 is 2 and not half of 5, and only 0 stays below 1.
    let cases = [
        (6, "125%", false, 7),
        (10, "75%", false, 8),
        (4, "120%", true, 2),
        (5, "100%", true, 3),
        (5, "300%", true, 7),
        (1, "20%", true, 1),
        (0, "150%", false, 0),
    ];
    for (damage, modifier, slowed, taken) in cases {
        let odds = solved(&format!(
            "rules = 'wesnoth'\n[sides]\nb = {{ name = 'B', health = 50, strikes = 0, hit = 0, damage = 0 }}\n\
             a = {{ name = 'A', health = 1, strikes = 1, hit = 100, damage = {damage}, modifier = '{modifier}', slowed = {slowed} }}"
        ));
        assert_eq!(odds.units[0].health.as_ref().unwrap().mean, f64::from(50 - taken), "{damage} at {modifier}");
    }
}

#[test]
fn high_rolls_hit_and_a_barrage_passes_over_what_it_cannot_hit() {
    let odds = solved(
        "rules = 'salvo'\nparams = { die = 10, roll_high = true }\n[sides]\n\
         a = { name = 'Destroyer', hit = 9, barrage = 2, barrage_hits_only = 'fighter' }\nb = { name = 'Cruiser', hit = 7 }",
    );
    assert_near(odds.wins["a"].p, 0.2 * 0.6 / (1.0 - 0.8 * 0.6));
}

#[test]
fn guns_fire_once_at_each_aircraft() {
    // Nobody fires after the barrage, so each shot is one chance in six of a loss.
    for (guns, planes, shots) in [(1, 1, 1.0), (1, 2, 2.0), (1, 5, 3.0), (2, 4, 4.0), (2, 7, 6.0)] {
        let odds = solved(&format!(
            "rules = 'salvo'\nparams = {{ max_rounds = 0 }}\nmeasures = {{ lost = '{planes} + 1 - count(a)' }}\n[sides]\n\
             a = [{{ name = 'Tank', hit = 0 }}, {{ name = 'Plane', kind = 'air', hit = 0, count = {planes} }}]\n\
             b = {{ name = 'Gun', count = {guns}, hit = 1, barrage = 3, barrage_once_each = true, barrage_hits_only = 'air' }}"
        ));
        assert_near(measure(&odds, "lost"), shots / 6.0);
    }
    let mut example = Scenario::load("axis-allies").unwrap();
    for setting in ["Fighter.count=0", "max_rounds=0"] {
        example.set(setting).unwrap();
    }
    assert_near(measure(&exact(&example), "Aircraft lost"), 1.0 / 6.0);
}

/// Tries every way to give out the hits, and keeps the one that wastes fewest, with the earliest units hit.
fn best_losses(hits: &[&[&str]], targets: &[(&str, i64)], losses: &mut [i64]) -> Vec<i64> {
    let Some((kinds, rest)) = hits.split_first() else { return losses.to_vec() };
    let mut ways = vec![best_losses(rest, targets, losses)];
    for (unit, (kind, health)) in targets.iter().enumerate() {
        if losses[unit] < *health && (kinds.is_empty() || kinds.contains(kind)) {
            losses[unit] += 1;
            ways.push(best_losses(rest, targets, losses));
            losses[unit] -= 1;
        }
    }
    ways.into_iter().max_by_key(|way| (way.iter().sum::<i64>(), way.clone())).unwrap()
}

#[test]
fn salvo_hits_are_placed_so_that_the_fewest_are_wasted() {
    let lists: [&[&str]; 5] = [&[], &["air"], &["air", "sea"], &["sub", "sea"], &["sub", "air"]];
    let targets = [("air", 1), ("sea", 2), ("land", 1), ("sub", 1), ("air", 1)];
    let defenders: String = targets
        .iter()
        .map(|(kind, health)| format!("{{ name = 'T', kind = '{kind}', health = {health}, hit = 0 }},"))
        .collect();
    for case in (0..625).step_by(13) {
        let hits = [1, 5, 25, 125].map(|place| lists[case / place % 5]);
        let attackers: String =
            hits.iter().map(|kinds| format!("{{ name = 'S', hit = 6, hits_only = {kinds:?} }},")).collect();
        let odds = solved(&format!(
            "rules = 'salvo'\nparams = {{ max_rounds = 1 }}\nsides = {{ a = [{attackers}], b = [{defenders}] }}"
        ));
        let left = odds.units[4..].iter().map(|unit| unit.health.as_ref().unwrap().mean as i64);
        let losses: Vec<i64> = targets.iter().zip(left).map(|((_, health), left)| health - left).collect();
        assert_eq!(losses, best_losses(&hits, &targets, &mut [0; 5]), "{hits:?}");
    }
}

#[test]
fn damage_is_sustained_before_any_unit_is_lost() {
    let odds = solved(
        "rules = 'salvo'\nparams = { max_rounds = 1, sustain = true }\n[sides]\na = { name = 'A', hit = 6, shots = 2 }\n\
         b = [{ name = 'Small', count = 2, hit = 0 }, { name = 'Large', health = 2, hit = 0 }]",
    );
    assert_eq!(
        odds.units[1..].iter().map(|unit| unit.health.as_ref().unwrap().mean).collect::<Vec<_>>(),
        [0.0, 1.0, 1.0]
    );
}
