//! The traits of the monsters of 2024, each worked out on paper.
//! Units act in the order given, and have 100 health and an AC of 11 unless a test says otherwise.

use crate::d20::{fight, fight_with, lost};
use crate::*;

/// It hits half of the time, for 10 and with no dice to double.
const SWORD: &str = "targets = 'first', attacks = [{ name = 'Sword', hit = 0, damage = 10 }]";
const BLOW: &str = "targets = 'first', attacks = [{ name = 'Blow', automatic = true, damage = 10 }]";

fn sword_with(keys: &str) -> String {
    SWORD.replace("damage = 10", &format!("damage = 10, {keys}"))
}

/// It does this once, with no roll.
fn once(keys: &str) -> String {
    format!("targets = 'first', attacks = [{{ automatic = true, uses = 1, {keys} }}]")
}

// ---- Attacks that do better in some circumstance

#[test]
fn an_attack_can_deal_more_with_advantage() {
    let goblin = sword_with("traits = [{ like = 'Exploits', damage = 4 }]");
    assert_near(lost(&fight(1, &[&goblin], &[""]), 1), 5.0);
    assert_near(lost(&fight(1, &[&format!("{goblin}, advantage = true")], &[""]), 1), 0.75 * 14.0);
}

#[test]
fn an_attack_can_go_by_the_plight_of_its_target() {
    let shark = sword_with("traits = [{ like = 'Presses', plight = 'wounded' }]");
    assert_near(lost(&fight(1, &[&shark], &[""]), 1), 5.0);
    assert_near(lost(&fight(1, &[&shark], &["wounds = 1"]), 1), 1.0 + 7.5);
    let hawk = sword_with("traits = [{ like = 'Mauls', damage = 20 }]");
    assert_near(lost(&fight(1, &[&hawk], &["wounds = 49"]), 1), 49.0 + 5.0);
    assert_near(lost(&fight(1, &[&hawk], &["wounds = 50"]), 1), 50.0 + 10.0);
}

#[test]
fn advantage_can_come_from_the_round_from_wounds_or_from_a_leader() {
    assert_near(lost(&fight(2, &[&sword_with("traits = ['First Strike']")], &[""]), 1), 7.5 + 5.0);
    let boar = format!("{SWORD}, traits = ['Bloodied Fury']");
    assert_near(lost(&fight(1, &[&format!("{boar}, wounds = 49")], &[""]), 1), 5.0);
    assert_near(lost(&fight(1, &[&format!("{boar}, wounds = 50")], &[""]), 1), 7.5);
    assert_near(lost(&fight(1, &[SWORD, "traits = ['Authority']"], &[""]), 2), 7.5);
    assert_near(lost(&fight(1, &[SWORD], &["traits = ['Blurred']"]), 1), 2.5);
}

#[test]
fn a_hit_can_open_the_way_for_the_next() {
    // The second attack has advantage half of the time.
    assert_near(lost(&fight(1, &[&sword_with("count = 2, traits = ['Feints']")], &[""]), 1), 5.0 + 6.25);
    let worg = sword_with("traits = ['Exposes']");
    assert_near(lost(&fight(1, &[&worg, SWORD], &[""]), 2), 5.0 + 6.25);
    assert_near(lost(&fight(2, &[&worg], &[""]), 1), 5.0 + 5.0);
}

#[test]
fn a_charge_topples_the_small_with_no_save() {
    let elk = format!("{SWORD}, traits = [{{ like = 'Charge', damage = 4, topples = true, largest = 'large' }}]");
    assert_near(lost(&fight(1, &[&elk, SWORD], &[""]), 2), 7.0 + 6.25);
    assert_near(lost(&fight(1, &[&elk, SWORD], &["size = 'huge'"]), 2), 5.0 + 5.0);
}

#[test]
fn a_charge_can_be_one_attack_of_several() {
    let boar = "attacks = [{ name = 'Spear', hit = 0, damage = 10, count = 2 }, \
                { name = 'Tusk', hit = 0, damage = 2, count = 0 }], \
                traits = [{ like = 'Charge', attack = 'Tusk', instead = 30, replaces = 'Spear' }]";
    assert_near(lost(&fight(2, &[boar], &[""]), 1), (5.0 + 15.0) + 10.0);
}

#[test]
fn a_rampage_can_follow_a_hit_on_the_bloodied() {
    let gnoll = format!("{SWORD}, traits = [{{ like = 'Rampage', attack = 'Sword', bloodied = true, uses = 1 }}]");
    assert_near(lost(&fight(1, &[&gnoll], &["wounds = 49"]), 1), 49.0 + 5.0);
    // It has its one further attack unless both of the others miss.
    assert_near(lost(&fight(2, &[&gnoll], &["wounds = 50"]), 1), 50.0 + 10.0 + 0.75 * 5.0);
}

// ---- What an action leaves on its victim

#[test]
fn a_hindrance_lasts_as_long_as_its_effect() {
    let weakens = once("effect = { worth = -1 }, traits = [{ like = 'Hampers', less_damage = 4 }]");
    assert_near(lost(&fight(2, &[&weakens], &[SWORD]), 0), 3.0 + 5.0);
    let slows = once("effect = { worth = -1 }, traits = [{ like = 'Hampers', ways = ['no_bonus_action'] }]");
    let monk = format!("{BLOW}, bonus_actions = [{{ name = 'Kick', automatic = true, damage = 1 }}]");
    assert_near(lost(&fight(2, &[&slows], &[&monk]), 0), 10.0 + 11.0);
    let silences = once("effect = { worth = -1 }, traits = [{ like = 'Hampers', ways = ['silenced'] }]");
    let mage = "innate = [{ name = 'Dart', level = 0, automatic = true, damage = 10 }]";
    assert_near(lost(&fight(2, &[&silences], &[mage]), 0), 10.0);
}

#[test]
fn each_level_of_exhaustion_takes_two_off_a_roll_and_the_sixth_kills() {
    let sphinx = "attacks = [{ automatic = true, traits = ['Exhausts'] }]";
    assert_near(lost(&fight(2, &[sphinx], &[SWORD]), 0), 4.0 + 3.0);
    assert_near(lost(&fight(5, &[sphinx], &[""]), 1), 0.0);
    assert_near(lost(&fight(6, &[sphinx], &[""]), 1), 100.0);
}

#[test]
fn a_second_failure_brings_a_worse_condition() {
    let breath = "attacks = [{ save = 'con', dc = 11, uses = 1, condition = 'incapacitated', \
                  traits = [{ like = 'Second Failure', condition = 'paralysed', turns = 2 }] }]";
    // Half lose the first turn, and a quarter the next two as well.
    assert_near(lost(&fight(4, &[breath], &[BLOW]), 0), 5.0 + 7.5 + 7.5 + 10.0);
}

#[test]
fn a_target_with_little_health_is_finished_and_any_other_is_hurt() {
    let glare = "attacks = [{ save = 'wis', dc = 11, on_save = 'none', damage = 10, traits = ['Finishes'] }]";
    assert_near(lost(&fight(1, &[glare], &["wounds = 80"]), 1), 80.0 + 0.5 * 20.0);
    assert_near(lost(&fight(1, &[glare], &["wounds = 79"]), 1), 79.0 + 0.5 * 10.0);
}

#[test]
fn a_curse_takes_a_rest_away() {
    let hero = format!("{BLOW}, initiative_score = 1, rest_heal = 50");
    let params = "max_rounds = 2, rest = 'short'";
    let fiend = format!("{}, health = 10", once("damage = 30, traits = [{ like = 'Curses', short = true }]"));
    assert_near(lost(&fight_with(params, &[&hero], &[&fiend, "wave = 2"]), 0), 30.0);
    let fiend = format!("{}, health = 10", once("damage = 30, traits = [{ like = 'Curses', long = true }]"));
    assert_near(lost(&fight_with(params, &[&hero], &[&fiend, "wave = 2"]), 0), 0.0);
}

#[test]
fn one_who_is_bitten_is_lost_at_no_health() {
    let wolf = "targets = 'first', traits = [{ like = 'Lycanthrope', dc = 11 }], attacks = [\
                { name = 'Bite', automatic = true, damage = 1, uses = 1 }, \
                { name = 'Claw', automatic = true, damage = 99, uses = 1 }]";
    let healer = "actions = [{ heal = 40 }]";
    // The victim's turn is over when it falls, so the healer comes before any death save.
    let odds = fight(1, &[wolf], &["death_saves = true, initiative_score = 99", healer]);
    assert_near(lost(&odds, 1), 100.0 - 0.5 * 40.0);
}

// ---- Holds

#[test]
fn a_web_holds_until_it_is_cut() {
    let spider = once("condition = 'restrained', lasts = 100, traits = ['Binds']");
    // The first attack is at the web's AC of 10, with disadvantage.
    assert_near(lost(&fight(2, &[&spider], &[SWORD]), 0), 0.55 * 0.55 * 5.0);
}

#[test]
fn glue_gives_disadvantage_on_escaping() {
    let mimic = once("condition = 'grappled', escape = 11, ongoing = { damage = 10 }, lasts = 9, traits = ['Sticky']");
    assert_near(lost(&fight(2, &[&mimic], &[""]), 1), 10.0 + 0.75 * 10.0);
}

#[test]
fn a_rug_grapples_in_place_of_damage_and_then_waits() {
    let rug = sword_with("condition = 'grappled', escape = 99, ongoing = { damage = 3 }, traits = ['Smothers']");
    assert_near(lost(&fight(2, &[&rug], &[""]), 1), 0.5 * 6.0 + 0.25 * 3.0);
    assert_near(lost(&fight(1, &[&rug], &["condition_immune = ['grappled', 'suffering']"]), 1), 5.0);
}

#[test]
fn a_frog_lets_its_prey_out_after_a_turn() {
    let frog = once("swallows = true, lasts = 9, ongoing = { damage = 5 }");
    assert_near(lost(&fight(3, &[&format!("{frog}, traits = ['Gullet']")], &[""]), 1), 15.0);
    let frog = format!("{frog}, traits = [{{ like = 'Gullet', disgorges = true }}]");
    assert_near(lost(&fight(3, &[&frog], &[""]), 1), 5.0);
}

#[test]
fn a_hit_with_no_other_effect_can_push() {
    let tough = sword_with("traits = [{ like = 'Push', feet = 10 }]");
    // Whoever is pushed cannot get back.
    let odds = fight_with("max_rounds = 1, distance = 5", &[&tough], &[&format!("{SWORD}, speed = 0")]);
    assert_near(lost(&odds, 0), 0.5 * 5.0);
}

// ---- Routines

#[test]
fn a_power_can_take_the_place_of_one_attack() {
    let dragon = "attacks = [{ name = 'Rend', hit = 0, damage = 10, count = 3 }], \
                  innate = [{ name = 'Ray', level = 0, feature = true, automatic = true, damage = 8, uses = 1 }]";
    assert_near(lost(&fight(2, &[dragon], &[""]), 1), 15.0 + 15.0);
    let dragon = format!("{dragon}, traits = [{{ like = 'Substitute', powers = ['Ray'] }}]");
    assert_near(lost(&fight(2, &[&dragon], &[""]), 1), (8.0 + 10.0) + 15.0);
}

#[test]
fn powers_can_share_their_uses_or_their_recharge() {
    let powers = "innate = [{ name = 'A', level = 0, automatic = true, damage = 10, LIMIT }, \
                  { name = 'B', level = 0, automatic = true, damage = 9, LIMIT }], \
                  traits = [{ like = 'Shared Limit', powers = ['A', 'B'] }]";
    assert_near(lost(&fight(4, &[&powers.replace("LIMIT", "uses = 2")], &[""]), 1), 20.0);
    assert_near(lost(&fight(3, &[&powers.replace("LIMIT", "recharge = 4")], &[""]), 1), 10.0 + 5.0 + 5.0);
}

#[test]
fn an_innate_spell_can_be_a_higher_version() {
    let hag = "innate = [{ name = 'Dart', level = 1, automatic = true, damage = 10, higher = 3, upcast = 4 }]";
    assert_near(lost(&fight(1, &[hag], &[""]), 1), 19.0);
}

#[test]
fn a_legendary_action_can_close_in_and_attack() {
    let dragon = format!(
        "{SWORD}, initiative_score = 1, legendary_actions = [{{ level = 0, feature = true, on = 'caster', \
         traits = [{{ like = 'Move', feet = 15 }}, {{ like = 'Pounces', attack = 'Sword' }}] }}]"
    );
    assert_near(lost(&fight_with("max_rounds = 1, distance = 20", &[&dragon], &["speed = 0"]), 1), 5.0 + 5.0);
}

#[test]
fn an_aura_can_need_its_bearer_to_be_able_to_act() {
    let azer = "auras = [{ automatic = true, damage = 10, traits = ['Willed'] }]";
    assert_near(lost(&fight(1, &[azer], &[""]), 1), 10.0);
    assert_near(lost(&fight(1, &[&format!("{azer}, conditions = ['stunned']")], &[""]), 1), 0.0);
}

// ---- Reactions and defences

#[test]
fn a_riposte_follows_only_an_attack_that_it_turns_aside() {
    let pirate = "traits = [{ like = 'Retort', parry = 3, riposte = true, power = { automatic = true, damage = 10 } }]";
    let odds = fight(1, &[SWORD], &[pirate]);
    assert_near(lost(&odds, 0), 0.15 * 10.0);
    assert_near(lost(&odds, 1), 0.35 * 10.0);
    let monster = "traits = [{ like = 'Retort', power = { automatic = true, damage = 10 } }]";
    assert_near(lost(&fight(1, &[&sword_with("count = 2")], &[monster]), 0), 0.75 * 10.0);
}

#[test]
fn a_boss_puts_an_ally_in_the_way_of_one_attack() {
    let odds = fight(1, &[&sword_with("count = 2")], &["traits = ['Redirect']", "ac = 16"]);
    assert_near(lost(&odds, 1), 5.0);
    assert_near(lost(&odds, 2), 2.5);
}

#[test]
fn a_giant_throws_back_a_missile_that_it_stops() {
    let archer = sword_with("ranged = true, type = 'piercing'");
    let giant = "traits = [{ like = 'Deflect Missile', amount = 'd10', power = { automatic = true, damage = 20 } }]";
    let odds = fight(1, &[&archer], &[giant]);
    assert_near(lost(&odds, 0), 0.5 * 0.1 * 20.0);
    assert_near(lost(&odds, 1), 0.5 * 4.5);
}

#[test]
fn a_save_can_be_helped_or_certain() {
    let ray = "attacks = [{ save = 'dex', dc = 11, on_save = 'none', damage = 10, magical = true }]";
    assert_near(lost(&fight(1, &[ray], &["traits = ['Ingenuity']"]), 1), 4.0);
    assert_near(lost(&fight(1, &[ray], &["traits = ['Greater Magic Resistance']"]), 1), 0.0);
}

#[test]
fn a_wisp_vanishes_after_each_turn() {
    let odds = fight(2, &[&format!("{SWORD}, traits = ['Vanishes'], saves = {{ con = 20 }}")], &[SWORD]);
    assert_near(lost(&odds, 0), 2.5 + 2.5);
    assert_near(lost(&odds, 1), 5.0 + 7.5);
}

#[test]
fn an_ooze_blunts_the_weapon_that_hits_it() {
    let ooze = "traits = [{ like = 'Corrosive Body', blunts = true }]";
    assert_near(lost(&fight(2, &[SWORD], &[ooze]), 1), 5.0 + 0.5 * 4.5 + 0.5 * 5.0);
}

// ---- The built-in library

/// Slips in the Markdown, where the SRD's own text differs: a monster, what is imported, and what is right.
const ERRATA: [(&str, &str, &str); 4] = [
    ("Medusa", "\nactions = ", "\nbonus_actions = "),
    ("Will-o'-Wisp", "saves = { dex", "saves = { str = -5, dex"),
    ("Will-o'-Wisp", "scores = { dex", "scores = { str = 1, dex"),
    ("Will-o'-Wisp", "left_out = [\"ability scores (not all were found)\"]\n", ""),
];

/// `WARODDS_OVERWRITE=1` renews the file.
#[test]
#[ignore = "reads monsters that are not part of this project"]
fn the_built_in_monsters_of_2024_are_what_the_importer_gives() {
    const START: &str = "\n# The rest is generated.\n";
    let folder = env!("CARGO_MANIFEST_DIR");
    let mut generated = String::new();
    for file in ["monsters-a-z.md", "animals.md"] {
        let library = warodds::import_monsters(format!("{folder}/../../../shared/data/srd-5.2/{file}")).unwrap();
        // The book's sentences stay out of the project, so what is left out is only named.
        let named = regex_lite::Regex::new(r#": “[^”]*”"#).unwrap().replace_all(&library, "").into_owned();
        for unit in named.split("\n[[units]]\n").skip(1) {
            let slips = ERRATA.iter().filter(|(name, ..)| unit.starts_with(&format!("name = \"{name}\"\n")));
            generated += "\n[[units]]\n";
            generated += &slips.fold(unit.to_owned(), |unit, (_, wrong, right)| unit.replace(wrong, right));
        }
    }
    assert!(generated.matches("\nleft_out = ").count() <= 20);
    let path = format!("{folder}/games/libraries/d20/2024/monsters.toml");
    let text = std::fs::read_to_string(&path).unwrap();
    let (head, kept) = text.split_once(START).unwrap();
    if std::env::var_os("WARODDS_OVERWRITE").is_some() {
        return std::fs::write(path, [head, START, &generated].concat()).unwrap();
    }
    assert_eq!(kept.lines().zip(generated.lines()).find(|(kept, new)| kept != new), None);
    assert_eq!(kept.len(), generated.len());
}
