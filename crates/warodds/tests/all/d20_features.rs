//! The features of classes in small fights. Units act in the order given, and have 100 health and an AC of 11 unless a test
//! says otherwise.

use crate::d20::{fight, fight_with, lost};
use crate::*;

/// It hits half of the time, for 10 and with no dice to double.
const SWORD: &str = "targets = 'first', attacks = [{ hit = 0, damage = 10, type = 'slashing' }]";
/// A save with no bonus fails half of the time.
const BLAST: &str = "attacks = [{ save = 'dex', dc = 11, damage = 20, area = 9, ranged = true }]";
const RAGE: &str = "innate = [{ name = 'Rage', level = 0, feature = true, cast = 'bonus_action', on = 'caster', lasts = 10, \
    uses = 1, effect = { to_damage = 2, resist = ['slashing'], relentless = true, worth = 80 } }]";

#[test]
fn a_magic_weapon_adds_to_both_rolls_and_overcomes_resistance() {
    let odds = fight(1, &[&format!("{SWORD}, weapon_bonus = 2")], &["resist_nonmagical = ['slashing']"]);
    assert_near(lost(&odds, 1), 0.6 * 12.0);
}

#[test]
fn rage_adds_damage_halves_blows_and_allows_frenzy_from_the_next_turn() {
    let frenzy = "bonus_actions = [{ automatic = true, damage = 7, during = 'Rage' }]";
    let odds = fight(2, &[&format!("{SWORD}, {RAGE}, {frenzy}")], &[SWORD]);
    assert_near(lost(&odds, 1), 2.0 * 0.5 * 12.0 + 7.0);
    assert_near(lost(&odds, 0), 2.0 * 0.5 * 5.0);
}

#[test]
fn a_relentless_rage_gets_harder_to_keep_up() {
    let blows = "attacks = [{ automatic = true, damage = 8, count = 2 }]";
    let odds = fight(1, &[&format!("{SWORD}, {RAGE}, wounds = 95")], &[blows]);
    // DC 10 and then DC 15.
    assert_near(odds.units[0].survives.unwrap().p, 0.55 * 0.3);
}

#[test]
fn a_smite_takes_the_highest_slot_that_is_not_wasted() {
    let paladin = format!("{SWORD}, smite = true, slots = [1, 1]");
    assert_near(lost(&fight(1, &[&paladin], &[""]), 1), 5.0 + 0.55 * 13.5);
    assert_near(lost(&fight(1, &[&paladin], &["creature = 'undead'"]), 1), 5.0 + 0.55 * 18.0);
    // The first hit fells its target unaided, so the one slot is still there for the second.
    let twice = "targets = 'first', smite = true, slots = [1], attacks = [{ hit = 0, damage = 10, count = 2 }]";
    assert_near(lost(&fight(1, &[twice], &["health = 10", ""]), 2), 0.5 * (5.0 + 0.55 * 9.0));
}

#[test]
fn brutal_criticals_and_a_slayers_die_have_their_conditions() {
    assert_near(lost(&fight(1, &[&format!("{SWORD}, critical_bonus = 20")], &[""]), 1), 5.0 + 0.05 * 20.0);
    let slayer = format!("{SWORD}, extra_damage = 4, extra_needs_wound = true");
    assert_near(lost(&fight(1, &[&slayer], &[""]), 1), 5.0);
    assert_near(lost(&fight(1, &[&slayer], &["wounds = 1"]), 1), 1.0 + 7.0);
}

#[test]
fn a_stunning_strike_costs_a_point() {
    let stun = "on_hit = { points = 1, save = 'con', dc = 11, condition = 'stunned' }";
    assert_near(lost(&fight(1, &[&format!("{SWORD}, {stun}, points = 1")], &[SWORD]), 0), 0.75 * 5.0);
    assert_near(lost(&fight(1, &[&format!("{SWORD}, {stun}, points = 1, points_used = 1")], &[SWORD]), 0), 5.0);
}

#[test]
fn evasion_auras_advantage_and_rerolls_each_change_a_save() {
    for (feature, expected) in [
        ("evasion = false", 15.0),
        ("evasion = true", 5.0),
        ("save_aura = 4", 0.3 * 20.0 + 0.7 * 10.0),
        ("save_advantage = ['dex']", 12.5),
        ("save_rerolls = 1, wounds = 60", 60.0 + 12.5),
    ] {
        assert_near(lost(&fight(1, &[BLAST], &[feature]), 1), expected);
    }
    let odds = fight(1, &[BLAST], &["save_aura = 4", "", "rank = 'back'"]);
    assert_near(lost(&odds, 2), 13.0);
    assert_near(lost(&odds, 3), 15.0);
}

#[test]
fn an_aura_keeps_a_condition_from_allies() {
    let fright = "targets = 'first', attacks = [{ automatic = true, condition = 'frightened' }]";
    assert_near(lost(&fight(1, &[fright], &[SWORD, ""]), 0), 2.5);
    assert_near(lost(&fight(1, &[fright], &[SWORD, "aura_immune = ['frightened']"]), 0), 5.0);
}

#[test]
fn reactions_deflect_cut_and_strike_back() {
    let bow = "attacks = [{ hit = 0, damage = 10, ranged = true }]";
    assert_near(lost(&fight(1, &[bow], &["deflect = 7"]), 1), 1.5);
    assert_near(lost(&fight(1, &[SWORD], &["deflect = 7"]), 1), 5.0);
    // It tries a d4 against totals of 11, 12 and 13, and that is enough 4, 3 and 2 times in 4.
    assert_near(lost(&fight(1, &[SWORD], &["cutting_words = 'd4', points = 1"]), 1), 10.0 * (10.0 - 2.25) / 20.0);
    assert_near(lost(&fight(1, &[SWORD], &[&format!("{SWORD}, retaliates = true")]), 0), 5.0 + 0.5 * 5.0);
    assert_near(lost(&fight(1, &[&format!("{SWORD}, advantage = true")], &["elusive = true"]), 1), 5.0);
}

#[test]
fn inspiration_is_added_only_to_a_roll_that_it_can_save() {
    let bard = "points = 1, innate = [{ name = 'Song', level = 0, feature = true, cast = 'bonus_action', on = 'others', \
        points = 1, lasts = 9, effect = { inspires = 'd4', worth = 10 } }]";
    // Rolls of 10, 9, 8 and 7 are made good 4, 3, 2 and 1 times in 4.
    assert_near(lost(&fight(1, &[bard, SWORD], &[""]), 2), 10.0 * 12.5 / 20.0);
    let odds = fight(1, &[bard, "initiative_score = 1, attacks = [{ automatic = true, damage = 9 }]"], &[BLAST]);
    assert_near(lost(&odds, 1), 20.0 - 10.0 * 12.5 / 20.0);
}

#[test]
fn metamagic_twins_or_quickens_and_empowering_adds_once() {
    let sorcerer = "metamagic = true, spell_dc = 11, spells = ['Poison Spray']";
    let odds = fight(1, &[&format!("{sorcerer}, points = 1")], &["", ""]);
    assert_near(lost(&odds, 1) + lost(&odds, 2), 6.5);
    assert_near(lost(&fight(1, &[&format!("{sorcerer}, points = 2")], &[""]), 1), 6.5);
    assert_near(lost(&fight(1, &[&format!("{sorcerer}, empowered = ['poison'], spell_modifier = 4")], &[""]), 1), 5.25);
}

#[test]
fn healing_features_give_what_the_rules_say() {
    let cleric = "spells = ['Cure Wounds'], slots = [0, 1], spell_modifier = 3, disciple_of_life = true, wounds = 10";
    let odds = fight(1, &[&format!("{cleric}, blessed_healer = true, supreme_healing = true"), "wounds = 90"], &[""]);
    assert_near(lost(&odds, 1), 90.0 - 16.0 - 3.0 - 4.0);
    assert_near(lost(&odds, 0), 6.0);
    let hands = "points = 25, innate = [{ level = 0, feature = true, on = 'allies', heals_by_points = true }]";
    assert_near(lost(&fight(2, &[hands, "wounds = 90"], &[""]), 1), 65.0);
    let life = "innate = [{ level = 0, feature = true, uses = 1, heal = 50, heals_to_half = true, area = 6 }]";
    let odds = fight(1, &[life, "wounds = 80", "wounds = 75"], &[""]);
    assert_near(lost(&odds, 1), 50.0);
    assert_near(lost(&odds, 2), 55.0);
}

#[test]
fn turning_destroys_only_weak_undead() {
    let cleric = "spell_dc = 11, innate = [{ level = 0, feature = true, uses = 1, area = 6, only = ['undead'], save = 'wis', \
        condition = 'incapacitated', destroys = '1/2' }]";
    let odds = fight(
        1,
        &[cleric],
        &["creature = 'undead', challenge = '1/4'", "creature = 'undead', challenge = 1", "challenge = 0"],
    );
    assert_eq!([1, 2, 3].map(|unit| lost(&odds, unit).round()), [50.0, 0.0, 0.0]);
}

#[test]
fn a_shape_lasts_as_long_as_its_health() {
    let druid = "wounds = 60, shape_attacks = [{ automatic = true, damage = 9 }], innate = [{ name = 'Bear', level = 0, \
        feature = true, on = 'caster', uses = 1, lasts = 99, temp_health = 15, effect = { shape = true } }]";
    let odds = fight(3, &[druid], &["attacks = [{ automatic = true, damage = 10 }]"]);
    assert_near(lost(&odds, 1), 9.0);
    assert_near(lost(&odds, 0), 60.0 + 15.0);
}

#[test]
fn a_goblin_shoots_from_the_back_and_may_hide_first() {
    let goblins = ["", "like = 'Goblin', rank = 'back'"];
    // It hides with a 4 or more, and then has advantage.
    let (plain, hidden) = (0.7 * 5.5 + 0.05 * 3.5, (1.0 - 0.3 * 0.3) * 5.5 + (1.0 - 0.95 * 0.95) * 3.5);
    assert_near(lost(&fight(1, &[""], &goblins), 0), 0.15 * plain + 0.85 * hidden);
    assert_near(
        lost(&fight_with("max_rounds = 1, distance = 60", &["speed = 0"], &goblins), 0),
        0.7 * 5.5 + 0.05 * 3.5,
    );
}

#[test]
fn a_surge_repeats_the_attacks_once() {
    assert_near(lost(&fight(2, &[&format!("{SWORD}, action_surges = 1")], &[""]), 1), 3.0 * 5.0);
}

#[test]
fn a_flurry_needs_the_attack_action() {
    let flurry = "bonus_actions = [{ automatic = true, damage = 7, after_attack = true }]";
    let first = "actions = [{ temp_health = 1, uses = 1 }]";
    assert_near(lost(&fight(2, &[&format!("{SWORD}, {flurry}, {first}")], &[""]), 1), 5.0 + 7.0);
}

#[test]
fn standing_up_takes_half_of_the_speed() {
    let prone = format!("{SWORD}, conditions = ['prone']");
    let dealt =
        |feet: u32| lost(&fight_with(&format!("max_rounds = 1, distance = {feet}"), &[&prone], &["speed = 0"]), 1);
    assert_near(dealt(20), 5.0);
    assert_near(dealt(25), 0.0);
}
