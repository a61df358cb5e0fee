//! Spells in small fights. Units act in the order given, and have 100 health and an AC of 11 unless a test says otherwise.

use crate::d20::{fight, fight_with, lost};
use crate::*;

/// A save with no bonus fails half of the time, and so does a spell attack.
fn caster(spells: &str, slots: &str) -> String {
    format!("spells = [{spells}], slots = [{slots}], spell_dc = 11, spell_modifier = 3")
}

/// It hits half of the time, for 10 and with no dice to double.
const SWORD: &str = "attacks = [{ hit = 0, damage = 10 }]";
const BLOW: &str = "targets = 'first', attacks = [{ automatic = true, damage = 10 }]";

#[test]
fn a_spell_grows_with_its_slot_and_a_cantrip_with_its_caster() {
    assert_near(lost(&fight(1, &[&caster("'Magic Missile'", "0, 0, 1")], &[""]), 1), 5.0 * 3.5);
    // A critical hit is one roll in twenty, and doubles the dice.
    let blaster = format!("{}, caster_level = 5", caster("'Eldritch Blast'", ""));
    assert_near(lost(&fight(1, &[&blaster], &[""]), 1), 2.0 * 0.55 * 5.5);
    let healed = fight(1, &[&caster("'Cure Wounds'", "0, 1"), "wounds = 90"], &[""]);
    assert_near(lost(&healed, 1), 90.0 - 9.0 - 3.0);
}

#[test]
fn a_caster_takes_what_is_worth_most_and_saves_slots_for_later() {
    let mage = caster("'Magic Missile', 'Burning Hands', 'Light'", "1");
    assert_near(lost(&fight(1, &[&mage], &[""]), 1), 10.5);
    // 3d6 halved rounds down half of the time.
    assert_near(lost(&fight(1, &[&mage], &["", ""]), 2), (10.5 + 5.0) / 2.0);
    let thrifty = caster("'Magic Missile', 'Poison Spray'", "1") + ", caster_level = 5";
    assert_near(lost(&fight(1, &[&thrifty], &[""]), 1), 10.5);
    assert_near(lost(&fight(1, &[&thrifty], &["", "wave = 2"]), 1), 6.5);
}

#[test]
fn a_bonus_spell_leaves_only_a_cantrip() {
    let cleric = caster("'Healing Word', 'Magic Missile', 'Poison Spray'", "2");
    let odds = fight(1, &[&cleric, &format!("{SWORD}, wounds = 100, death_saves = true")], &["ac = 99"]);
    assert_near(100.0 - lost(&odds, 1), 2.5 + 3.0);
    // The one who is back on its feet hits only on a 20.
    assert_near(lost(&odds, 2), 3.25 + 0.5);
}

#[test]
fn spirit_guardians_wait_for_the_turn_of_the_foe() {
    let late = format!("{}, surprised = false, initiative_score = -9", caster("'Spirit Guardians'", "0, 0, 1"));
    let toml = format!(
        "rules = 'd20'\nparams = {{ max_rounds = 2 }}\n[sides]\na = [{{ name = 'A', health = 9, ac = 9, {late} }}]\n\
         b = [{{ name = 'B', health = 100, ac = 9, initiative_score = 9 }}]"
    );
    assert_near(lost(&exact(&Scenario::from_toml(&toml, "").unwrap()), 1), (13.5 + 6.5) / 2.0);
}

#[test]
fn a_spell_that_repeats_takes_no_further_slot() {
    let odds = fight(3, &[&caster("'Spiritual Weapon'", "0, 1")], &[""]);
    assert_near(lost(&odds, 1), 3.0 * (0.5 * 7.5 + 0.05 * 4.5));
    assert_near(lost(&fight(2, &[&caster("'Spirit Guardians'", "0, 0, 1")], &[""]), 1), 2.0 * (13.5 + 6.5) / 2.0);
}

#[test]
fn a_held_foe_saves_again_and_is_let_go_when_concentration_ends() {
    let holder = caster("'Hold Person'", "0, 1");
    // It acts in round 1 half of the time, and in round 2 three times in four.
    assert_near(lost(&fight(2, &[&holder], &[BLOW]), 0), 5.0 + 7.5);
    // The beast cannot be held, and its blow ends the spell 45% of the time.
    let odds = fight(1, &[&holder], &[&format!("{BLOW}, creature = 'beast'"), BLOW]);
    assert_near(lost(&odds, 0), 10.0 + 10.0 * (0.5 + 0.5 * 0.45));
}

#[test]
fn buffs_and_debuffs_change_attacks() {
    let sword = |spell: &str, slots: &str| lost(&fight(1, &[&caster(spell, slots), SWORD], &[BLOW]), 2);
    assert_near(sword("'Faerie Fire'", "1"), (5.0 + 7.5) / 2.0);
    assert_near(
        lost(&fight(1, &[&caster("'Haste'", "0, 0, 1"), "attacks = [{ hit = 0, damage = 40 }]"], &[""]), 2),
        40.0,
    );
    let ranger = format!("{}, {SWORD}", caster("\"Hunter's Mark\"", "1"));
    assert_near(lost(&fight(1, &[&ranger], &[""]), 1), 5.0 + 0.55 * 3.5);
    let guarded = |spell: &str, slots: &str| lost(&fight(1, &[&caster(spell, slots)], &[SWORD]), 0);
    assert_near(guarded("'Mirror Image'", "0, 1"), 5.0 * 0.25);
    assert_near(guarded("'Greater Invisibility'", "0, 0, 0, 1"), 2.5);
    assert_near(guarded("'Shield of Faith'", "1"), 4.0);
    assert_near(guarded("'Bane'", "1"), (5.0 + 3.75) / 2.0);
}

#[test]
fn some_spells_go_by_health() {
    // 5d8 is symmetric about 22.5.
    assert_near(lost(&fight(1, &[&caster("'Sleep'", "1")], &[&format!("{BLOW}, health = 23")]), 0), 5.0);
    let slayer = caster("'Power Word Kill'", "0, 0, 0, 0, 0, 0, 0, 0, 1");
    assert_eq!(fight(1, &[&slayer], &["death_saves = true"]).units[1].survives.unwrap().p, 0.0);
    assert_eq!(fight(1, &[&slayer], &["health = 101"]).units[1].survives.unwrap().p, 1.0);
}

#[test]
fn a_unit_has_one_reaction() {
    let twice = "attacks = [{ hit = 0, damage = 10, count = 2 }]";
    // The first hit of two is rebuked. 2d10 halved rounds down half of the time.
    assert_near(lost(&fight(1, &[twice], &[&caster("'Hellish Rebuke'", "2")]), 0), 0.75 * (11.0 + 5.25) / 2.0);
    // A parry of 5 is used on a quarter of the rolls, and then leaves the second attack as it is.
    assert_near(lost(&fight(1, &[twice], &["parry = 5"]), 1), 2.5 + 0.25 * 5.0 + 0.75 * 2.5);
}

#[test]
fn innate_spells_and_spells_among_actions_keep_their_own_limits() {
    let innate = "innate = [{ like = 'Magic Missile', uses = 2 }]";
    assert_near(lost(&fight(3, &[innate], &[""]), 1), 21.0);
    let ordered = "slots = [1], spell_dc = 11, spells = ['Magic Missile'], actions = [{ like = 'Poison Spray' }]";
    assert_near(lost(&fight(1, &[ordered], &[""]), 1), 3.25);
}

#[test]
fn summoned_beasts_act_after_their_caster() {
    let scenario = "rules = 'd20'\nparams = { max_rounds = 1 }\nsummons = [{ name = 'Wolf', health = 5, ac = 10, attacks = [{ automatic = true, damage = 1 }] }]\n\
                    [sides]\nus = { name = 'Druid', health = 9, ac = 9, spells = 'Conjure Animals', slots = [0, 0, 1] }\n\
                    them = { name = 'Wall', health = 100, ac = 9 }";
    let odds = solved(scenario);
    assert_near(lost(&odds, 1), 8.0);
    assert_near(odds.summons[0].summoned.unwrap().mean, 8.0);
}

#[test]
fn a_spell_that_is_not_modelled_is_named_and_a_new_one_needs_no_rules() {
    assert_eq!(
        fight(0, &[&caster("'Wish', 'Light', 'Fireball'", "")], &[""]).warnings.last().unwrap(),
        "U1 fights without: Wish"
    );
    let own = "rules = 'd20'\nparams = { max_rounds = 1 }\nspells = [{ name = 'Zap', level = 1, automatic = true, damage = 7, higher = 2 }]\n\
               [sides]\nus = { name = 'A', health = 9, ac = 9, spells = ['Zap'], slots = [1, 1] }\nthem = { name = 'B', health = 100, ac = 9 }";
    assert_near(lost(&solved(own), 1), 9.0);
    assert_eq!(
        lost(&fight_with("max_rounds = 1", &[&(caster("'Magic Missile'", "1") + ", slots_used = [1]")], &[""]), 1),
        0.0
    );
}

#[test]
fn a_house_rule_meets_every_condition_and_hears_of_those_that_its_table_lacks() {
    let rules = b"extends 'd20'\nconst cost: {Condition: int} = { blinded: 1, frightened: 1, incapacitated: 1, paralysed: 1, poisoned: 1, \
                  prone: 1, restrained: 1, stunned: 1, suffering: 1 }\nfn total() -> int = 100 * count(Condition) + sum(c in Condition of cost[c])";
    let scenario = b"rules = 'h.rules'\nparams = { max_rounds = 0 }\nmeasures = { m = 'total()' }\n[sides]\na = { like = 'Orc' }\nb = { like = 'Ogre' }";
    let odds = exact(&load(&[("s.toml", scenario), ("h.rules", rules)]).unwrap());
    assert_eq!(measure(&odds, "m"), 1409.0);
    assert!(
        odds.warnings.iter().any(|warning| warning.contains("takes 0 for `charmed`, `grappled`")),
        "{:?}",
        odds.warnings
    );
}

#[test]
#[ignore = "reads the spells of the System Reference Document, which are not part of this project"]
fn every_spell_has_the_figures_of_the_reference() {
    let path = format!("{}/../../../shared/data/srd-5.1/spells.json", env!("CARGO_MANIFEST_DIR"));
    let spells: Vec<serde_json::Value> = serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    let library = warodds::Shipped::find(warodds::LIBRARIES, "d20/spells").unwrap().text;
    for spell in &spells {
        let start = format!("{{ name = {}, level = {}", spell["name"], spell["level"]);
        let line = library.lines().find(|line| line.trim().starts_with(&start)).unwrap_or_else(|| panic!("{start}"));
        let words = spell["desc"].to_string().to_lowercase().replace(' ', "");
        for dice in line.split('"').filter(|part| part.starts_with(|c: char| c.is_ascii_digit())) {
            assert!(
                words.contains(dice.strip_prefix("1d").map_or(dice, |_| &dice[1..]))
                    || spell["higher_level"].to_string().contains(dice),
                "{dice} in {line}"
            );
        }
        if let Some((_, save)) = line.split_once(" save = \"") {
            let is_named = words
                .match_indices("savingthrow")
                .any(|(at, _)| words[at.saturating_sub(12)..words.len().min(at + 20)].contains(&save[..3]));
            // A save stands for a contest of abilities.
            assert!(is_named || words.contains("contestedby"), "{line}");
        }
        let is_modelled = line.matches('=').count() > 3;
        assert!(!is_modelled || line.contains("concentration") == spell["concentration"], "{line}");
    }
}

#[test]
fn a_healer_who_will_be_sheltered_again_casts_a_cantrip_and_draws_no_sword() {
    let word = "{ name = 'Word', level = 1, cast = 'bonus_action', heal = 5 }";
    let spark = "{ name = 'Spark', level = 0, automatic = true, damage = 2 }";
    let sword = "attacks = [{ automatic = true, damage = 3 }]";
    let healer = format!("rank = 'back', slots = [1], spells = [{word}, {spark}], {sword}");
    assert_near(lost(&fight(1, &[&healer, "death_saves = true, wounds = 100"], &[""]), 2), 2.0);
}

#[test]
fn fire_is_preferred_on_a_foe_that_it_keeps_from_regenerating() {
    let bolt = |kind: &str, damage: u32| {
        format!("{{ name = '{kind}', level = 0, automatic = true, damage = {damage}, type = '{kind}' }}")
    };
    let mage = format!("spells = [{}, {}]", bolt("force", 12), bolt("fire", 8));
    assert_near(lost(&fight(1, &[&mage], &["regeneration = 10, regeneration_stopped_by = ['fire']"]), 1), 8.0);
}

#[test]
fn a_spell_that_needs_sight_is_not_cast_at_the_unseen() {
    let mage = caster("'Magic Missile'", "1");
    assert_near(lost(&fight(1, &[&mage], &[""]), 1), 10.5);
    assert_near(lost(&fight(1, &[&mage], &["conditions = ['invisible']"]), 1), 0.0);
}

#[test]
fn the_last_foe_is_not_banished() {
    let mage = caster("'Banishment'", "0, 0, 0, 1");
    let foe = "attacks = [{ automatic = true, damage = 10 }]";
    assert_near(lost(&fight(1, &[&mage], &[foe]), 0), 10.0);
    assert_near(lost(&fight(1, &[&mage], &[foe, foe]), 0), 15.0);
}

#[test]
fn faerie_fire_is_kept_for_foes_that_are_hard_to_hit() {
    let gain = |party: [&str; 4], level: u32, monsters: &str| {
        let wins = |spells: &str| {
            let heroes = party.map(|class| format!("{{ like = '{class}', level = {level} }}")).join(", ");
            let toml = format!("rules = 'd20'\n{spells}\n[sides]\nparty = [{heroes}]\nmonsters = [{monsters}]");
            Scenario::from_toml(&toml, "").unwrap().odds(&Options::new().runs(4000).seed(1)).unwrap().wins["party"].p
        };
        wins("")
            - wins("spells = [{ like = 'Faerie Fire', name = 'Faerie Fire', effect = { foe_edge = 1, worth = 0 } }]")
    };
    let soft = "{ like = 'Owlbear' }, { like = 'Giant Spider', count = 3 }, { like = 'Priest', rank = 'back' }";
    assert!(gain(["Barbarian", "Monk", "Bard", "Warlock"], 4, soft) > -0.02);
    assert!(gain(["Druid", "Fighter", "Rogue", "Ranger"], 2, "{ like = 'Knight', count = 2 }") > 0.04);
}
