//! The `wargame` rules, against two public calculators and against sums that do not use the engine.

use warodds::{Measure, Method, Options, Scenario};

use crate::*;

/// A fight of two lists of models. `Gun` is a weapon with some keys, which `; ` separates.
fn fight(params: &str, gun: &str, attackers: &str, defenders: &str) -> Odds {
    solved(&format!(
        "rules = 'wargame'\nparams = {{ {params} }}\nsides = {{ attacker = [{attackers}], defender = [{defenders}] }}\n\
         measures = {{ slain = 'slain(defender)', lost = 'sum(u in defender.roster of u.start_health - u.health)' }}\n\
         [[weapons]]\nname = 'Gun'\n{}",
        gun.replace("; ", "\n")
    ))
}

fn volley(gun: &str, attacker: &str, defender: &str) -> Odds {
    let attackers = format!("{{ name = 'A', toughness = 4, weapons = 'Gun', {attacker} }}");
    fight("one_volley = true", gun, &attackers, &format!("{{ name = 'D', {defender} }}"))
}

/// The mean damage of one model's gun to a model of toughness 4 that cannot die.
fn damage(gun: &str, attacker: &str, defender: &str) -> f64 {
    measure(&volley(gun, attacker, &format!("health = 99, toughness = 4, {defender}")), "lost")
}

/// The chance that a measure is 0, 1, 2 and so on.
#[track_caller]
fn assert_spread(odds: &Odds, name: &str, expected: &[f64], tolerance: f64) {
    let Some(Measure::Amount(amount)) = &odds.measures[name] else { panic!("`{name}` is not a number") };
    for (value, expected) in (0..).map(f64::from).zip(expected) {
        let found = amount.histogram.iter().find(|bar| bar.0 == value).map_or(0.0, |bar| bar.1);
        assert!((found - expected).abs() <= tolerance, "{value} has {found}, and not {expected}");
    }
}

/// The figures are from `internal/calculator/testdata/golden_master.json` in
/// github.com/AnNoName1/warhammer40k10thCalc, at 79e9325.
#[test]
fn twenty_shots_at_ten_models_match_a_public_calculator() {
    let shoot = |gun: &str, defender: &str| {
        volley(
            &format!("skill = 3; ap = -1; {gun}"),
            "count = 10",
            &format!("count = 10, health = 2, toughness = 4, save = 3, {defender}"),
        )
    };
    for (gun, defender, mean) in [
        ("attacks = 2; strength = 4; lethal_hits = true", "", 1.833_338_536_598),
        ("attacks = 2; strength = 4; devastating_wounds = true", "", 1.972_224_183_246),
        ("attacks = 2; strength = 4; torrent = true", "", 2.250_000_238_419),
        ("attacks = 2; strength = 4; twin_linked = true", "", 2.250_000_238_419),
        (
            "attacks = 2; strength = 4; torrent = true; devastating_wounds = true; sustained_hits = 2",
            "",
            3.083_333_333_393,
        ),
        ("attacks = 2; strength = 4; damage = 'd6+1'", "", 3.333_210_988_077),
        ("attacks = '2d6'; strength = 4", "", 5.578_495_315_842),
        ("attacks = 2; strength = 8", "", 2.527_777_800_387),
        ("attacks = 2; strength = 4", "cover = true", 0.862_751_892_118),
        ("attacks = 2; strength = 4", "feel_no_pain = 6", 1.139_261_586_795),
        ("attacks = 2; strength = 4", "feel_no_pain = 2", 0.107_479_615_304),
    ] {
        let found = measure(&shoot(gun, defender), "slain");
        assert!((found - mean).abs() < 1e-9, "{gun}, {defender}: {found} is not {mean}");
    }
    let sustained = [0.040_379_343_536, 0.224_719_871_595, 0.350_897_268_994, 0.250_571_105_193, 0.101_585_157_852];
    assert_spread(&shoot("attacks = 2; strength = 4; sustained_hits = 2", ""), "slain", &sustained, 1e-9);
}

/// The figures are from `UnitTests/CombatMath_Test.cs` in github.com/loganmj/WarhammerCombatMathLibrary, at 20a66ff.
#[test]
fn models_slain_match_a_second_calculator() {
    let squad = "count = 10, health = 2, toughness = 4, save = 3";
    let odds = volley("attacks = 8; skill = 2; strength = 6; ap = -2; damage = 3", "", squad);
    assert_spread(&odds, "slain", &[0.0247, 0.1162, 0.2393, 0.2815, 0.2070, 0.0974, 0.0287, 0.0048, 0.0004], 5e-5);

    // It gives the chances of at least one and of at least two, 0.1813 and 0.0026.
    let squad = "count = 5, health = 3, toughness = 5, save = 2, invulnerable = 4";
    let odds = volley("attacks = 2; skill = 3; strength = 4; ap = -1", "count = 10", squad);
    assert_spread(&odds, "slain", &[1.0 - 0.1813, 0.1813 - 0.0026], 1e-4);
}

#[test]
fn the_examples_solve_with_no_flag() {
    let odds = Scenario::load("wargame-volley").unwrap().odds(&Options::new()).unwrap();
    assert_eq!(odds.method, Method::Exact);
    // A shot hits on 3+, wounds on 3+ and gets past a 5+ save, so it kills 8 times in 27.
    let mut spread = vec![(19.0_f64 / 27.0).powi(20)];
    for slain in 0..9 {
        spread.push(spread[slain] * (20 - slain) as f64 / (slain + 1) as f64 * 8.0 / 19.0);
    }
    assert_spread(&odds, "Models slain", &spread, 1e-12);

    let odds = Scenario::load("wargame").unwrap().odds(&Options::new()).unwrap();
    assert_eq!(odds.method, Method::Exact);
    assert!(odds.wins.values().all(|wins| (0.1..0.9).contains(&wins.p)));
}

#[test]
fn strength_is_compared_with_toughness() {
    for (strength, faces) in [(1, 1), (2, 1), (3, 2), (4, 3), (5, 4), (7, 4), (8, 5), (20, 5)] {
        assert_near(damage(&format!("torrent = true; strength = {strength}"), "", ""), f64::from(faces) / 6.0);
    }
}

#[test]
fn hit_rolls_have_capped_modifiers_and_one_reroll() {
    for (gun, attacker, defender, hits) in [
        ("skill = 4", "hit_modifier = 3", "", 4.0 / 6.0),
        ("skill = 4", "hit_modifier = -1", "stealth = true", 2.0 / 6.0),
        ("skill = 4", "hit_modifier = 2", "stealth = true", 4.0 / 6.0),
        ("skill = 4", "", "stealth = true", 2.0 / 6.0),
        ("skill = 2", "hit_modifier = 1", "", 5.0 / 6.0),
        ("skill = 6", "hit_modifier = -1", "", 1.0 / 6.0),
        ("skill = 6; critical_hit = 5", "", "", 2.0 / 6.0),
        ("skill = 4", "reroll_hits = 'ones'", "", 7.0 / 12.0),
        ("skill = 4", "reroll_hits = 'failures'", "", 3.0 / 4.0),
        ("skill = 4", "reroll_hits = 'failures', hit_modifier = -1", "", 5.0 / 9.0),
        ("skill = 4; sustained_hits = 'd3'", "hit_modifier = 1", "", 4.0 / 6.0 + 2.0 / 6.0),
        ("skill = 4; sustained_hits = 2", "reroll_hits = 'non_criticals'", "", 0.5 + 5.0 / 6.0 * 5.0 / 6.0),
    ] {
        assert_near(damage(&format!("strength = 4; {gun}"), attacker, defender), hits / 2.0);
    }
}

#[test]
fn wound_rolls_have_anti_and_rerolls() {
    for (gun, attacker, defender, wounds) in [
        ("strength = 4", "wound_modifier = -2", "", 2.0 / 6.0),
        ("strength = 8", "wound_modifier = 1", "", 5.0 / 6.0),
        ("strength = 2; anti = { vehicle = 3 }", "wound_modifier = -1", "keywords = 'vehicle'", 4.0 / 6.0),
        ("strength = 2; anti = { vehicle = 3 }", "", "", 1.0 / 6.0),
        ("strength = 2; anti = { vehicle = 4, fly = 2 }", "", "keywords = ['vehicle', 'fly']", 5.0 / 6.0),
        ("strength = 4; twin_linked = true", "reroll_wounds = 'ones'", "", 3.0 / 4.0),
        ("strength = 4; anti = { infantry = 4 }; devastating_wounds = true", "", "invulnerable = 2", 0.5),
    ] {
        assert_near(damage(&format!("torrent = true; {gun}"), attacker, defender), wounds);
    }
    // A lethal hit is not a critical wound, so it can be saved.
    let gun = "skill = 6; strength = 4; lethal_hits = true; devastating_wounds = true";
    assert_near(damage(gun, "", "save = 2"), 1.0 / 36.0);
}

#[test]
fn the_better_save_is_taken() {
    for (gun, defender, failing_faces) in [
        ("ap = 0", "save = 3, cover = true", 2),
        ("ap = -1", "save = 3, cover = true", 2),
        ("ap = 0", "save = 4, cover = true", 2),
        ("ignores_cover = true", "save = 4, cover = true", 3),
        ("ap = 0", "save = 5, cover = true, save_modifier = 1", 3),
        ("ap = -2", "save = 5, cover = true, save_modifier = 1", 4),
        ("ap = 0", "save = 2, save_modifier = 1", 1),
        ("ap = -4", "save = 3", 6),
        ("ap = -4", "save = 3, invulnerable = 5, cover = true", 4),
        ("ap = 0", "save = 3, invulnerable = 5", 2),
    ] {
        let gun = format!("torrent = true; strength = 4; {gun}");
        assert_near(damage(&gun, "", defender), f64::from(failing_faces) / 12.0);
    }
}

#[test]
fn range_and_reductions_change_attacks_and_damage() {
    // The squads are 18 inches apart.
    for (gun, defender, mean) in [
        ("range = 17", "", 0.0),
        ("range = 0", "", 0.0),
        ("range = 18; rapid_fire = 2; melta = 2", "", 1.0),
        ("range = 36; rapid_fire = 'd3'; melta = 2", "", 9.0),
        ("damage = 'd3'", "damage_reduction = 1", 4.0 / 3.0),
        ("range = 36; damage = 5; melta = 2", "halves_damage = true, damage_reduction = 1", 4.0),
        ("damage = 3", "feel_no_pain = 5", 2.0),
        ("blast = true", "count = 4", 1.0),
        ("blast = true", "count = 10", 3.0),
    ] {
        assert_near(damage(&format!("torrent = true; strength = 4; {gun}"), "", defender), mean / 2.0);
    }
}

#[test]
fn melee_has_its_own_weapons_and_no_cover_or_stealth() {
    let odds = fight(
        "one_volley = true, distance = 0",
        "range = 0; strength = 4",
        "{ name = 'A', toughness = 4, weapons = ['Gun', 'Battle rifle'] }",
        "{ name = 'D', toughness = 4, save = 4, cover = true, stealth = true }",
    );
    assert_near(measure(&odds, "slain"), 1.0 / 8.0);
}

#[test]
fn a_target_keeps_its_size_and_toughness_through_a_volley() {
    // Both blasts get their extra attack, though the first may leave fewer than five models.
    let odds = volley("torrent = true; strength = 4; blast = true", "count = 2", "count = 5, toughness = 4");
    assert_near(measure(&odds, "slain"), 2.0);

    // The leader falls last, and is wounded on 4+ even once the guard is gone.
    let odds = fight(
        "one_volley = true",
        "attacks = 2; torrent = true; strength = 4",
        "{ name = 'A', toughness = 4, weapons = 'Gun' }",
        "{ name = 'Chief', toughness = 8, leader = true }, { name = 'Guard', toughness = 4 }",
    );
    assert_near(odds.units[1].survives.unwrap().p, 3.0 / 4.0);
    assert_near(odds.units[2].survives.unwrap().p, 1.0 / 4.0);
}

#[test]
fn profiles_go_in_order_and_devastating_wounds_last() {
    // Two models of 2 wounds both die only if the light attacks come together. Each attack wounds with 5/6.
    let odds = fight(
        "one_volley = true",
        "torrent = true; strength = 8",
        "{ name = 'A', toughness = 4, weapons = ['Gun', { like = 'Gun', damage = 2 }, 'Gun'] }",
        "{ name = 'D', count = 2, health = 2, toughness = 4 }",
    );
    assert_near(odds.wins["attacker"].p, 125.0 / 216.0);

    // One light wound and then the heavy one kill a model and no more. The other way round, a third wound is lost.
    let lost = |gun: &str| {
        let odds = fight(
            "one_volley = true",
            &format!("torrent = true; strength = 8; damage = 2; anti = 2; {gun}"),
            "{ name = 'A', toughness = 4, weapons = ['Gun', { torrent = true, strength = 8 }] }",
            "{ name = 'D', count = 2, health = 2, toughness = 4 }",
        );
        measure(&odds, "lost")
    };
    assert_near(lost(""), (25.0 * 3.0 + 5.0 * 2.0 + 5.0) / 36.0);
    assert_near(lost("devastating_wounds = true"), (25.0 * 2.0 + 5.0 * 2.0 + 5.0) / 36.0);
}

/// The spread of the sum of two counts.
fn add(a: &[f64], b: &[f64]) -> Vec<f64> {
    let mut sum = vec![0.0; a.len() + b.len() - 1];
    for (i, p) in a.iter().enumerate() {
        for (j, q) in b.iter().enumerate() {
            sum[i + j] += p * q;
        }
    }
    sum
}

fn repeat(spread: &[f64], times: usize) -> Vec<f64> {
    (0..times).fold(vec![1.0], |sum, _| add(&sum, spread))
}

fn mix(parts: &[(f64, Vec<f64>)]) -> Vec<f64> {
    let longest = parts.iter().map(|(_, spread)| spread.len()).max().unwrap();
    (0..longest).map(|n| parts.iter().map(|(p, spread)| p * spread.get(n).unwrap_or(&0.0)).sum()).collect()
}

#[test]
fn every_ability_at_once_matches_a_convolution() {
    let odds = volley(
        "attacks = 'd3'; skill = 3; strength = 4; ap = -1; damage = 'd3'; critical_hit = 5; sustained_hits = 'd3'; \
         lethal_hits = true; twin_linked = true; anti = { infantry = 5 }; devastating_wounds = true",
        "count = 2, reroll_hits = 'ones'",
        "count = 4, health = 3, toughness = 4, save = 3, feel_no_pain = 5",
    );
    let d3 = |spread: &[f64]| mix(&[1, 2, 3].map(|times| (1.0 / 3.0, repeat(spread, times))));
    // With the reroll, a wound roll is critical with 1/2 and plain with 1/4. Half of the saves fail.
    let hit = vec![3.0 / 8.0, 5.0 / 8.0];
    let critical = add(&[0.5, 0.5], &d3(&hit));
    let attack = mix(&[(4.0 / 18.0, vec![1.0]), (7.0 / 18.0, hit), (7.0 / 18.0, critical)]);
    let points = d3(&[1.0 / 3.0, 2.0 / 3.0]);

    let (mut lost, mut parts) = (vec![1.0], Vec::new());
    for unsaved in repeat(&d3(&attack), 2) {
        parts.push((unsaved, lost.clone()));
        let mut next = vec![0.0; 13];
        for (before, p) in lost.iter().enumerate() {
            for (dealt, q) in points.iter().enumerate() {
                next[(before + dealt).min(before / 3 * 3 + 3).min(12)] += p * q;
            }
        }
        lost = next;
    }
    assert_spread(&odds, "lost", &mix(&parts), 1e-12);
}

#[test]
fn traded_volleys_match_a_recurrence() {
    let odds = fight(
        "",
        "strength = 4",
        "{ name = 'A', count = 3, health = 2, toughness = 4, weapons = 'Gun' }",
        "{ name = 'D', count = 5, toughness = 3, weapons = 'Gun' }",
    );
    // The attacker's chance with some wounds left on each side. Its shots wound with 1/3, and the defender's with 1/4.
    let mut wins = [[0.0; 6]; 7];
    for ours in 1..=6_usize {
        wins[ours][0] = 1.0;
        for theirs in 1..=5_usize {
            let (mut won, mut unchanged) = (0.0, 0.0);
            for (dealt, p) in repeat(&[2.0 / 3.0, 1.0 / 3.0], ours.div_ceil(2)).iter().enumerate() {
                let left = theirs.saturating_sub(dealt);
                for (taken, q) in repeat(&[0.75, 0.25], left).iter().enumerate() {
                    if dealt + taken == 0 {
                        unchanged = p * q;
                    } else {
                        won += p * q * wins[ours.saturating_sub(taken)][left];
                    }
                }
            }
            wins[ours][theirs] = won / (1.0 - unchanged);
        }
    }
    assert_near(odds.wins["attacker"].p, wins[6][5]);
}

#[test]
fn blast_and_cleave_have_a_number() {
    // Each attack hits, and slays on a 4+.
    let slain = |gun: &str, distance: u32| {
        let gun = format!("torrent = true; strength = 4; {gun}");
        let (attacker, defenders) =
            ("{ name = 'A', toughness = 4, weapons = 'Gun' }", "{ name = 'D', toughness = 4, count = 14 }");
        measure(&fight(&format!("one_volley = true, distance = {distance}"), &gun, attacker, defenders), "slain")
    };
    for (blast, attacks) in [("false", 1.0), ("0", 1.0), ("true", 3.0), ("1", 3.0), ("3", 7.0)] {
        assert_near(slain(&format!("blast = {blast}"), 9), attacks / 2.0);
    }
    assert_near(slain("range = 0; cleave = 2", 0), 5.0 / 2.0);
}

#[test]
fn blast_is_still_true_or_false_to_house_rules_and_settings() {
    let rules = "extends 'wargame'\nconst bomb = Weapon(strength = 4, blast = true)\nfn is_wide(w: Weapon) -> bool = w.blast\n\
                 measure 'x' = count(w in first(attacker).weapons where is_wide(w) and w.blast == true and (w.blast or w.torrent) and bomb.blast)";
    let rest = "params.max_rounds = 1\nweapons = [{ name = 'Gun', strength = 4 }]\n\
                sides = { attacker = { name = 'A', toughness = 4, weapons = 'Gun' }, defender = { name = 'D', toughness = 4 } }";
    for (value, is_wide) in [("true", 1.0), ("2", 1.0), ("no", 0.0), ("0", 0.0)] {
        let mut scenario =
            custom(&rules.replace("measure 'x'", "measure \"x\""), rest).unwrap_or_else(|error| panic!("{error}"));
        scenario.set(&format!("Gun.blast={value}")).unwrap();
        assert_eq!(measure(&exact(&scenario), "x"), is_wide);
    }
}

#[test]
fn in_the_eleventh_edition_cover_worsens_the_skill() {
    // Half of the hits wound, and half of those are saved, since cover no longer helps a save.
    let hits = |gun: &str, attacker: &str, defender: &str| {
        let attacker = format!("{{ name = 'A', toughness = 4, weapons = 'Gun', {attacker} }}");
        let defender = format!("{{ name = 'D', health = 99, toughness = 4, save = 4, {defender} }}");
        4.0 * measure(
            &fight(
                "one_volley = true, edition = 11",
                &format!("attacks = 6; strength = 4; {gun}"),
                &attacker,
                &defender,
            ),
            "lost",
        )
    };
    for (gun, attacker, defender, expected) in [
        ("skill = 3", "", "cover = true", 3.0),
        ("skill = 3", "", "stealth = true", 3.0),
        ("skill = 3", "", "cover = true, stealth = true", 3.0),
        ("skill = 3", "hit_modifier = -2", "cover = true", 2.0),
        ("skill = 6", "", "cover = true", 1.0),
        ("skill = 3; ignores_cover = true", "", "stealth = true", 4.0),
        ("skill = 3; psychic = true", "hit_modifier = -1", "cover = true", 4.0),
    ] {
        assert_near(hits(gun, attacker, defender), expected);
    }
}

#[test]
fn a_one_shot_weapon_fires_once() {
    let attacker = "{ name = 'A', toughness = 4, weapons = 'Gun' }";
    let odds = fight(
        "max_rounds = 3",
        "torrent = true; strength = 4; one_shot = true",
        attacker,
        "{ name = 'D', health = 9, toughness = 4 }",
    );
    assert_near(measure(&odds, "lost"), 0.5);
}
