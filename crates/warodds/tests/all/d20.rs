//! Each mechanic in a small fight. A is first in the order and B second, unless a test says otherwise.

use crate::*;

/// An effect that always lands.
const SURE: &str = "automatic = true";

pub fn fight(rounds: u32, us: &[&str], them: &[&str]) -> Odds {
    fight_with(&format!("max_rounds = {rounds}"), us, them)
}

pub fn fight_with(params: &str, us: &[&str], them: &[&str]) -> Odds {
    let mut number = 0;
    let [us, them] = [us, them].map(|units| {
        let unit = |keys: &&str| {
            number += 1;
            let defaults = [("health", 100), ("ac", 11), ("initiative_score", 50 - number)].into_iter();
            let defaults =
                defaults.filter(|(key, _)| !keys.split(", ").any(|pair| pair.starts_with(&format!("{key} ="))));
            format!(
                "{{ name = 'U{number}', {}{keys} }},",
                defaults.map(|(key, value)| format!("{key} = {value}, ")).collect::<String>()
            )
            .replace(",  }", " }")
        };
        units.iter().map(unit).collect::<String>()
    });
    solved(&format!("rules = 'd20'\nparams = {{ {params} }}\n[sides]\nus = [{us}]\nthem = [{them}]"))
}

pub fn lost(odds: &Odds, unit: usize) -> f64 {
    100.0 - odds.units[unit].health.as_ref().unwrap().mean
}

fn tally(odds: &Odds, unit: usize, name: &str) -> f64 {
    odds.units[unit].tallies[name].unwrap().mean
}

/// Hits half the time, a quarter with disadvantage and three quarters with advantage, for 1 even if critical.
const JAB: &str = "attacks = [{ hit = 0, damage = 1 }]";

#[test]
fn a_critical_range_of_19_gives_10_19_and_1_percent() {
    for (edge, chance) in [
        ("reckless = false", 0.1),
        ("advantage = true", 0.19),
        ("disadvantage = true", 0.01),
        ("advantage = true, disadvantage = true", 0.1),
    ] {
        assert_near(lost(&fight(1, &[&format!("critical = 19, {edge}, {JAB}")], &["ac = 99"]), 1), chance);
    }
}

#[test]
fn typed_parts_meet_resistance_then_vulnerability() {
    let blow =
        format!("attacks = [{{ {SURE}, damage = 7, type = 'fire', plus = [{{ damage = 10, type = 'cold' }}] }}]");
    let cases = [
        ("resist = ['fire'], vulnerable = ['fire'], immune = ['cold']", 6.0),
        ("resist = ['fire']", 13.0),
        ("vulnerable = ['cold']", 27.0),
        ("resist_nonmagical = ['cold'], immune_nonmagical = ['fire']", 5.0),
    ];
    for (defences, taken) in cases {
        assert_near(lost(&fight(1, &[&blow], &[defences]), 1), taken);
    }
    assert_near(
        lost(
            &fight(1, &[&blow.replace(SURE, "automatic = true, magical = true")], &["immune_nonmagical = ['fire']"]),
            1,
        ),
        17.0,
    );
}

#[test]
fn saves_halve_or_cancel_and_an_area_has_so_many_targets() {
    let breath = |rest: &str| format!("attacks = [{{ save = 'dex', dc = 16, damage = 9, magical = true, {rest} }}]");
    assert_near(lost(&fight(1, &[&breath("area = 1")], &[""]), 1), 0.75 * 9.0 + 0.25 * 4.0);
    assert_near(lost(&fight(1, &[&breath("on_save = 'none'")], &["saves = { dex = 5 }"]), 1), 4.5);
    assert_near(lost(&fight(1, &[&breath("on_save = 'none'")], &["magic_resistance = true"]), 1), 9.0 * 0.75 * 0.75);
    let odds = fight(1, &[&breath("area = 2, on_save = 'none'")], &["", "", ""]);
    for unit in 1..4 {
        assert_near(lost(&odds, unit), 2.0 / 3.0 * 0.75 * 9.0);
    }
    let sting = "attacks = [{ hit = 0, damage = 1, save = 'con', dc = 11, rider = [{ damage = 8, type = 'poison' }] }]";
    assert_near(lost(&fight(1, &[sting], &[""]), 1), 0.5 * (1.0 + 6.0));
}

#[test]
fn recharge_uses_and_slots_limit_the_first_choice() {
    let unit = |limit: &str, rest: &str| {
        format!("{rest}actions = [{{ {SURE}, damage = 10, {limit} }}], attacks = [{{ {SURE}, damage = 1 }}]")
    };
    assert_near(lost(&fight(3, &[&unit("recharge = 5", "")], &[""]), 1), 10.0 + 2.0 * (10.0 / 3.0 + 2.0 / 3.0));
    assert_near(lost(&fight(5, &[&unit("uses = 2", "")], &[""]), 1), 23.0);
    assert_near(lost(&fight(5, &[&unit("slot = 2", "slots = [4, 1, 2], ")], &[""]), 1), 32.0);
    assert_near(lost(&fight(2, &[&unit("when = 'crowd'", "")], &[""]), 1), 2.0);
}

#[test]
fn healing_waits_for_an_ally_below_half_and_stops_at_full_health() {
    let healer = "actions = [{ heal = 70, when = 'ally_hurt' }]";
    assert_near(lost(&fight(1, &[healer, "health = 50, max_health = 100"], &[""]), 1), 50.0);
    assert_near(lost(&fight(1, &[healer, "health = 49, max_health = 100"], &[""]), 1), 0.0);
}

#[test]
fn temporary_health_goes_first_and_regeneration_can_be_stopped() {
    let blow = |kind: &str| format!("attacks = [{{ {SURE}, damage = 8, type = '{kind}' }}]");
    assert_near(lost(&fight(2, &[&blow("cold")], &["temp_health = 10"]), 1), 6.0);
    assert_near(lost(&fight(3, &[&blow("cold")], &["bonus_actions = [{ temp_health = 5 }]"]), 1), 8.0 + 3.0 + 3.0);
    let troll = "regeneration = 5, regeneration_stopped_by = ['fire']";
    assert_near(lost(&fight(3, &[&blow("cold")], &[troll]), 1), 9.0);
    assert_near(lost(&fight(3, &[&blow("fire")], &[troll]), 1), 24.0);
}

fn inflicts(condition: &str, rest: &str) -> String {
    format!("attacks = [{{ {SURE}, condition = '{condition}', uses = 1 }}{rest}]")
}

#[test]
fn a_one_turn_stun_costs_exactly_one_action_in_either_order() {
    for order in ["initiative_score = 99", "initiative_score = 1"] {
        assert_near(
            lost(
                &fight(4, &[&inflicts("stunned", "")], &[&format!("{order}, attacks = [{{ {SURE}, damage = 1 }}]")]),
                0,
            ),
            3.0,
        );
    }
    let immune = format!("condition_immune = ['stunned'], attacks = [{{ {SURE}, damage = 1 }}]");
    assert_near(lost(&fight(4, &[&inflicts("stunned", "")], &[&immune]), 0), 4.0);
}

#[test]
fn conditions_give_advantage_and_disadvantage() {
    // Each condition, with the chance of a melee attack on its bearer and of the bearer's own. The prone stand up.
    let cases = [
        ("poisoned", 0.5, 0.25),
        ("frightened", 0.5, 0.25),
        ("restrained", 0.75, 0.25),
        ("blinded", 0.75, 0.25),
        ("prone", 0.75, 0.5),
        ("stunned", 0.75, 0.0),
        ("incapacitated", 0.5, 0.0),
    ];
    for (condition, against, own) in cases {
        let odds = fight(1, &[&inflicts(condition, ", { hit = 0, damage = 1 }")], &[JAB]);
        assert_near(lost(&odds, 1), against);
        assert_near(lost(&odds, 0), own);
    }
    assert_near(lost(&fight(1, &[&inflicts("prone", ", { hit = 0, damage = 1, ranged = true }")], &[""]), 1), 0.25);
    // Every melee hit on the paralysed is critical, and they fail Dexterity saves.
    assert_near(lost(&fight(1, &[&inflicts("paralysed", ", { hit = 0, damage = 'd4' }")], &[""]), 1), 0.75 * 5.0);
    assert_near(lost(&fight(1, &[&inflicts("paralysed", ", { save = 'dex', dc = 1, damage = 8 }")], &[""]), 1), 8.0);
}

#[test]
fn a_repeated_save_ends_a_condition_early() {
    let hold =
        "attacks = [{ save = 'wis', dc = 11, condition = 'paralysed', lasts = 10, repeat_save = true, uses = 1 }]";
    assert_near(lost(&fight(3, &[hold], &[&format!("attacks = [{{ {SURE}, damage = 1 }}]")]), 0), 0.5 + 0.75 + 0.875);
}

#[test]
fn extra_damage_comes_once_a_turn_and_an_ally_helps() {
    assert_near(lost(&fight(2, &["extra_damage = 10, attacks = [{ hit = 0, count = 2 }]"], &[""]), 1), 2.0 * 7.5);
    for (keys, alone, helped) in [("pack_tactics = true", 0.5, 0.75), ("extra_damage = 10, sneak = true", 0.5, 5.5)] {
        assert_near(lost(&fight(1, &[&format!("{keys}, {JAB}")], &[""]), 1), alone);
        assert_near(lost(&fight(1, &[&format!("{keys}, {JAB}"), ""], &[""]), 2), helped);
    }
}

#[test]
fn legendary_actions_follow_other_turns_and_resistance_undoes_failed_saves() {
    let dragon = format!(
        "legendary = 3, targets = 'first', legendary_actions = [{{ {SURE}, damage = 10, cost = 2 }}, {{ {SURE}, damage = 1 }}]"
    );
    assert_near(lost(&fight(2, &[&dragon], &["", "", ""]), 1), 22.0);
    // It is kept for what might take half the health.
    for (damage, taken) in [(4, 12.0), (60, 60.0)] {
        let blast = format!("attacks = [{{ save = 'wis', dc = 99, damage = {damage}, on_save = 'none' }}]");
        assert_near(lost(&fight(3, &[&blast], &["legendary_resistance = 2"]), 1), taken);
    }
}

#[test]
fn death_saves_tell_being_down_from_being_dead() {
    let blow = |damage: u32| format!("targets = 'first', attacks = [{{ {SURE}, damage = {damage}, uses = 1 }}]");
    let hero = "health = 10, death_saves = true";
    // Three failures come before three successes or a 20 with 0.404875, by going through the five rolls.
    let odds = fight(6, &[&blow(19)], &[hero, ""]);
    assert_near(odds.units[1].survives.unwrap().p, 1.0 - dies(0, 0));
    assert_near(tally(&odds, 0, "kills"), 0.404875);
    assert_eq!(
        [tally(&odds, 1, "times_downed"), tally(&odds, 1, "damage_taken"), tally(&odds, 0, "damage_dealt")]
            .map(f64::round),
        [1.0, 10.0, 10.0]
    );
    assert_near(fight(6, &[&blow(20)], &[hero, ""]).units[1].survives.unwrap().p, 0.0);
    let rescued = fight(
        1,
        &[&blow(10)],
        &[&format!("initiative_score = 1, {hero}"), "actions = [{ heal = 4, when = 'ally_down' }]"],
    );
    assert_near(lost(&rescued, 1), 96.0);

    fn dies(made: u32, failed: u32) -> f64 {
        match (made, failed) {
            (3, _) => 0.0,
            (_, 3..) => 1.0,
            _ => 0.5 * dies(made + 1, failed) + 0.4 * dies(made, failed + 1) + 0.05 * dies(made, failed + 2),
        }
    }
}

#[test]
fn surprise_costs_the_first_turn_and_a_front_rank_shields_the_back() {
    assert_near(lost(&fight(3, &[&format!("surprised = true, {JAB}")], &[""]), 1), 1.0);
    assert_near(lost(&fight(1, &[JAB], &["rank = 'back'", ""]), 1), 0.0);
    assert_near(lost(&fight(1, &[&JAB.replace("hit", "ranged = true, hit")], &["rank = 'back'", ""]), 1), 0.25);
    assert_near(lost(&fight(1, &[&format!("rank = 'back', {JAB}"), ""], &[""]), 2), 0.0);
    assert_near(lost(&fight(1, &[&format!("targets = 'weakest', {JAB}")], &["", "health = 99"]), 2), 1.5);
}

#[test]
fn waves_come_in_turn_with_a_rest_between() {
    let hero = format!("initiative_score = 1, rest_heal = 4, attacks = [{{ {SURE}, damage = 100 }}]");
    let foe = |wave: u32| format!("wave = {wave}, attacks = [{{ {SURE}, damage = 10 }}]");
    for (rest, taken) in [("none", 20.0), ("short", 16.0), ("long", 10.0)] {
        let odds = fight_with(&format!("rest = '{rest}'"), &[&hero], &[&foe(1), &foe(2)]);
        assert_eq!((odds.wins["us"].p, lost(&odds, 0), odds.rounds.unwrap().mean), (1.0, taken, 2.0));
    }
    let odds = fight(9, &[&format!("health = 5, {hero}")], &[&foe(1), &foe(2)]);
    assert_eq!((odds.wins["them"].p, odds.units[2].survives.unwrap().p), (1.0, 1.0));
}

#[test]
fn damage_over_time_that_kills_the_last_foe_ends_the_fight_at_once() {
    let poisoner =
        format!("attacks = [{{ {SURE}, ongoing = {{ damage = 6, type = 'poison' }}, lasts = 9, uses = 1 }}]");
    let victim = format!("health = 12, regeneration = 0, attacks = [{{ {SURE}, damage = 1 }}]");
    let odds = fight(9, &[&poisoner], &[&victim]);
    assert_eq!(
        (odds.wins["us"].p, lost(&odds, 0), lost(&odds, 1), tally(&odds, 0, "kills"), odds.rounds.unwrap().mean),
        (1.0, 1.0, 100.0, 1.0, 2.0)
    );
    // Nor does it come back by regenerating in the turn that it dies.
    assert_near(fight(9, &[&poisoner], &["health = 6, regeneration = 50"]).units[1].survives.unwrap().p, 0.0);
}

#[test]
fn a_house_rule_can_replace_critical_damage() {
    let rules = "extends \"d20\"\nreplace fn critical_damage(damage: dice) -> int = roll(damage) + damage.dice.max";
    let sides = "params = { max_rounds = 1 }\n[sides]\na = [{ name = 'A', health = 9, ac = 9, attacks = [{ hit = 0, damage = '1d8+3' }] }]\nb = [{ name = 'B', health = 100, ac = 99 }]";
    assert_near(lost(&exact(&custom(rules, sides).unwrap()), 1), 15.5 / 20.0);
}

#[test]
fn uncanny_dodge_halves_one_hit_between_turns() {
    // Each of two attacks hits half the time for 9. The first hit, if there is one, deals 4.
    let (attacker, saved) = ("attacks = [{ hit = 0, damage = 9, count = 2 }]", 0.75 * 5.0);
    assert_near(lost(&fight(2, &[attacker], &["uncanny_dodge = true"]), 1), 2.0 * (9.0 - saved));
    assert_near(lost(&fight(1, &[attacker], &["uncanny_dodge = true, surprised = true"]), 1), 9.0);
}

#[test]
fn nothing_is_spent_once_a_wave_has_fallen() {
    let hero = format!("attacks = [{{ {SURE}, damage = 1 }}, {{ {SURE}, damage = 10, uses = 1 }}]");
    assert_near(lost(&fight(2, &[&hero], &["health = 1", "wave = 2"]), 2), 11.0);
}

#[test]
fn a_legendary_action_follows_the_turn_of_a_dying_unit() {
    let boss = format!("targets = 'first', legendary_actions = [{{ {SURE}, damage = 1 }}]");
    // The action after U2's turn downs U1. The one after U1's turn hits U2, unless U1 rolls a 20 and is hit again.
    let frail = "health = 1, max_health = 50, death_saves = true";
    assert_near(lost(&fight(1, &[frail, "initiative_score = 60"], &[&boss]), 1), 0.95);
}

#[test]
fn a_turn_has_one_spell_that_spends_a_slot() {
    let spell = format!("[{{ {SURE}, damage = 10, slot = 1 }}]");
    let caster = format!("slots = [4], actions = {spell}, bonus_actions = {spell}");
    assert_near(lost(&fight(1, &[&caster], &[""]), 1), 10.0);
}

#[test]
fn an_action_that_would_lose_a_part_is_refused() {
    for (keys, cause) in [
        ("attacks = [{ damage = 3 }]", "needs `hit`"),
        ("attacks = [{ hit = 5, damage = 6, heal = 3 }]", "harm and heal"),
        ("attacks = [{ save = 'con', rider = [{ damage = 9 }] }]", "`rider`"),
        ("attacks = [{ hit = 5, dc = 12, condition = 'stunned' }]", "need `save`"),
        ("actions = [{ hit = 5, slot = 3 }], slots = [4, 2]", "`slots`"),
        ("max_health = 8", "`max_health`"),
    ] {
        let toml = format!(
            "rules = 'd20'\n[sides]\na = [{{ like = 'Orc' }}]\nb = [{{ name = 'B', health = 9, ac = 9, {keys} }}]"
        );
        let error = Scenario::from_toml(&toml, "").unwrap().odds(&Options::new()).unwrap_err();
        assert!(error.message().contains(cause) && error.place().unwrap().1 == 4, "{error}");
    }
}

#[test]
fn a_party_that_is_turned_to_stone_is_wiped_out() {
    let gaze = "attacks = [{ save = 'con', dc = 11, condition = 'petrified' }]";
    let odds = fight(1, &["death_saves = true"], &[gaze]);
    assert_near(odds.wins["them"].p, 0.5);
    assert_near(measure(&odds, "Total party kill"), 0.5);
}
