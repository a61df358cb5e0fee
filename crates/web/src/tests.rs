//! The edits that the library asks for, made to real texts.

use serde_json::{Value, json};
use warodds::workbench::{self, Edit};
use warodds::{Options, Scenario};

use crate::document;

const PARTY: &str = "rules = 'd20'
[sides]
party = [{ like = 'Paladin', level = 5 }, { name = 'Ash', health = 9, ac = 9, attacks = [{ hit = 1, damage = 2 }], spells = 'Bless', slots = [1] }]
foes = [{ like = 'Young White Dragon' }]
";

/// What `work` makes of the paths of files with these texts.
fn with_files<T>(texts: &[&str], work: impl FnOnce(&[String]) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    let paths =
        Vec::from_iter((0..texts.len()).map(|it| folder.path().join(format!("{it}.toml")).display().to_string()));
    paths.iter().zip(texts).for_each(|(path, text)| std::fs::write(path, text).unwrap());
    work(&paths)
}

fn edited(text: &str, edits: impl FnOnce(&str) -> warodds::Result<Vec<Edit>>) -> String {
    document::edit(text, &with_files(&[text], |paths| edits(&paths[0])).unwrap()).unwrap().text
}

fn applied(text: &str, settings: &[&str]) -> String {
    edited(text, |path| workbench::edits_for_settings(path, &Vec::from_iter(settings.iter().map(|&it| it.into()))))
}

fn renamed(text: &str, path: Value, from: &str, to: &str) -> String {
    let renaming = serde_json::from_value(json!({ "path": path, "from": from, "to": to })).unwrap();
    edited(text, |path| workbench::edits_for_renaming(path, &renaming))
}

fn shown(text: &str, settings: &[&str]) -> String {
    let mut scenario = Scenario::from_toml(text, "").unwrap();
    settings.iter().for_each(|setting| scenario.set(setting).unwrap());
    // The comments say where each figure comes from, which differs.
    let text = scenario.show(&[] as &[String]).unwrap();
    text.lines().map(|line| line.split('#').next().unwrap()).collect()
}

fn differences(old: &str, new: &str) -> Vec<String> {
    with_files(&[old, new], |paths| workbench::differences(&paths[0], &paths[1]).unwrap())
}

#[test]
fn a_setting_that_is_applied_gives_the_same_units_at_every_level() {
    let amended =
        PARTY.replace("level = 5", "level = 5, attacks = { change.Longsword.name = 'Fang', add = { hit = 3 } }");
    for text in [PARTY, &amended] {
        for settings in [
            &["Paladin.attacks[1].hit=2"][..],
            &["Paladin.attacks[*].damage=3d4", "Paladin.saves.int=9", "Paladin.resist.fire=true"],
            &["Paladin.spells.Bless.lasts=2", "Paladin.innate[2].effect.worth=3"],
            &["Paladin.slots[1]=1", "Paladin.spells[1]=Haste"],
            &["Ash.attacks[1].hit=7", "Ash.spells[1].lasts=2", "Ash.slots[1]=3", "Bless.lasts=4"],
        ] {
            let later = [settings, &["Paladin.level=17"]].concat();
            assert_eq!(shown(&applied(text, settings), &["Paladin.level=17"]), shown(text, &later), "{settings:?}");
        }
    }
    let together = ["Paladin.health=-20%", "Paladin.level=9"];
    assert_eq!(shown(&applied(PARTY, &together), &[]), shown(PARTY, &together));
}

#[test]
fn a_new_name_reaches_all_that_had_the_old_one() {
    let text = "rules = 'deckbuilder'\nbest = 'heroes'
[sides]
heroes = [{ name = 'Hero', health = 9, deck = { Jab = 3, Guard = 1 } }]
monsters = [{ name = 'Rat', health = 5, cycle = ['Jab', { like = 'Jab', damage = 1 }] }]
[[cards]]\nname = 'Jab'\ndamage = 2
[measures]\nSafe = 'Hero.alive and winner == heroes'
[expect]\nheroes = '>1%'\nSafe = '>1%'\n";
    for (path, from, to) in [
        (json!(["sides", "heroes"]), "heroes", "guild"),
        (json!(["sides", "heroes", 0]), "Hero", "Mira"),
        (json!(["cards", 0]), "Jab", "Poke"),
        (json!(["measures", "Safe"]), "Safe", "Well"),
    ] {
        assert_eq!(renamed(text, path, from, to).replace('"', "'"), text.replace(from, to));
    }
    let spaced = renamed(text, json!(["sides", "heroes"]), "heroes", "the guild");
    assert!(Scenario::from_toml(&spaced, "").unwrap().test(&Options::new()).unwrap().passed);
}

#[test]
fn a_renamed_card_stays_in_the_hands_of_a_librarys_unit() {
    let text = warodds::Shipped::find(warodds::EXAMPLES, "deckbuilder").unwrap().text;
    let outline = json!(with_files(&[text], |paths| workbench::outline(&paths[0], "").unwrap()));
    let card = outline["fight"]["sides"][1][0]["stats"]["picks"][0]["card"].as_str().unwrap();
    let changed = format!("{text}[[cards]]\nname = '{card}'\nlike = '{card}'\ndamage = 30\n");
    let wins =
        |text: &str| Scenario::from_toml(text, "").unwrap().odds(&Options::new().runs(500).seed(1)).unwrap().wins[0].p;
    assert_eq!(wins(&renamed(&changed, json!(["cards", 0]), card, "Rend")), wins(&changed));
    assert_ne!(wins(text), wins(&changed));
}

#[test]
fn a_renamed_spell_comes_at_the_level_of_the_old_one() {
    let text = PARTY.replace("Paladin", "Wizard") + "[[spells]]\nname = 'Fireball'\nlike = 'Fireball'\ndamage = 1\n";
    let new = renamed(&text, json!(["spells", 0]), "Fireball", "Spark");
    let has_it = |level: &str| shown(&new, &[level]).split("name = \"Ash\"").next().unwrap().contains("Spark");
    assert!(has_it("Wizard.level=5") && !has_it("Wizard.level=1"));
}

#[test]
fn differences_go_by_what_the_values_come_to() {
    for (new, expected) in [
        (
            applied(PARTY, &["'Young White Dragon'.actions.'Cold Breath'.damage=6d8"]),
            "Young White Dragon's Cold Breath: 10d8 to 6d8",
        ),
        (applied(PARTY, &["Paladin.level=17"]), "Paladin level: 5 to 17"),
        (applied(PARTY, &["Paladin.spells.Bless.lasts=2"]), "Paladin's Bless lasts: 10 to 2"),
        (applied(PARTY, &["Paladin.attacks[1].name=Fang"]), "Paladin's Longsword renamed Fang"),
        (PARTY.replace("level = 5", "level = 5, spells.add = 'Haste'"), "Paladin's Haste added"),
        (PARTY.replace("level = 5", "level = 5, name = 'Mira'"), "Paladin renamed Mira"),
        (PARTY.replace("Young White Dragon", "Ogre"), "Young White Dragon removed; Ogre added"),
        (PARTY.replace("foes", "them"), "foes renamed them"),
        (format!("best = 'party'\n{PARTY}"), "Best play: nobody to party"),
        (PARTY.replace("health = 9", "HEALTH = '9'"), ""),
    ] {
        assert_eq!(differences(PARTY, &new).join("; "), expected);
    }
}

#[test]
fn a_scenario_can_take_over_the_measures_of_every_game() {
    for rules in warodds::RULES {
        let text = warodds::starter(rules.name).unwrap();
        let outline = json!(with_files(&[&text], |paths| workbench::outline(&paths[0], "").unwrap()));
        let edits = outline["fight"]["measures"].as_array().unwrap().iter();
        let edits =
            Vec::from_iter(edits.map(|measure| json!({ "path": ["measures", measure[0]], "value": measure[1] })));
        let own = document::edit(&text, &serde_json::from_value::<Vec<Edit>>(edits.into()).unwrap()).unwrap().text;
        let odds =
            |text| Scenario::from_toml(text, "").unwrap().odds(&Options::new().runs(50).seed(1)).unwrap().to_csv();
        assert_eq!(odds(&own), odds(&text), "{}", rules.name);
    }
}
