//! The traits of monsters and of their actions, each worked out on paper. Units act in the order given.

use crate::d20::{fight, fight_with, lost};
use crate::*;

/// It hits half of the time, for 10 and with no dice to double.
const SWORD: &str = "targets = 'first', attacks = [{ name = 'Sword', hit = 0, damage = 10 }]";

fn sword_with(traits: &str) -> String {
    SWORD.replace("damage = 10", &format!("damage = 10, traits = [{traits}]"))
}

#[test]
fn a_lair_acts_once_a_round_and_never_twice_alike() {
    let lair = "lair_actions = [{ automatic = true, damage = 10 }, { automatic = true, damage = 1 }]";
    assert_near(lost(&fight(3, &[lair], &[""]), 1), 10.0 + 1.0 + 10.0);
    assert_near(lost(&fight_with("max_rounds = 3, lairs = false", &[lair], &[""]), 1), 0.0);
}

#[test]
fn one_who_is_dominated_attacks_a_friend() {
    let charm =
        "targets = 'first', attacks = [{ automatic = true, uses = 1, lasts = 9, effect = { dominated = true } }]";
    let odds = fight(2, &[charm], &[SWORD, ""]);
    assert_near(lost(&odds, 0), 0.0);
    assert_near(lost(&odds, 2), 10.0);
}

#[test]
fn a_stirge_drinks_in_place_of_attacking() {
    let stirge = format!("{SWORD}, traits = [{{ like = 'Latch', attack = 'Sword', drain = 7 }}]");
    assert_near(lost(&fight(2, &[&stirge], &[""]), 1), 0.5 * (10.0 + 7.0) + 0.25 * 10.0);
}

#[test]
fn a_second_attack_can_need_the_first_to_hit() {
    let both = "attacks = [{ name = 'Arms', hit = 0, damage = 1 }, { name = 'Beak', hit = 0, damage = 20 }], \
                traits = [{ like = 'Sequence', attack = 'Beak' }]";
    assert_near(lost(&fight(1, &[both], &[""]), 1), 0.5 * (1.0 + 0.5 * 20.0));
}

#[test]
fn a_gnoll_bites_again_when_it_fells_a_foe() {
    let gnoll = format!("{SWORD}, traits = [{{ like = 'Rampage', attack = 'Sword' }}]");
    assert_near(lost(&fight(1, &[&gnoll], &["health = 10", ""]), 2), 0.5 * 5.0);
}

#[test]
fn a_save_that_fails_by_five_is_worse() {
    let sting = "attacks = [{ save = 'con', dc = 11, condition = 'poisoned', lasts = 9, traits = ['Worse Failure'] }]";
    // It sleeps on 1 to 6, is only poisoned on 7 to 10, and saves on the rest.
    assert_near(lost(&fight(1, &[sting], &[SWORD]), 0), 0.2 * 2.5 + 0.5 * 5.0);
}

#[test]
fn a_gullet_gives_up_its_prey_to_enough_damage() {
    let worm = |retches: u32| {
        let swallow = "{ automatic = true, swallows = true, uses = 1, lasts = 9, ongoing = { damage = 5 } }";
        let worm = format!("attacks = [{swallow}], traits = [{{ like = 'Gullet', retches_at = {retches}, dc = 11 }}]");
        lost(&fight(2, &[&worm], &["attacks = [{ automatic = true, damage = 10 }]"]), 1)
    };
    assert_near(worm(11), 10.0);
    assert_near(worm(10), 5.0 + 0.5 * 5.0);
}

#[test]
fn rust_eats_metal_armour_and_no_other() {
    let rust = sword_with("'Corrodes'");
    // Against 16 a quarter of the blows hit, and after one of those 30% do.
    assert_near(lost(&fight(2, &[&rust], &["ac = 16"]), 1), 2.5 + 0.25 * 3.0 + 0.75 * 2.5);
    assert_near(lost(&fight(2, &[&rust], &["ac = 16, creature = 'beast'"]), 1), 2.5 + 2.5);
}

#[test]
fn a_condition_can_pass_over_the_large() {
    let stun = "attacks = [{ automatic = true, condition = 'stunned', largest = 'medium' }]";
    assert_near(lost(&fight(1, &[stun], &[SWORD]), 0), 0.0);
    assert_near(lost(&fight(1, &[stun], &[&format!("{SWORD}, size = 'large'")]), 0), 5.0);
}

#[test]
fn a_stunning_strike_lasts_through_the_next_turn_of_its_user() {
    let stun = "{ automatic = true, uses = 1, condition = 'stunned', traits = ['Until My Next Turn'] }";
    let monk = format!("actions = [{stun}], {SWORD}");
    let odds = fight(3, &[&monk], &[SWORD]);
    assert_near(lost(&odds, 1), 7.5 + 5.0);
    assert_near(lost(&odds, 0), 0.0 + 5.0 + 5.0);
}

#[test]
fn a_banished_foe_is_out_of_the_fight() {
    let touch = "attacks = [{ save = 'cha', dc = 6, traits = ['Banishes'] }]";
    assert_near(fight(1, &[touch], &[""]).wins["us"].p, 0.25);
}

#[test]
fn one_who_is_held_takes_half_of_the_damage_to_its_holder() {
    let grab = "{ automatic = true, uses = 1, condition = 'grappled', escape = 30 }";
    let cloaker = format!("attacks = [{grab}], traits = ['Damage Transfer']");
    let odds = fight(1, &[&cloaker], &["attacks = [{ automatic = true, damage = 10 }]"]);
    assert_eq!([lost(&odds, 0), lost(&odds, 1)], [5.0, 5.0]);
}

#[test]
fn one_who_saves_against_a_stench_is_used_to_it() {
    let ghast = "auras = [{ save = 'con', dc = 11, damage = 8, on_save = 'none', traits = ['Inures'] }]";
    assert_near(lost(&fight(2, &[ghast], &[""]), 1), 0.5 * 8.0 + 0.25 * 8.0);
}

#[test]
fn a_dodge_halves_a_drain_too_and_needs_an_attacker_that_can_be_seen() {
    let bite = "wounds = 50, attacks = [{ hit = 0, damage = 10, plus = [{ damage = 8, type = 'necrotic' }], \
                traits = [{ like = 'Life Drain', feeds = true }] }]";
    let odds = fight(1, &[bite], &["uncanny_dodge = true"]);
    assert_near(lost(&odds, 0), 50.0 - 0.5 * 4.0);
    let unseen = format!("{SWORD}, conditions = ['invisible']");
    assert_near(lost(&fight(1, &[&unseen], &["uncanny_dodge = true"]), 1), 7.5);
}

#[test]
fn one_who_is_woken_is_still_prone() {
    let lull = "attacks = [{ automatic = true, condition = 'unconscious', lasts = 10, ends_on_damage = true }]";
    let odds = fight(1, &[lull, "attacks = [{ automatic = true, damage = 1 }]", SWORD], &[""]);
    assert_near(lost(&odds, 3), 1.0 + 7.5);
}

#[test]
fn nobody_looks_away_in_the_first_round_without_a_warning() {
    let medusa = "traits = [{ like = 'Petrifying Gaze', dc = 11 }]";
    // One who looks away has disadvantage. One who does not is restrained half of the time, and then has it too.
    assert_near(lost(&fight(1, &[SWORD], &[medusa]), 1), 2.5);
    assert_near(lost(&fight_with("max_rounds = 1, forewarned = false", &[SWORD], &[medusa]), 1), 3.75);
}
