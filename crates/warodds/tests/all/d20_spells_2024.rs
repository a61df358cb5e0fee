//! The spells of 2024, those that work through weapons or guard a friend, and those beyond the reference documents.
//! Units act in the order given, and have 100 health and an AC of 11 unless a test says otherwise.

use crate::d20::{fight, fight_with, lost};
use crate::*;

/// A save with no bonus fails half of the time, and so does a spell attack.
const CASTER: &str = "spell_dc = 11, spell_modifier = 3";
/// It hits half of the time, for 10 and with no dice to double.
const SWORD: &str = "attacks = [{ hit = 0, damage = 10 }]";
const CLUB: &str = "attacks = [{ hit = -2, damage = '1d4', type = 'bludgeoning' }]";
const BLOW: &str = "targets = 'first', attacks = [{ automatic = true, damage = 10 }]";

fn caster(spells: &str, slots: &str) -> String {
    format!("spells = [{spells}], slots = [{slots}], {CASTER}")
}

fn revised(rounds: u32, us: &[&str], them: &[&str]) -> Odds {
    fight_with(&format!("edition = 2024, max_rounds = {rounds}"), us, them)
}

#[test]
fn revised_spells_have_their_own_figures() {
    // 2d10 halved rounds down half of the time.
    let odds = revised(1, &[&caster("'Inflict Wounds'", "1")], &[""]);
    assert_near(lost(&odds, 1), (11.0 + 5.25) / 2.0);
    let odds = revised(1, &[&caster("'Cure Wounds'", "0, 1"), "wounds = 90"], &[""]);
    assert_near(lost(&odds, 1), 90.0 - 18.0 - 3.0);
    let odds = revised(1, &[&caster("'Power Word Kill'", "0, 0, 0, 0, 0, 0, 0, 0, 1")], &["health = 200"]);
    assert_near(lost(&odds, 1), 78.0 - 100.0);
    // They strike as they are cast, and again as the foe ends its turn.
    let odds = revised(1, &[&caster("'Spirit Guardians'", "0, 0, 1")], &[""]);
    assert_near(lost(&odds, 1), 2.0 * (13.5 + 6.5) / 2.0);
}

#[test]
fn in_2024_a_turn_has_one_slot_and_any_other_spell() {
    let odds = revised(
        1,
        &[&format!("{}, innate = [{{ like = 'Magic Missile', uses = 1 }}]", caster("'Spiritual Weapon'", "0, 1"))],
        &[""],
    );
    assert_near(lost(&odds, 1), 10.5 + 0.5 * 7.5 + 0.05 * 4.5);
    let odds = fight(
        1,
        &[&format!(
            "{}, innate = [{{ like = 'Magic Missile', uses = 1 }}], attacks = []",
            caster("'Spiritual Weapon'", "0, 1")
        )],
        &["ac = 99"],
    );
    assert_near(lost(&odds, 1), 10.5);
}

#[test]
fn a_revised_counterspell_allows_a_save_and_leaves_the_slot() {
    // Four darts land in round 1 half of the time. If not, the slot is there for round 2, and the counter is spent.
    let odds = revised(2, &[&caster("'Magic Missile'", "0, 1")], &[&caster("'Counterspell'", "0, 0, 1")]);
    assert_near(lost(&odds, 1), 14.0);
    let odds = revised(1, &[&caster("'Magic Missile'", "0, 1")], &[&caster("'Counterspell'", "0, 0, 1")]);
    assert_near(lost(&odds, 1), 7.0);
}

#[test]
fn a_revised_sleep_takes_two_saves() {
    // It acts in round 1 half of the time, and in rounds 2 and 3 unless it has failed twice.
    let odds = revised(3, &[&caster("'Sleep'", "1")], &[BLOW]);
    assert_near(lost(&odds, 0), 5.0 + 7.5 + 7.5);
}

#[test]
fn revised_images_take_only_hits() {
    let odds = revised(1, &[&caster("'Mirror Image'", "0, 1")], &[SWORD]);
    assert_near(lost(&odds, 0), 5.0 / 27.0);
}

#[test]
fn a_hex_adds_to_every_attack_roll_that_hits() {
    let odds = fight(1, &[&format!("{}, caster_level = 5", caster("'Hex', 'Eldritch Blast'", "1"))], &[""]);
    assert_near(lost(&odds, 1), 2.0 * 0.55 * (5.5 + 3.5));
    let odds = fight(1, &[&format!("{}, {SWORD}", caster("'Hex'", "1"))], &["immune = ['necrotic']"]);
    assert_near(lost(&odds, 1), 5.0);
}

#[test]
fn a_smite_waits_for_a_hit() {
    // One of two attacks hits three times in four, and one hit in ten is critical.
    let odds = fight(2, &[&format!("{}, {SWORD}", caster("'Branding Smite'", "0, 1"))], &[""]);
    assert_near(lost(&odds, 1), 10.0 + 0.75 * 1.1 * 7.0);
    // It burns once more as the foe starts its turn.
    let odds = revised(1, &[&format!("{}, {SWORD}", caster("'Searing Smite'", "1"))], &[""]);
    assert_near(lost(&odds, 1), 5.0 + 0.55 * 3.5 + 0.5 * 3.5);
    // A miss keeps the slot. The second attack has advantage after a hit, and can smite after a miss.
    let odds = revised(2, &[&format!("{}, {SWORD}", caster("'Shining Smite'", "0, 1"))], &[""]);
    assert_near(lost(&odds, 1), 5.0 + 0.55 * 7.0 + 0.5 * 7.5 + 0.5 * (5.0 + 0.55 * 7.0));
}

#[test]
fn a_cantrip_can_work_through_a_weapon() {
    let odds = fight(1, &[&format!("{}, caster_level = 5, {SWORD}", caster("'Booming Blade'", ""))], &[""]);
    assert_near(lost(&odds, 1), 5.0 + 0.55 * 4.5);
    let odds = fight(1, &[&format!("{}, {SWORD}", caster("'Green-Flame Blade'", ""))], &["health = 99, ac = 99", ""]);
    assert_near(lost(&odds, 1), 1.0 + 0.5 * 3.0);
    let odds = revised(1, &[&format!("{}, caster_level = 5, {CLUB}", caster("'True Strike'", ""))], &[""]);
    assert_near(lost(&odds, 1), 0.55 * (2.5 + 3.5) + 0.5 * 3.0);
    let odds = fight(1, &[&format!("{}, {CLUB}", caster("'Shillelagh'", ""))], &[""]);
    assert_near(lost(&odds, 1), 0.55 * 4.5 + 0.5 * 3.0);
    let odds = fight(1, &[&format!("{}, {CLUB}", caster("'Shadow Blade'", "0, 0, 1"))], &["immune = ['bludgeoning']"]);
    assert_near(lost(&odds, 1), 0.45 * 13.5);
}

#[test]
fn some_spells_go_by_their_target_or_their_dice() {
    let odds = fight(1, &[&caster("'Toll the Dead'", "")], &[""]);
    assert_near(lost(&odds, 1), 0.5 * 4.5);
    let odds = fight(1, &[&caster("'Toll the Dead'", "")], &["wounds = 1"]);
    assert_near(lost(&odds, 1), 1.0 + 0.5 * 6.5);
    let odds = fight(1, &[&caster("'Ice Knife'", "0, 1")], &[""]);
    assert_near(lost(&odds, 1), 0.55 * 5.5 + 0.5 * 10.5);
    // Two of three d8 match 11 times in 32.
    let odds = revised(1, &[&caster("'Chromatic Orb'", "1")], &["health = 99", ""]);
    assert_near(lost(&odds, 2), 0.5 * 11.0 / 32.0 * 0.55 * 13.5);
    // After a failed save, the next fails 12.5 times in 20.
    let odds = fight(2, &[&caster("'Mind Sliver'", "")], &[""]);
    assert_near(lost(&odds, 1), 3.5 * (0.5 + 0.5 * 0.5 + 0.5 * 0.625));
    let odds = fight(2, &[&caster("'Witch Bolt'", "1")], &[""]);
    assert_near(lost(&odds, 1), 0.55 * 6.5 + 0.5 * 6.5);
}

#[test]
fn guards_lessen_what_their_bearer_takes() {
    let odds = fight(1, &[&caster("'Barkskin'", "0, 1")], &[SWORD]);
    assert_near(lost(&odds, 0), 2.5);
    let odds = fight(1, &[&caster("'Blink'", "0, 0, 1")], &[SWORD]);
    assert_near(lost(&odds, 0), 2.5);
    let odds = fight(1, &[&caster("'Armor of Agathys'", "1")], &[SWORD]);
    assert_near(lost(&odds, 1), 0.5 * 5.0);
    // The first blow ends it 45% of the time.
    let odds = fight(2, &[&caster("'Heroism'", "1")], &[BLOW]);
    assert_near(lost(&odds, 0), 10.0 + 0.55 * 7.0 + 0.45 * 10.0);
    let odds = fight(
        1,
        &[&caster("'Absorb Elements'", "1")],
        &["attacks = [{ automatic = true, damage = 20, type = 'fire' }]"],
    );
    assert_near(lost(&odds, 0), 10.0);
    let odds = fight(
        1,
        &[&caster("'Protection From Energy'", "0, 0, 1")],
        &["attacks = [{ automatic = true, damage = 20, type = 'cold' }]"],
    );
    assert_near(lost(&odds, 0), 10.0);
    // A critical hit is not rolled again.
    let odds = fight(1, &[&caster("'Silvery Barbs'", "1")], &[SWORD]);
    assert_near(lost(&odds, 0), 0.5 + 0.45 * 5.0);
    let odds = fight(1, &[&caster("'Foresight'", "0, 0, 0, 0, 0, 0, 0, 0, 1")], &[SWORD]);
    assert_near(lost(&odds, 0), 2.5);
    let odds = fight(
        1,
        &[
            &format!("health = 90, wounds = 10, {SWORD}"),
            &format!("{}, rank = 'back'", caster("'Warding Bond'", "0, 1")),
        ],
        &[BLOW],
    );
    assert_near(lost(&odds, 1), 5.0);
}

#[test]
fn the_dead_can_be_revived() {
    let odds = fight(
        1,
        &["health = 5, death_saves = true", &caster("'Revivify'", "0, 0, 1")],
        &[&format!("{BLOW}, initiative_score = 99")],
    );
    assert_near(lost(&odds, 0), 99.0);
}

#[test]
fn a_spirit_grows_with_its_slot() {
    // It rends three times for d6 + 10, and its breath is 2d6.
    let odds = revised(1, &[&caster("'Summon Dragon'", "0, 0, 0, 0, 0, 1")], &[""]);
    assert_near(lost(&odds, 1), 3.0 * (0.55 * 3.5 + 0.5 * 10.0) + (7.0 + 3.25) / 2.0);
}

#[test]
#[ignore = "reads the spells of the System Reference Document 5.2, which are not part of this project"]
fn every_spell_of_the_revised_reference_is_known() {
    let path = format!("{}/../../../shared/data/srd-5.2/spells.md", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    for entry in text.split("\n#### ").filter(|entry| entry.contains("**Casting Time:**")) {
        let name = entry.lines().next().unwrap().trim();
        revised(0, &[&caster(&format!("{name:?}"), "")], &[""]);
    }
}
