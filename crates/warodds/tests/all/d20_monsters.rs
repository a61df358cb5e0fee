//! What monsters can do, and rules that their fights lean on, worked out on paper. Units act in the order given.

use crate::d20::{fight, fight_with, lost};
use crate::*;

/// It hits half of the time, for 10 and with no dice to double.
const SWORD: &str = "targets = 'first', attacks = [{ name = 'Sword', hit = 0, damage = 10, type = 'slashing' }]";

fn sure(damage: u32, kind: &str) -> String {
    format!("targets = 'first', attacks = [{{ automatic = true, damage = {damage}, type = '{kind}' }}]")
}

#[test]
fn a_charge_needs_a_run_and_a_pounce_a_fall() {
    let charger = format!("{SWORD}, traits = [{{ like = 'Charge', damage = 4 }}]");
    assert_near(lost(&fight(2, &[&charger], &[""]), 1), 0.5 * 14.0 + 0.5 * 10.0);
    assert_near(lost(&fight_with("max_rounds = 1, distance = 15", &[&charger], &["speed = 0"]), 1), 0.5 * 10.0);
    // Half of the hits knock the target down, and then three bites in four hit.
    let lion = format!("{SWORD}, traits = [{{ like = 'Charge', dc = 11, follow_up = {{ hit = 0, damage = 8 }} }}]");
    assert_near(lost(&fight(1, &[&lion], &[""]), 1), 0.5 * (10.0 + 0.5 * 0.75 * 8.0));
}

#[test]
fn a_troll_stays_down_only_for_fire_or_a_torch() {
    let troll = "health = 5, regeneration = 10, regeneration_stopped_by = ['fire'], traits = ['Undying']";
    assert_near(fight(3, &[&sure(20, "slashing")], &[troll]).wins["us"].p, 0.0);
    assert_near(fight(1, &[&sure(20, "slashing"), &sure(1, "fire")], &[troll]).wins["us"].p, 1.0);
    // It lies senseless, so the torch has advantage.
    let torch = format!("{SWORD}, level = 1");
    assert_near(fight(1, &[&sure(20, "slashing"), &torch], &[troll]).wins["us"].p, 0.75);
}

#[test]
fn fire_keeps_a_hydra_from_growing_heads() {
    let hydra = "attacks = [{ automatic = true, damage = 1, count = 5 }], traits = ['Heads']";
    assert_near(lost(&fight(2, &[&sure(25, "cold")], &[hydra]), 0), 4.0 + 5.0);
    assert_near(lost(&fight(2, &[&sure(25, "fire")], &[hydra]), 0), 4.0 + 3.0);
}

#[test]
fn one_who_looks_away_from_a_gaze_fights_blind_and_one_who_cannot_turns_to_stone() {
    let gazer = format!("{SWORD}, traits = [{{ like = 'Petrifying Gaze', dc = 11 }}]");
    let odds = fight(1, &[SWORD], &[&gazer]);
    assert_near(lost(&odds, 1), 0.25 * 10.0);
    assert_near(lost(&odds, 0), 0.75 * 10.0);
    let odds = fight(2, &["surprised = true"], &["traits = [{ like = 'Petrifying Gaze', dc = 11 }]"]);
    assert_near(odds.wins["them"].p, 0.25);
    assert_near(measure(&odds, "Somebody drops"), 0.25);
}

#[test]
fn an_ooze_splits_while_it_has_the_health_and_each_half_attacks() {
    let odds = solved(&format!(
        "rules = 'd20'\nparams.max_rounds = 1\n[sides]\nus = [{{ name = 'A', health = 100, ac = 10, initiative_score = 9, {} }}]\n\
         them = [{{ name = 'Ooze', health = 25, ac = 10, initiative_score = 1, immune = ['slashing'], {}, \
         traits = [{{ like = 'Split', into = 'Ooze' }}] }}]",
        sure(5, "slashing"),
        sure(3, "acid")
    ));
    assert_near(odds.units[1].health.as_ref().unwrap().mean, 12.0);
    assert_near(lost(&odds, 0), 6.0);
}

#[test]
fn a_drain_cannot_be_healed_and_an_element_that_is_absorbed_heals() {
    let wight = "attacks = [{ automatic = true, damage = 30, traits = [{ like = 'Life Drain', dc = 11 }] }]";
    assert_near(lost(&fight(1, &[wight], &["regeneration = 50"]), 1), 0.5 * 30.0);
    let golem = "wounds = 50, traits = [{ like = 'Absorption', type = 'fire' }]";
    assert_near(lost(&fight(1, &[&sure(20, "fire")], &[golem]), 1), 30.0);
}

#[test]
fn a_vampire_grapples_and_then_bites() {
    let vampire = "attacks = [{ hit = 0, damage = 10, count = 2 }], \
                   traits = [{ like = 'Feeder', bite = { name = 'Bite', hit = 0, damage = 30, needs = ['grappled'] } }]";
    assert_near(lost(&fight(1, &[vampire], &[""]), 1), 0.5 * 0.5 * 30.0 + 0.5 * 0.5 * 10.0);
}

#[test]
fn the_swallowed_stay_inside_when_they_go_down() {
    let worm = "attacks = [{ automatic = true, swallows = true, uses = 1, lasts = 9, ongoing = { damage = 9 } }], targets = 'first'";
    let healer = "actions = [{ heal = 5, when = 'ally_down' }]";
    // It goes down in round 1, and nobody can reach it. By round 4 the acid has cost it three death saves.
    let odds = fight(4, &[worm], &["health = 9, death_saves = true", healer]);
    assert!(odds.units[1].survives.unwrap().p < 0.15, "only a natural 20 puts that off");
}

#[test]
fn each_conjurer_has_its_own_beasts() {
    let druid = "like = 'Druid', level = 5, count = 2, initiative_score = 30, spells = ['Conjure Animals']";
    let text = format!(
        "rules = 'd20'\nparams.max_rounds = 1\n[sides]\nus = [{{ {druid} }}]\nthem = [{{ name = 'Rock', health = 999, ac = 30 }}]"
    );
    let odds = Scenario::from_toml(&text, "").unwrap().odds(&Options::new().runs(3).seed(1)).unwrap();
    assert_near(odds.summons[0].summoned.unwrap().mean, 16.0);
}

#[test]
fn a_unit_can_start_petrified_or_charmed() {
    assert_near(fight(1, &["conditions = ['petrified']"], &[""]).wins["them"].p, 1.0);
    assert_near(lost(&fight(1, &[&format!("{SWORD}, conditions = ['charmed']")], &[""]), 1), 0.0);
}

#[test]
fn a_trifle_of_a_later_fight_is_no_reason_to_save_slots() {
    let mage = "spells = [{ name = 'Zap', level = 1, automatic = true, damage = 5 }], slots = [1]";
    assert_near(lost(&fight(1, &[mage], &["", "health = 1, wave = 2"]), 1), 5.0);
    assert_near(lost(&fight(1, &[mage], &["", "health = 50, wave = 2"]), 1), 0.0);
}

#[test]
fn an_area_catches_more_of_a_party_that_bunches_up() {
    let dragon = "attacks = [{ automatic = true, damage = 10, shape = 'cone', size = 30, ranged = true }]";
    for (spacing, caught) in [("spread", 2.0), ("loose", 3.0), ("bunched", 4.0)] {
        let odds = fight_with(&format!("max_rounds = 1, spacing = '{spacing}'"), &[dragon], &["death_saves = true"; 4]);
        assert_near((1..=4).map(|unit| lost(&odds, unit)).sum(), 10.0 * caught);
    }
}

#[test]
fn spells_do_as_their_text_says() {
    let casting = |spell: &str| format!("spells = ['{spell}'], slots = [0, 0, 0, 1], spell_dc = 11");
    let foe = |keys: &str| format!("{}, {keys}", sure(1, "cold"));
    // The beam burns as a turn starts in it: 4d10 from this slot, and again if the caster keeps its concentration.
    assert_near(lost(&fight(2, &[&casting("Moonbeam")], &[&foe("saves = -99")]), 1), 22.0 + 0.55 * 22.0);
    // The phantasm needs two failed saves before it first bites.
    assert_near(lost(&fight(1, &[&casting("Phantasmal Killer")], &[&foe("saves = 0")]), 1), 0.25 * 22.0);
    assert_near(lost(&fight(1, &[&casting("Sleep")], &[&foe("health = 1, condition_immune = ['charmed']")]), 0), 1.0);
    let regrower = foe("wounds = 50, regeneration = 20");
    assert_near(lost(&fight(1, &["spells = ['Chill Touch']"], &[&regrower]), 1), 50.0 + 0.55 * 4.5 - 0.5 * 20.0);
}

#[test]
fn a_monster_leaves_out_what_cannot_hurt_its_foes() {
    let (fire, cold) =
        ("{ automatic = true, damage = 30, type = 'fire' }", "{ automatic = true, damage = 4, type = 'cold' }");
    for stats in [
        format!("actions = [{fire}], attacks = [{cold}]"),
        format!("attacks = [{fire}], ranged_attacks = [{cold}]"),
        format!("legendary = 1, legendary_actions = [{fire}, {cold}]"),
    ] {
        assert_near(lost(&fight(2, &[&stats], &["immune = ['fire']"]), 1), 2.0 * 4.0);
        assert_near(lost(&fight(2, &[&stats], &[""]), 1), 2.0 * 30.0);
    }
    // The first blow is worth its hold, and later ones add nothing.
    let grip = "{ automatic = true, damage = 30, type = 'fire', condition = 'grappled', lasts = 100 }";
    let kraken = format!("attacks = [{grip}], ranged_attacks = [{cold}]");
    assert_near(lost(&fight(3, &[&kraken], &["immune = ['fire']"]), 1), 2.0 * 4.0);
}
