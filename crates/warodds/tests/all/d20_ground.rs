//! Distance, grapples, auras and fights that start in the middle.

use crate::d20::{fight, fight_with};
use crate::*;

const BLOW: &str = "attacks = [{ automatic = true, damage = 10 }]";
const SWORD: &str = "attacks = [{ hit = 0, damage = 10 }]";

fn lost(odds: &Odds, unit: usize) -> f64 {
    100.0 - odds.units[unit].health.as_ref().unwrap().mean
}

#[test]
fn a_unit_closes_in_and_shoots_until_it_can_strike() {
    let far = |keys: &str| lost(&fight_with("max_rounds = 3, distance = 95", &[keys], &["speed = 0"]), 1);
    assert_eq!(far(BLOW), 20.0);
    assert_eq!(far(&format!("{BLOW}, speed = 15")), 0.0);
    // The first throw is from 65 feet, at a disadvantage, and the second from 35.
    let thrower =
        format!("{BLOW}, ranged_attacks = [{{ hit = 0, damage = 4, ranged = true, range = 40, long_range = 80 }}]");
    assert_near(far(&thrower), 1.0 + 2.0 + 10.0);
}

#[test]
fn breaking_away_draws_an_opportunity_attack() {
    let archer = "speed = 40, attacks = [{ hit = 0, damage = 10, ranged = true }]";
    let odds = fight_with("max_rounds = 1, distance = 5", &[archer], &[SWORD]);
    assert_eq!([lost(&odds, 0), lost(&odds, 1)].map(f64::round), [5.0, 5.0]);
}

#[test]
fn a_unit_flees_at_its_share_of_health() {
    let odds = fight(9, &[BLOW], &["flees_at = '75%'"]);
    assert_eq!((odds.wins["us"].p, lost(&odds, 1), odds.units[1].survives.unwrap().p), (1.0, 30.0, 1.0));
}

#[test]
fn a_grapple_lasts_until_it_is_broken_and_opens_the_way_to_a_swallow() {
    let grab = "{ automatic = true, condition = 'grappled', also = 'restrained', escape = 11, uses = 1 }";
    assert_near(lost(&fight(2, &[&format!("attacks = [{grab}]")], &[BLOW]), 0), 20.0);
    // If the hold hurts, it spends its turns on an even chance to escape, so it strikes in round 2 half of the time.
    let squeeze = grab.replace("uses", "ongoing = { damage = 1 }, uses");
    assert_near(lost(&fight(2, &[&format!("attacks = [{squeeze}]")], &[BLOW]), 0), 5.0);
    let swallow = "{ automatic = true, needs = ['grappled'], swallows = true, ongoing = { damage = 7 } }";
    let odds = fight(3, &[&format!("actions = [{swallow}], attacks = [{grab}]")], &[""]);
    assert_near(lost(&odds, 1), 0.5 * 14.0);
}

#[test]
fn a_condition_spares_some_creatures_and_can_worsen() {
    let gaze = |keys: &str| {
        let gaze = "attacks = [{ save = 'con', dc = 11, condition = 'restrained', repeat_save = true, worsens_to = 'petrified', spares = ['undead'] }]";
        fight(1, &[gaze], &[keys]).wins["us"].p
    };
    assert_near(gaze(""), 0.25);
    assert_near(gaze("creature = 'undead'"), 0.0);
}

#[test]
fn an_aura_works_at_the_start_of_a_turn_and_the_undead_hold_on() {
    assert_eq!(lost(&fight(2, &["auras = [{ automatic = true, damage = 3, range = 5 }]"], &[""]), 1), 6.0);
    let fells = |kind: &str| {
        let blow = format!("attacks = [{{ automatic = true, damage = 10, type = '{kind}' }}]");
        fight(1, &[&blow], &["health = 5, undead_fortitude = true"]).wins["us"].p
    };
    assert_near(fells("slashing"), 0.7);
    assert_near(fells("radiant"), 1.0);
}

#[test]
fn optional_rules_are_params() {
    assert_near(lost(&fight_with("max_rounds = 1, flanking = true", &[SWORD, ""], &[""]), 2), 7.5);
    let die = "attacks = [{ hit = 0, damage = 'd10' }]";
    assert_near(
        lost(&fight_with("max_rounds = 1, maximised_criticals = true", &[die], &[""]), 1),
        0.5 * 5.5 + 0.05 * 10.0,
    );
    // The first of three sure hits downs it, and the next two are four failed saves.
    let brute = "targets = 'first', attacks = [{ hit = 99, damage = 5, count = 3 }]";
    let odds =
        fight_with("max_rounds = 1, attack_the_downed = true", &[brute], &["health = 5, death_saves = true", ""]);
    assert!(odds.units[1].survives.unwrap().p < 0.15);
}

#[test]
fn a_fight_starts_with_uses_spent() {
    let breath =
        |keys: &str| lost(&fight(1, &[&format!("actions = [{{ automatic = true, damage = 30, {keys} }}]")], &[""]), 1);
    assert_near(breath("recharge = 5, discharged = true"), 10.0);
    assert_eq!([breath("uses = 2, spent = 1"), breath("uses = 2, spent = 2")], [30.0, 0.0]);
}
