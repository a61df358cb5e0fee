//! The built-in classes, at every level.

use serde_json::Value;
use toml::Table;

use crate::*;

pub const CLASSES: [&str; 12] = [
    "Barbarian",
    "Bard",
    "Cleric",
    "Druid",
    "Fighter",
    "Monk",
    "Paladin",
    "Ranger",
    "Rogue",
    "Sorcerer",
    "Warlock",
    "Wizard",
];

pub fn shown(name: &str, stats: &[&str]) -> toml::Value {
    let text = warodds::show_unit("d20", name, stats).unwrap_or_else(|error| panic!("{error}"));
    text.parse::<Table>().unwrap()["units"][0].clone()
}

fn against(unit: &str, foes: &str) -> Scenario {
    let toml = format!("rules = 'd20'\n[sides]\nparty = [{unit}]\nfoes = [{foes}]");
    Scenario::from_toml(&toml, "").unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn all_twelve_fight_at_each_tier() {
    for (level, foe) in [(1, "Ogre"), (5, "Troll"), (11, "Fire Giant"), (20, "Storm Giant")] {
        let party = CLASSES.map(|class| format!("{{ like = '{class}', level = {level} }}")).join(", ");
        let odds = against(&party, &format!("{{ like = '{foe}', count = {} }}", 6 + level));
        let odds = odds.odds(&Options::new().runs(20).seed(1)).unwrap_or_else(|error| panic!("{error}"));
        for unit in &odds.units[..12] {
            assert!(unit.tallies["damage_dealt"].unwrap().mean > 0.0, "{} at level {level}", unit.name);
        }
    }
}

#[test]
fn a_level_sets_the_figures_and_any_can_be_overridden() {
    // 10 at level 1, 6 for each later level, and 2 a level for Constitution.
    assert_eq!(shown("Paladin", &["level=7"])["health"].as_integer(), Some(10 + 6 * 6 + 7 * 2));
    let mira = shown("Paladin", &["level=7", "ac=23", "spells=['Bless']", "modifiers={ str = 5, else = 1 }"]);
    assert_eq!((mira["ac"].as_integer(), mira["attacks"][0]["hit"].as_integer()), (Some(23), Some(8)));
    assert_eq!(mira["spells"].as_array().unwrap().len(), 1);
}

#[test]
fn a_setting_of_the_level_is_as_good_as_writing_it() {
    for class in CLASSES {
        let mut set = against(&format!("{{ like = '{class}', level = 2 }}"), "{ like = 'Ogre' }");
        set.set("party.*.level=13").unwrap();
        let written = warodds::show_unit("d20", class, &["level=13"]).unwrap();
        assert_eq!(set.show(&[class]).unwrap().parse::<toml::Table>(), written.parse());
    }
}

#[test]
fn a_unit_that_is_shown_fights_the_same() {
    let options = Options::new().runs(30).seed(3);
    for class in CLASSES {
        let built_in = against(&format!("{{ like = '{class}', level = 9 }}"), "{ like = 'Troll' }");
        let unit = built_in.show(&[class]).unwrap().replace("[[units]]", "[[sides.party]]");
        let written =
            Scenario::from_toml(&format!("rules = 'd20'\n{unit}\n[[sides.foes]]\nlike = 'Troll'"), "").unwrap();
        assert_eq!(written.odds(&options).unwrap().units, built_in.odds(&options).unwrap().units, "{class}");
    }
}

#[test]
fn the_druid_is_the_monster_until_it_has_a_level() {
    assert_eq!(shown("Druid", &[])["challenge"].as_integer(), Some(2));
    assert!(against("{ like = 'Druid' }", "{ like = 'Ogre' }").warnings()[0].contains("takes `level`"));
    assert_eq!(shown("Druid", &["level=2"])["innate"][0]["name"].as_str(), Some("Wild Shape"));
}

#[test]
#[ignore = "reads ../shared/data"]
fn each_class_has_what_the_documents_tables_give_it() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/srd-5.1/levels.json");
    let levels: Vec<Value> = serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    let levels: Vec<_> = levels.iter().filter(|row| row["subclass"].is_null()).collect();
    assert_eq!(levels.len(), 240);
    for row in levels {
        let (class, own) = (row["class"]["name"].as_str().unwrap(), &row["class_specific"]);
        let unit = serde_json::to_value(shown(class, &[&format!("level={}", row["level"])])).unwrap();
        let check = |found: &Value, expected: &Value, default: i64| {
            assert_eq!(found.as_i64().unwrap_or(default), expected.as_i64().unwrap_or(0), "{}", row["index"]);
        };
        let check_dice = |found: &Value, count: &Value, sides: &Value| {
            let found = found.as_str().unwrap();
            let unwritten_count = if found.starts_with('d') { "1" } else { "" };
            assert_eq!(format!("{unwritten_count}{found}"), format!("{count}d{sides}"));
        };
        check(&unit["proficiency"], &row["prof_bonus"], 2);
        for level in 1..=9 {
            check(&unit["slots"][level - 1], &row["spellcasting"][format!("spell_slots_level_{level}")], 0);
        }
        match class {
            "Barbarian" => {
                check(&unit["innate"][0]["uses"], &own["rage_count"].as_i64().unwrap().min(99).into(), 0);
                check(&unit["innate"][0]["effect"]["to_damage"], &own["rage_damage_bonus"], 0);
            }
            "Bard" => check_dice(&unit["innate"][0]["effect"]["inspires"], &1.into(), &own["bardic_inspiration_die"]),
            "Cleric" => check(&unit["points"], &own["channel_divinity_charges"], 0),
            "Fighter" => {
                check(&unit["attacks"][0]["count"], &(own["extra_attacks"].as_i64().unwrap() + 1).into(), 1);
                check(&unit["action_surges"], &own["action_surges"], 0);
                check(&unit["save_rerolls"], &own["indomitable_uses"], 0);
            }
            "Monk" => {
                check(&unit["points"], &own["ki_points"], 0);
                check(&unit["speed"], &(own["unarmored_movement"].as_i64().unwrap() + 30).into(), 30);
            }
            "Rogue" => check_dice(&unit["extra_damage"], &own["sneak_attack"]["dice_count"], &6.into()),
            "Sorcerer" => check(&unit["points"], &own["sorcery_points"], 0),
            "Wizard" => check(&unit["slot_recovery"], &own["arcane_recovery_levels"], 0),
            _ => {}
        }
    }
}

#[test]
#[ignore = "reads ../shared/data"]
fn each_class_of_2024_has_what_the_documents_tables_give_it() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/srd-5.2/classes.md");
    let text = std::fs::read_to_string(path).unwrap();
    let cell = regex_lite::Regex::new(r"<td[^>]*>([^<]*)</td>").unwrap();
    let tables = text.split("<table>").filter_map(|rest| Some(rest.split_once("</table>")?.0));
    let tables = Vec::from_iter(tables.filter(|table| table.contains("<th>Proficiency Bonus</th>")));
    assert_eq!(tables.len(), 12);
    for (class, table) in CLASSES.into_iter().zip(tables) {
        let rows = table.split("<tr>").map(|row| Vec::from_iter(cell.captures_iter(row).map(|it| it[1].to_owned())));
        let rows = Vec::from_iter(rows.filter(|row| row.first().is_some_and(|level| level.parse::<u8>().is_ok())));
        assert_eq!(rows.len(), 20);
        for row in rows {
            let unit = serde_json::to_value(shown(class, &[&format!("level={}", row[0]), "edition=2024"])).unwrap();
            let number = |column: usize| row[column].trim_end_matches(" ft.").parse().unwrap_or(0);
            let check = |found: &Value, expected: i64, default: i64| {
                assert_eq!(found.as_i64().unwrap_or(default), expected, "{class} {}", row[0]);
            };
            let check_dice = |found: &Value| {
                let expected = row[3].to_lowercase().replace("1d", "d");
                assert_eq!(found.as_str().unwrap().replace("1d", "d"), expected, "{class} {}", row[0]);
            };
            let (first_slot, slot_levels) = match class {
                "Bard" | "Cleric" | "Druid" | "Sorcerer" => (6, 9),
                "Paladin" | "Ranger" => (5, 5),
                "Wizard" => (5, 9),
                _ => (0, 0),
            };
            check(&unit["proficiency"], number(1), 2);
            (0..slot_levels).for_each(|level| check(&unit["slots"][level], number(first_slot + level), 0));
            match class {
                "Barbarian" => {
                    // From level 15, Persistent Rage gives them all back once a day.
                    check(&unit["innate"][0]["uses"], number(3) * if number(0) >= 15 { 2 } else { 1 }, 0);
                    check(&unit["innate"][0]["effect"]["to_damage"], number(4), 0);
                }
                "Bard" => check_dice(&unit["innate"][0]["effect"]["inspires"]),
                "Cleric" | "Sorcerer" => check(&unit["points"], number(3), 0),
                "Fighter" => check(&unit["bonus_actions"][0]["uses"], number(3), 0),
                "Monk" => {
                    check_dice(&unit["martial_die"]);
                    check(&unit["points"], number(4), 0);
                    check(&unit["speed"], 30 + number(5), 30);
                }
                "Rogue" => check_dice(&unit["extra_damage"]),
                "Warlock" => check(&unit["slots"][number(7) as usize - 1], number(6), 0),
                _ => {}
            }
        }
    }
}
