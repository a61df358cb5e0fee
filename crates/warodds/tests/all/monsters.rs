//! Stat blocks in each layout, and the built-in monsters. The blocks here are invented.

use toml::Value;
use warodds::{LIBRARIES, Shipped};

use crate::{assert_near, exact, load, solved};

const PDF: &str = "BOG STALKER\r\nLarge monstrosity, unaligned\r\nArmor Class 14 (natural armor)\r\nHit Points 45 (6d10 + 12)\r
Speed 30 ft., ﬂy 40 ft.\r\nSTR DEX CON INT WIS CHA\r\n16 (+3) 8 (−1) 14 (+2) 3 (−4) 10 (+0) 6 (−2)\r\nSaving Throws Con +4\r
Damage Resistances cold,\r\nfire\r\nCondition Immunities paralyzed\r\nChallenge 2 (450 XP)\r\nActions\r
Multiattack. The stalker makes three attacks: one with\r\nits beak and two with its claws.\r
Beak. Melee Weapon Attack: +5 to hit, reach 10 ft., one\r\ntarget. Hit: 7 (1d8\r\n+ 3) pierc-\r\ning damage plus 2 (1d6 − 1) acid damage.\r
Claw. Melee Weapon Attack: +5 to hit, reach 5 ft., one target.\r\nHit: 5 (1d4 + 3) slashing damage.\r
Mire Breath (Recharge 5–6). Mud fills a 20-\r\nfoot cone. Each creature there must make a DC 12\r
Dexterity saving throw, taking 21 (6d6) acid damage on a\r\nfailed save, or half as much damage on a successful one.\r\n";

const MARKDOWN: &str = "> ## Bog Stalker\n> *Large monstrosity, unaligned*\n> ___\n> - **Armor Class** 14\n> - **Hit Points** 45 (6d10 + 12)
> - **Speed** 30 ft., fly 40 ft.\n<table><tr><th>STR</th><th>DEX</th><th>CON</th><th>INT</th><th>WIS</th><th>CHA</th></tr>
<tr><td>16 (+3)</td><td>8 (&minus;1)</td><td>14 (+2)</td><td>3 (-4)</td><td>10 (+0)</td><td>6 (-2)</td></tr></table>
> - **Saving Throws** Con +4\n> - **Damage Resistances** cold, fire\n> - **Condition Immunities** paralyzed\n> - **Challenge** 2 (450 XP)
> ### Actions\n> ***Multiattack.*** The stalker makes one beak attack and two claw attacks.\n>
> ***Beak.** Melee Weapon Attack:* +5 to hit, reach 10 ft., one target. *Hit:* 7 (1d8 + 3) piercing damage plus 2 (1d6 - 1) acid damage.
> **Claw**. _Melee Weapon Attack:_ +5 to hit, reach 5 ft., one target. _Hit:_ 5 (1d4 + 3) slashing damage.
> ***Mire Breath (Recharge 5-6).*** Each creature in a 20-foot cone must make a DC 12 Dexterity saving throw, taking 21 (6d6) \
acid damage on a failed save, or half as much damage on a successful one.\n\nStalkers live in bogs.\n";

const OF_2024: &str = "Bog Stalker\nLarge Monstrosity, Unaligned\nAC 14 Initiative −1 (9)\nHP 45 (6d10 + 12)\nSpeed 30 ft., Fly 40 ft.
MOD SAVE MOD SAVE MOD SAVE\nStr 16 +3 +3 Dex 8 −1 −1 Con 14 +2 +4\nInt 3 −4 −4 Wis 10 +0 +0 Cha 6 −2 −2
Resistances Cold, Fire\nImmunities Paralyzed\nCR 2 (XP 450; PB +2)\nActions
Multiattack. The stalker makes one Beak attack and two\nClaw attacks.
Beak. Melee Attack Roll: +5, reach 10 ft. Hit: 7 (1d8 + 3)\nPiercing damage plus 2 (1d6 − 1) Acid damage.
Claw. Melee Attack Roll: +5, reach 5 ft. Hit: 5 (1d4 + 3)\nSlashing damage.
Mire Breath (Recharge 5–6). Dexterity Saving Throw: DC 12,\neach creature in a 20-foot Cone.\nFailure: 21 (6d6) Acid damage.\nSuccess: Half damage.\n";

/// Its structured figures for the claw are wrong, and its case and spacing are odd.
const JSON: &str = r#"{"results": [{"name": "Bog Stalker", "size": "Large", "type": "Monstrosity ", "armor_class": "14", "hit_points": 45.0,
"speed": {"walk": 30, "fly": "40 ft."}, "strength": 16, "dexterity": 8, "constitution": 14, "intelligence": 3, "wisdom": 10,
"charisma": 6, "constitution_save": 4, "damage_resistances": "Cold, FIRE.", "condition_immunities": [{"index": "paralyzed"}],
"challenge_rating": "2", "xp": 45, "reactions": null, "actions": [
{"name": "Multiattack", "desc": "The stalker makes one beak attack and two claw attacks"},
{"name": "Beak", "desc": "MELEE WEAPON ATTACK: +5 TO HIT, REACH 10 FT. HIT: 7 (1D8 + 3) PIERCING DAMAGE PLUS 2 (1D6 - 1) ACID DAMAGE"},
{"name": "Claw.", "desc": " Melee  Weapon Attack: +5 to hit, one target. Hit: 5 (1d4 + 3) slashing damage.", "attack_bonus": 9},
{"name": "Mire Breath", "usage": {"type": "Recharge on roll", "min_value": "5"},
"desc": "Dexterity Saving Throw: DC 12, each creature in a 20-foot Cone. Failure: 21 (6d6) Acid damage. Success: Half damage."}]}]}"#;

fn import(text: &str) -> warodds::Result<Vec<Value>> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pasted.txt");
    std::fs::write(&path, text).unwrap();
    Ok(units(&warodds::import_monsters(path)?))
}

fn units(library: &str) -> Vec<Value> {
    library.parse::<toml::Table>().unwrap()["units"].as_array().unwrap().clone()
}

fn built_in(name: &str) -> Value {
    static ALL: std::sync::LazyLock<Vec<Value>> =
        std::sync::LazyLock::new(|| units(Shipped::find(LIBRARIES, "d20/monsters").unwrap().text));
    ALL.iter().find(|unit| unit["name"].as_str() == Some(name)).unwrap().clone()
}

/// The actions of a list that are used, as in `Bite, 2 Claw`.
fn routine(unit: &Value, list: &str) -> String {
    let used = unit[list].as_array().unwrap().iter().filter_map(|action| {
        let name = action["name"].as_str().unwrap();
        match action.get("count").and_then(Value::as_integer) {
            None => Some(name.to_owned()),
            Some(0) => None,
            Some(count) => Some(format!("{count} {name}")),
        }
    });
    Vec::from_iter(used).join(", ")
}

/// Holds a unit or an action to some keys, written in TOML.
#[track_caller]
fn assert_has(item: &Value, keys: &str) {
    for (key, value) in format!("keys = {{ {keys} }}").parse::<toml::Table>().unwrap()["keys"].as_table().unwrap() {
        assert_eq!(item.get(key), Some(value), "`{key}` of {item}");
    }
}

#[test]
fn every_layout_gives_the_same_unit() {
    let stalker = import(PDF).unwrap().remove(0);
    assert_has(
        &stalker,
        "name = 'Bog Stalker', health = 45, ac = 14, cost = 450, initiative = -1, resist = ['cold', 'fire'], \
        condition_immune = ['paralysed'], saves = { str = 3, dex = -1, con = 4, int = -4, wis = 0, cha = -2 }",
    );
    assert_eq!(routine(&stalker, "attacks"), "Beak, 2 Claw");
    assert_has(
        &stalker["attacks"][0],
        "hit = 5, damage = '1d8+3', type = 'piercing', plus = [{ damage = '1d6-1', type = 'acid' }]",
    );
    assert_has(&stalker["actions"][0], "damage = '6d6', save = 'dex', dc = 12, area = 2, recharge = 5");
    assert_eq!(stalker.get("left_out"), None);
    for text in [MARKDOWN, OF_2024, JSON] {
        assert_eq!(import(text).unwrap(), std::slice::from_ref(&stalker), "{text}");
    }
    assert_eq!(import(&[PDF, OF_2024, MARKDOWN].concat()).unwrap(), [stalker.clone(), stalker.clone(), stalker]);
}

#[test]
fn a_library_can_be_a_file_of_stat_blocks() {
    for (file, text) in [("bog.txt", PDF), ("bog.md", MARKDOWN), ("bog.json", JSON)] {
        let scenario = format!(
            "rules = 'd20'\nlibrary = '{file}'\nparams = {{ max_rounds = 1 }}\n[sides]\n\
            us = [{{ like = 'Bog Stalker' }}]\nthem = [{{ name = 'Post', health = 99, ac = 9, saves = {{ dex = -20 }} }}]"
        );
        let odds = exact(&load(&[("s.toml", scenario.as_bytes()), (file, text.as_bytes())]).unwrap());
        assert_near(odds.units[1].health.as_ref().unwrap().mean, 99.0 - 21.0);
    }
}

#[test]
fn what_is_not_understood_is_left_out() {
    let text = OF_2024.replace("Slashing damage.", "Slashing damage. If it rains, the target is stunned.")
        + "Hum. The stalker hums.\nReactions\nDuck. It ducks.";
    let stalker = import(&text).unwrap().remove(0);
    assert_has(
        &stalker,
        "left_out = ['Duck (reaction)', 'part of Claw (a detail of being stunned): “If it rains, the target is stunned”', 'Hum (action)']",
    );
    assert_eq!(stalker["attacks"][1].get("condition"), None);
}

#[test]
fn a_broken_stat_block_is_refused_with_its_place() {
    for (text, message) in [
        ("A shopping list", "this file has no monsters"),
        ("[]", "this file has no monsters"),
        ("[{\"name\": ", "this is not JSON"),
        (&OF_2024.replace("HP 45 (6d10 + 12)", "HP lots"), "`Bog Stalker` has no figure for its hit points"),
        (&OF_2024.replace("AC 14", ""), "no armour class"),
        ("AC 12\nHP 5", "this stat block has no name"),
        (&JSON.replace("45.0", "45.5"), "`Bog Stalker` has `45.5` for `hit_points`"),
    ] {
        let error = import(text).unwrap_err().to_string();
        assert!(error.contains(message) && error.contains("pasted.txt:"), "{error}");
    }
}

#[test]
fn no_cut_of_a_stat_block_panics() {
    for text in [PDF, MARKDOWN, OF_2024] {
        for (at, _) in text.char_indices().step_by(7) {
            _ = (import(&text[..at]), import(&text[at..]));
        }
    }
}

#[test]
fn the_veteran_makes_three_attacks() {
    let odds = solved(
        "rules = 'd20'\nparams = { max_rounds = 1 }\n[sides]\n\
        us = [{ like = 'Veteran' }]\nthem = [{ name = 'Post', health = 500, ac = 15 }]",
    );
    // +5 hits 11 times in 20, and one of those doubles the die: twice 1d8+3, and once 1d6+3.
    assert_near(
        odds.units[1].health.as_ref().unwrap().mean,
        500.0 - 2.0 * (0.55 * 7.5 + 0.05 * 4.5) - (0.55 * 6.5 + 0.05 * 3.5),
    );
}

#[test]
fn multiattacks_follow_their_text() {
    for (name, attacks) in [
        ("Mummy", "Dreadful Glare, Rotting Fist"),
        ("Hydra", "5 Bite"),
        ("Violet Fungus", "2 Rotting Touch"),
        ("Dragon Turtle", "Bite, 2 Claw"),
        ("Glabrezu", "2 Pincer, 2 Fist"),
        ("Lizardfolk", "Bite, Heavy Club"),
        ("Medusa", "Snake Hair, 2 Shortsword"),
        ("Vampire, Vampire Form", "2 Unarmed Strike"),
        ("Chimera", "Bite, Claws"),
    ] {
        assert_eq!(routine(&built_in(name), "attacks"), attacks);
    }
    assert_eq!(routine(&built_in("Chimera"), "bonus_actions"), "Fire Breath, Horns");
}

#[test]
fn shields_and_experience_are_as_printed() {
    for (name, keys) in [
        ("Lizardfolk", "ac = 15"),
        ("Azer", "ac = 17"),
        ("Brass Dragon Wyrmling", "cost = 200"),
        ("Deep Gnome (Svirfneblin)", "cost = 100"),
        ("Dretch", "cost = 50"),
        ("Riding Horse", "cost = 50"),
    ] {
        assert_has(&built_in(name), keys);
    }
}

#[test]
fn every_built_in_monster_is_sound() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/games/libraries/d20/monsters.toml");
    let checked = warodds::check(path, None).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(checked.summary, "a library of 343 units");
}

#[test]
fn the_built_in_units_can_be_searched() {
    let names = |name, creature, rating| {
        let table = warodds::list_units("d20", name, creature, rating).unwrap();
        Vec::from_iter(table.lines().skip(1).map(|line| line.split("  ").next().unwrap().to_owned()))
    };
    assert_eq!(names(Some("LICH"), None, None), ["Lich"]);
    assert_eq!(names(Some("druid"), None, None), ["Druid", "Druid"]);
    assert_eq!(names(Some("owlbear"), None, None), ["Owlbear"]);
    assert_eq!(names(None, Some("Undead"), Some("20..")), ["Lich"]);
    assert_eq!(names(Some("skeleton"), None, Some("1/4..1/2")), ["Skeleton", "Warhorse Skeleton"]);
    assert!(warodds::list_units("d20", None, None, Some("hard")).is_err());
    assert!(warodds::list_units("d20", None, Some("robot"), None).is_err());
}

#[test]
fn loose_notes_and_fenced_json_are_read() {
    let notes = "Name: Thug\nAC: 11\nHP: 32\nHit Dice: 5d8\nSTR: 15\nDEX: 12\nCR: 1/2\nActions\nMace: +4 to hit, 1d6+2 bludgeoning";
    let thug = import(notes).unwrap().remove(0);
    assert_has(&thug, "name = 'Thug', ac = 11, health = 32, initiative = 1, cost = 100");
    assert_has(&thug["attacks"][0], "hit = 4, damage = '1d6+2', type = 'bludgeoning'");
    assert_eq!(import(&format!("```json\n{JSON}\n```\n")).unwrap(), import(JSON).unwrap());
}

#[test]
fn effects_and_preconditions_are_kept() {
    let stone = "condition = 'restrained', repeat_save = true, worsens_to = 'petrified'";
    for (name, list, keys) in [
        ("Ghoul", "attacks", "condition = 'paralysed', spares = ['undead']"),
        ("Succubus/Incubus", "actions", "name = 'Draining Kiss', needs = ['charmed']"),
        ("Vampire, Vampire Form", "traits", "like = 'Feeder', escape = 18"),
        ("Vampire, Vampire Form", "innate", "name = 'Charm', dc = 17, also = 'incapacitated'"),
        ("Medusa", "traits", "like = 'Petrifying Gaze', dc = 14, instant = true"),
        ("Giant Boar", "traits", "like = 'Charge', feet = 20, attack = 'Tusk', damage = '2d6', dc = 13"),
        ("Cockatrice", "attacks", stone),
        ("Gorgon", "actions", stone),
        ("Giant Crocodile", "attacks", "condition = 'grappled', also = 'restrained', escape = 16"),
        ("Purple Worm", "attacks", "swallows = true, dc = 19, ongoing = { damage = '6d6', type = 'acid' }"),
        ("Ghast", "auras", "condition = 'poisoned', range = 5, dc = 10"),
        ("Scout", "ranged_attacks", "name = 'Longbow', count = 2, range = 150, long_range = 600"),
    ] {
        assert_has(&built_in(name)[list][0], keys);
    }
    assert_has(&built_in("Lich"), "slots = [4, 3, 3, 3, 3, 1, 1, 1, 1], spell_dc = 20, caster_level = 18");
}

#[test]
fn a_hobgoblin_alone_gains_nothing_from_advantage() {
    let odds = solved(
        "rules = 'd20'\nparams = { max_rounds = 1 }\n[sides]\n\
        us = [{ like = 'Hobgoblin', advantage = true }]\nthem = [{ name = 'Post', health = 500, ac = 14 }]",
    );
    // +3 hits half the time, so 3 times in 4 with advantage, and 39 in 400 double the die of 1d8+1.
    assert_near(odds.units[1].health.as_ref().unwrap().mean, 500.0 - 0.75 * 5.5 - 0.0975 * 4.5);
}

#[test]
fn lair_actions_are_read_with_no_titles() {
    let lair = "Lair Actions\nOn initiative count 20, the stalker takes one of these:\n\
        • Mud boils in a 20-foot-radius sphere. Each creature there must make a DC 13 Dexterity saving throw, \
        taking 7 (2d6) fire damage on a failed save, or half as much damage on a successful one.\n\
        • Each creature within 60 feet must succeed on a DC 14 Strength saving throw or be knocked prone.\n";
    let stalker = import(&format!("{PDF}{lair}")).unwrap().remove(0);
    let actions = stalker["lair_actions"].as_array().unwrap();
    assert_eq!((actions.len(), stalker.get("left_out")), (2, None));
    assert_has(&actions[0], "damage = '2d6', type = 'fire', save = 'dex', dc = 13, shape = 'sphere', size = 20");
    assert_has(&actions[1], "save = 'str', dc = 14, condition = 'prone'");
}
