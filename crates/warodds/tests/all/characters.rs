//! Invented characters, as Foundry and D&D Beyond would export them.

use serde_json::{Value, json};

use crate::*;

/// A hill dwarf with three levels of fighter, and then two of cleric.
fn of_foundry() -> Value {
    let rolls = json!([{ "type": "HitPoints", "value": { "1": "max", "2": 3, "3": "avg" } }]);
    let ring =
        json!([{ "transfer": true, "changes": [{ "key": "system.attributes.ac.bonus", "mode": 2, "value": "+1" }] }]);
    let ability = |value: i32, proficient: i32| json!({ "value": value, "proficient": proficient });
    json!({
        "name": "Dagna", "type": "character",
        "system": {
            "abilities": {
                "str": ability(16, 1), "dex": ability(16, 0), "con": ability(14, 1),
                "int": ability(8, 0), "wis": ability(14, 0), "cha": ability(10, 0)
            },
            "attributes": { "ac": { "calc": "default" }, "hp": { "max": null, "bonuses": { "level": "1" } } },
            "details": { "originalClass": "first" }
        },
        "items": [
            { "_id": "second", "type": "class", "name": "Cleric", "system": { "levels": 2, "hitDice": "d8" } },
            { "_id": "first", "type": "class", "name": "Fighter", "system": { "levels": 3, "hitDice": "d10", "advancement": rolls } },
            { "type": "subclass", "name": "Battle Master", "system": { "classIdentifier": "fighter" } },
            { "type": "race", "name": "Dwarf, Hill", "system": {} },
            { "type": "feat", "name": "Fighting Style: Dueling", "system": {} },
            { "type": "feat", "name": "Goat Whisperer", "system": { "type": { "value": "feat" } } },
            { "type": "weapon", "name": "Grudge", "system": {
                "equipped": true, "magicalBonus": 1, "type": { "value": "martialM", "baseItem": "warhammer" },
                "damage": { "parts": [["1d8 + @mod", "bludgeoning"]] } } },
            { "type": "equipment", "name": "Breastplate", "system": {
                "equipped": true, "type": { "value": "medium", "baseItem": "breastplate" }, "armor": { "value": 14, "dex": 2 } } },
            { "type": "equipment", "name": "Shield", "system": { "equipped": true, "type": { "value": "shield" }, "armor": { "value": 2 } } },
            { "type": "equipment", "name": "Ring of Protection", "effects": ring, "system": {
                "equipped": true, "rarity": "rare", "attunement": "required", "attuned": true } },
            { "type": "spell", "name": "Bless", "system": { "level": 1, "preparation": { "prepared": true } } },
            { "type": "spell", "name": "Bane", "system": { "level": 1, "preparation": { "prepared": false } } }
        ]
    })
}

/// The same character.
fn of_beyond() -> Value {
    let stats =
        Vec::from_iter((1..).zip([16, 16, 12, 8, 14, 10]).map(|(id, value)| json!({ "id": id, "value": value })));
    let modifier = |kind: &str, subject: &str, value: i32| json!({ "type": kind, "subType": subject, "value": value });
    let worn = |definition: Value| json!({ "equipped": true, "isAttuned": true, "definition": definition });
    let spell =
        |name: &str, is_prepared: bool| json!({ "prepared": is_prepared, "definition": { "name": name, "level": 1 } });
    json!({ "data": {
        "name": "Dagna", "baseHitPoints": 29, "stats": stats, "race": { "fullName": "Hill Dwarf" },
        "classes": [
            { "id": 8, "level": 2, "definition": { "id": 2, "name": "Cleric", "hitDice": 8, "spellPrepareType": 1 } },
            { "id": 7, "level": 3, "isStartingClass": true, "definition": { "id": 10, "name": "Fighter", "hitDice": 10 },
              "subclassDefinition": { "name": "Battle Master" },
              "classFeatures": [{ "definition": { "id": 5, "name": "Fighting Style", "requiredLevel": 1 } }] }
        ],
        "options": { "class": [{ "componentId": 5, "definition": { "name": "Dueling" } }] },
        "feats": [{ "definition": { "name": "Goat Whisperer" } }],
        "modifiers": {
            "race": [modifier("bonus", "constitution-score", 2), modifier("bonus", "hit-points-per-level", 1)],
            "item": [{ "type": "bonus", "subType": "armor-class", "value": 1, "componentId": 40, "requiresAttunement": true }]
        },
        "inventory": [
            worn(json!({ "name": "Grudge", "type": "Warhammer", "magic": true, "damage": { "diceCount": 1, "diceValue": 8 },
                "grantedModifiers": [modifier("bonus", "magic", 1)] })),
            worn(json!({ "name": "Breastplate", "filterType": "Armor", "baseArmorName": "Breastplate", "armorTypeId": 2, "armorClass": 14 })),
            worn(json!({ "name": "Shield", "filterType": "Armor", "armorTypeId": 4, "armorClass": 2 })),
            worn(json!({ "id": 40, "name": "Ring of Protection", "magic": true, "canAttune": true }))
        ],
        "classSpells": [{ "characterClassId": 8, "spells": [spell("Bless", true), spell("Bane", false)] }]
    } })
}

fn with_library(file: &[u8], params: &str) -> Result<Scenario> {
    let sides = "[sides]\nparty = [{ like = 'Dagna' }]\nfoes = [{ like = 'Ogre' }]";
    let fight = format!("rules = 'd20'\nlibrary = ['dagna.json']\n{params}\n{sides}");
    load(&[("fight.toml", fight.as_bytes()), ("dagna.json", file)])
}

fn unit(scenario: &Scenario) -> Value {
    serde_json::to_value(&scenario.show(&["Dagna"]).unwrap().parse::<toml::Table>().unwrap()["units"][0]).unwrap()
}

#[test]
fn a_character_has_the_figures_of_its_sheet() {
    for file in [of_foundry(), of_beyond()] {
        let scenario = with_library(file.to_string().as_bytes(), "").unwrap_or_else(|error| panic!("{error}"));
        let dagna = unit(&scenario);
        // Her dice give 10, 3, 6, 5 and 5. Each level adds 2 for Constitution, and 1 for a hill dwarf.
        assert_eq!((&dagna["health"], &dagna["ac"]), (&json!(29 + 15), &json!(14 + 2 + 2 + 1)));
        assert_eq!(dagna["saves"], json!({ "str": 7, "dex": 4, "con": 6, "int": 0, "wis": 3, "cha": 1 }));
        let hammer = &dagna["attacks"][0];
        assert_eq!((&hammer["name"], &hammer["hit"], &hammer["damage"]), (&json!("Grudge"), &json!(7), &json!("d8+6")));
        assert_eq!(
            (&dagna["slots"], &dagna["spell_dc"], &dagna["spells"]),
            (&json!([3]), &json!(13), &json!(["Bless"]))
        );
        assert_eq!(dagna["pools"]["superiority"], 4);
        let warnings = scenario.warnings().join("\n");
        assert!(warnings.contains("Goat Whisperer") && warnings.contains("what Grudge does"), "{warnings}");
    }
}

#[test]
fn a_character_keeps_the_edition_of_its_sheet() {
    let mut file = of_foundry();
    let has_mastery = |file: &Value, params: &str| {
        unit(&with_library(file.to_string().as_bytes(), params).unwrap())["attacks"][0]["mastery"] == "push"
    };
    assert!(!has_mastery(&file, "params.edition = 2024"));
    file["items"][1]["system"]["source"] = json!({ "rules": "2024" });
    assert!(has_mastery(&file, ""));
}

#[test]
fn a_broken_character_is_refused_with_the_cause() {
    for (pointer, value, message) in [
        ("/system/abilities/wis/value", json!(null), "no score from 1 to 30 for `wis`"),
        ("/items/1/system/levels", json!(1e30), "may have 1 to 20"),
        ("/items", json!("none"), "has no class"),
        ("/name", json!(""), "lacks a name"),
    ] {
        let mut file = of_foundry();
        *file.pointer_mut(pointer).unwrap() = value;
        let said = with_library(file.to_string().as_bytes(), "").unwrap_err().to_string();
        assert!(said.contains(message) && said.contains("dagna.json"), "{said}");
    }
}

#[test]
#[ignore = "reads ../shared/data"]
fn public_characters_have_the_health_and_armour_class_of_their_sheets() {
    // These are worked out from each file's hit dice, scores and armour.
    for (file, health, ac) in [
        ("beyond-sorcerer", 38, 16),
        ("foundry-2014-riswynn", 11, 13),
        ("foundry-2014-sefris", 10, 13),
        ("foundry-2024-akra", 38, 18),
        ("foundry-2024-krusk", 44, 21),
        ("foundry-2024-randal", 49, 18),
        ("foundry-2024-riswynn", 43, 16),
        ("foundry-2024-sefris", 43, 15),
        ("foundry-2024-zanna", 32, 12),
    ] {
        let path = format!("{}/../../../shared/data/characters/{file}.json", env!("CARGO_MANIFEST_DIR"));
        let library = warodds::read_characters(path).unwrap().library;
        let party = library.replace("[[units]]", "[[sides.party]]");
        let scenario = Scenario::from_toml(&format!("{party}\n[[sides.foes]]\nlike = 'Ogre'"), "").unwrap();
        let unit = &library.parse::<toml::Table>().unwrap()["units"][0];
        assert_eq!((unit["health"].as_integer(), unit["ac"].as_integer()), (Some(health), Some(ac)), "{file}");
        let odds = scenario.odds(&Options::new().runs(20).seed(1)).unwrap();
        assert!(odds.units[0].tallies["damage_dealt"].unwrap().mean > 0.0, "{file}");
    }
}
