//! A game's own data in JSON, as a library or a scenario.

use crate::*;

const RULES: &str = "record Weapon { power: int }\nunit { armour = 0, weapons: [Weapon] = [] }\nbattle {}";

/// 100 times the Imp's health, 10 times its armour, and the power of its weapons.
fn imp(entry: &str, json: &str) -> Result<(f64, Vec<String>)> {
    let scenario = format!(
        "rules = 'g.rules'\nlibrary = [{{ file = 'g.json', {entry} }}]\nsides = {{ a = {{ like = 'Imp' }}, b = {{ name = 'B', health = 1 }} }}\n\
         measures.m = '100 * Imp.health + 10 * Imp.armour + sum(w in Imp.weapons of w.power)'"
    );
    let scenario =
        load(&[("s.toml", scenario.as_bytes()), ("g.rules", RULES.as_bytes()), ("g.json", json.as_bytes())])?;
    Ok((measure(&exact(&scenario), "m"), scenario.warnings()))
}

#[test]
fn units_are_found_in_every_usual_shape() {
    let stats = r#""health": 3, "armour": 2, "weapons": [{ "power": 1 }]"#;
    for json in [
        format!(r#"[{{ "name": "Imp", {stats} }}]"#),
        format!(r#"{{ "name": "Imp", {stats} }}"#),
        format!(r#"{{ "Imp": {{ {stats} }}, "Rat": {{ "health": 1 }} }}"#),
        format!(r#"{{ "name": "My game", "version": 2, "enemies": [{{ "name": "Imp", {stats} }}] }}"#),
        format!(r#"{{ "data": {{ "units": {{ "imp_01": {{ "name": "Imp", {stats} }} }} }} }}"#),
        format!("// Saved by hand.\n{{ \"format\": 1, \"units\": [{{ \"name\": \"Imp\", {stats}, }},] }}"),
        r#"[{ "Name": "Imp", "baseStats": { "HP": 3.0, "Armor": "2" }, "weapons": [{ "power": 1 }], "boss": null }]"#.into(),
        r#"{ "units": [{ "name": "Imp", "hp": 3, "armor": 2, "weapons": ["Fork"] }], "weapons": { "Fork": { "power": 1 } } }"#.into(),
    ] {
        assert_eq!(imp("", &json).unwrap_or_else(|error| panic!("{json}\n{error}")), (321.0, vec![]), "{json}");
    }
}

#[test]
fn keys_are_mapped_or_passed_over_as_columns_are() {
    let json = r#"{ "heroes": [{ "id": "Imp", "life": { "max": 9 } }], "foes": [{ "id": "Imp", "life": { "max": 3 }, "sprite": "imp.png" }] }"#;
    let (value, warnings) = imp("sheet = 'foes', columns = { name = 'id', health = 'life.max' }", json).unwrap();
    assert!(value == 300.0 && warnings[0].contains("`sprite` is ignored"), "{warnings:?}");
}

#[test]
fn data_with_the_keys_of_a_stat_block_is_the_games_own_under_other_rules() {
    assert_eq!(imp("", r#"[{ "name": "Imp", "hit_points": 3, "armor_class": 15, "armor": 2 }]"#).unwrap().0, 320.0);
}

#[test]
fn a_fault_has_its_place() {
    for (json, message, line) in [
        ("[\n{ \"name\": \"Imp\",\n \"health\": \"lots\" }]", "lots", 3),
        ("[\n{ \"name\": \"Imp\", \"health\": }]", "this is not JSON", 2),
        ("{ \"format\": 1,\n \"units\": [{ \"name\": \"Imp\", \"health\": 1, \"sprite\": 1 }] }", "has no `sprite`", 2),
        ("[1, 2]", "no units", 1),
        (&"[".repeat(100_000), "this is not JSON", 1),
    ] {
        let error = imp("", json).unwrap_err();
        assert!(error.message().contains(message) && error.place().unwrap().1 == line, "{error}");
    }
}

#[test]
fn a_scenario_can_be_json() {
    let json = r#"{ "rules": "risk", "sides": { "attacker": [{ "name": "Red", "health": 1 }], "defender": [{ "name": "Blue", "health": 1 }] },
        "measures": { "Left": "count(u in units where u.name == \"Blue\")" } }"#;
    // One die against one, where the defender wins ties.
    assert_near(measure(&exact(&load(&[("fight.json", json.as_bytes())]).unwrap()), "Left"), 21.0 / 36.0);
}
