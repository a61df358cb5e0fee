//! Adding to a list, removing from it and changing one item, while the rest follows its library.

use crate::*;

/// What `show` gives for one key of a unit, after some settings.
fn shown(game: &str, unit: &str, settings: &[&str], key: &str) -> Result<String> {
    let text = format!("rules = '{game}'\n[[sides.a]]\nname = 'It'\n{unit}\n[[sides.b]]\nname = 'Foe'\nhealth = 1\n");
    let mut scenario = Scenario::from_toml(&(text + if game == "d20" { "ac = 1" } else { "" }), "")?;
    for setting in settings {
        scenario.set(setting)?;
    }
    let library: toml::Table = scenario.show(&["It"])?.parse().unwrap();
    Ok(library["units"][0].get(key).map_or(String::new(), ToString::to_string))
}

#[test]
fn a_potion_comes_beside_second_wind() {
    let potion = "{ name = 'Potion', heal = '2d4+2', when = 'hurt', uses = 1 }";
    let by_file = shown(
        "d20",
        &format!("like = 'Fighter'\nlevel = 3\nbonus_actions.add = {potion}"),
        &["It.level=7"],
        "bonus_actions",
    );
    let by_setting =
        shown("d20", "like = 'Fighter'", &[&format!("It.bonus_actions+={potion}"), "It.level=7"], "bonus_actions");
    let list = by_file.unwrap();
    assert_eq!(list, by_setting.unwrap());
    // Second Wind heals 1d10 and the fighter's level.
    assert!(list.find("10+7").unwrap() < list.find("Potion").unwrap(), "{list}");
    let first =
        shown("d20", &format!("like = 'Fighter'\nbonus_actions.add_first = {potion}"), &[], "bonus_actions").unwrap();
    assert!(first.find("Potion").unwrap() < first.find("Second Wind").unwrap(), "{first}");
}

#[test]
fn a_changed_attack_still_follows_the_level() {
    // At level 17 a paladin has +6 for proficiency and +5 for Strength.
    let unit = "like = 'Paladin'\nlevel = 1";
    let by_file = shown(
        "d20",
        &format!("{unit}\nattacks.change.longsword = {{ name = 'Oath', type = 'fire' }}"),
        &["It.level=17"],
        "attacks",
    );
    let by_setting = shown(
        "d20",
        unit,
        &["It.attacks.Longsword.type=fire", "It.attacks.Longsword.name=Oath", "It.level=17"],
        "attacks",
    );
    let list = by_file.unwrap();
    assert_eq!(list, by_setting.unwrap());
    assert!(["Oath", "fire", "hit = 11", "count = 2"].iter().all(|part| list.contains(part)), "{list}");
}

#[test]
fn an_item_that_comes_at_another_level_can_be_removed() {
    let unit = "like = 'Wizard'\nlevel = 1\nspells = { remove = ['Fireball', 'Sleep'], add = 'Haste' }";
    for level in ["It.level=1", "It.level=5"] {
        let spells = shown("d20", unit, &[level], "spells").unwrap();
        assert!(!spells.contains("Fireball") && !spells.contains("Sleep") && spells.contains("Haste"), "{spells}");
        assert!(spells.contains("Magic Missile"), "{spells}");
    }
    assert!(shown("d20", "like = 'Wizard'\nlevel = 5", &["It.spells-=Fireball", "It.level=1"], "spells").is_ok());
    assert!(
        !shown("d20", "like = 'Wizard'\nlevel = 5", &["*.spells-=Fireball"], "spells").unwrap().contains("Fireball")
    );
}

#[test]
fn an_item_that_is_not_there_is_an_error_at_its_place() {
    for (own, setting, hint) in [
        ("spells.remove = 'Firebal'", "It.level=5", "Fireball"),
        ("spells.change.Firebal.dc = 3", "It.level=5", "Fireball"),
        ("", "It.spells-=Firebal", "Fireball"),
        ("", "*.spells.Firebal.area=1", "Fireball"),
        ("", "It.spells.area=1", "[*]"),
        ("", "It.slots+=1", "brackets"),
    ] {
        let error = shown("d20", &format!("like = 'Wizard'\nlevel = 5\n{own}"), &[setting], "spells").unwrap_err();
        assert!(error.place().is_some() && error.hints()[0].contains(hint), "{own} {setting}: {error}");
    }
}

#[test]
fn bags_sets_and_a_records_own_lists_are_amended_too() {
    let hero = "health = 9\ndeck = { Cut = 3, Guard = 1 }";
    let deck =
        shown("deckbuilder", hero, &["It.deck+=2 Sunder", "It.deck-=Cut", "It.deck={ add = { Guard = 2 } }"], "deck");
    assert_eq!(deck.unwrap(), "{ Cut = 2, Guard = 3, Sunder = 2 }");
    let resist =
        shown("d20", "like = 'Imp'\nimmune = { add = 'cold', remove = 'fire' }", &["It.immune+=acid"], "immune");
    assert_eq!(resist.unwrap(), r#"["acid", "cold", "poison"]"#);
    let only =
        shown("d20", "like = 'Wizard'\nspells = { like = 'Hold Person', only.add = 'beast' }", &[], "spells").unwrap();
    assert!(only.contains(r#"only = ["humanoid", "beast"]"#), "{only}");
}

#[test]
fn a_stat_that_is_called_add_is_still_a_stat() {
    let rules = "record Bonus { add = 0 }\nunit { bonuses: [Bonus] = [] }\nbattle {}";
    let sides = "[sides]\nus = { name = 'A', health = 1, bonuses = { add = 4 } }\nthem = { name = 'B', health = 1 }";
    assert_eq!(
        measure(&exact(&custom(rules, &format!("measures.m = 'A.bonuses[1].add'\n{sides}")).unwrap()), "m"),
        4.0
    );
}

#[test]
fn one_of_several_namesakes_goes_by_its_index_and_a_single_record_can_be_changed() {
    let rules = "record Blow { name = '', power = 0, edge = 0 }
    unit {
        blows: [Blow] = [Blow(name = 'Claw', power = 1), Blow(name = 'Claw', power = 2), Blow(power = 4)]
        tail: Blow? = Blow(power = 8, edge = 16)
        horn: Blow? = none
        steps = [1, 2, 1]
    }
    battle {
        let u = first(units)
        u.health = sum(it in u.blows of it.power) + u.tail.power + u.tail.edge + 1000 * (sum(u.steps) - 4)
    }";
    let health = |own: &str| {
        let scenario = custom(rules, &(PAIR.replacen("10", &format!("10, {own}"), 1) + "[measures]\nx = 'A.health'"))?;
        Result::Ok(measure(&exact(&scenario), "x"))
    };
    for (own, expected) in [
        ("blows.change.Claw.power = 100", 228.0),
        ("blows.change.'Claw[2]'.power = 100", 129.0),
        ("blows = { remove = 'Claw[2]', change.'[1]'.power = 100 }", 125.0),
        ("tail.change.power = 100", 123.0),
        ("steps = { remove = '[3]', change.'[2]' = 7 }", 31.0 + 1000.0 * (7.0 - 2.0 - 1.0)),
    ] {
        assert_eq!(health(own).unwrap(), expected, "{own}");
    }
    assert!(health("blows.remove = 'Claw[3]'").unwrap_err().message().contains("no `Claw[3]`"));
    assert!(health("horn.change.power = 1").unwrap_err().message().contains("nothing here to change"));
}
