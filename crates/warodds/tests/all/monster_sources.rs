//! The importer on public files of monsters, which are not part of this project.

use toml::Value;
use warodds::Options;

use crate::load;

const DATABASE: &str = "5e-SRD-Monsters.json";

/// Slips in 5e-database, where the SRD's own text differs: a monster, what is imported, and what is right.
const ERRATA: [(&str, &str, &str); 4] = [
    ("Basilisk", "ac = 12", "ac = 15"),
    ("Cult Fanatic", "health = 22", "health = 33"),
    ("Ice Devil", "immune = [\"fire\"", "immune = [\"cold\", \"fire\""),
    ("Kraken", "hit = 7,", "hit = 17,"),
];

const COMMON: [&str; 12] = [
    "Kobold",
    "Bandit",
    "Goblin",
    "Skeleton",
    "Wolf",
    "Orc",
    "Dire Wolf",
    "Ghoul",
    "Ogre",
    "Owlbear",
    "Troll",
    "Young Green Dragon",
];

fn import(file: &str) -> String {
    warodds::import_monsters(format!("{}/../../../shared/data/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn units(library: &str) -> Vec<Value> {
    library.parse::<toml::Table>().unwrap()["units"].as_array().unwrap().clone()
}

#[test]
#[ignore = "reads monsters that are not part of this project"]
fn the_monsters_of_every_source_load_and_deal_damage() {
    for (file, count) in [
        (DATABASE, 334),
        ("srd-5.1/monsters-5e-database-2022.json", 42),
        ("srd-5.1/monsters-open5e.json", 81),
        ("srd-5.1/monsters.md", 201),
        ("srd-5.1/creatures.md", 95),
        ("srd-5.1/npcs.md", 21),
        ("srd-5.2/monsters.md", 235),
        ("srd-5.2/monsters-a-z.md", 235),
        ("srd-5.2/animals.md", 95),
        ("srd-5.2/monsters-5e-database.json", 3),
        ("tome-of-beasts-open5e.json", 131),
        ("formats/improved-initiative.json", 32),
        ("formats/foundry-adult-red-dragon.json", 1),
        ("formats/foundry-mage.json", 1),
        ("formats/foundry-troll.json", 1),
    ] {
        let library = import(file);
        let all = String::from_iter(units(&library).iter().map(|unit| format!("{{ like = {} }},", unit["name"])));
        // One post would soon be swallowed, and out of everybody's reach.
        let scenario = format!(
            "rules = 'd20'\nlibrary = 'all.toml'\nparams = {{ max_rounds = 12 }}\n[sides]\nall = [{all}]\n\
            post = [{{ name = 'Post', count = 60, health = 10000000, ac = 2, condition_immune = ['paralysed', 'restrained'] }}]"
        );
        let options = Options::new().runs(4).seed(1).max_steps(1_000_000_000);
        let scenario = load(&[("s.toml", scenario.as_bytes()), ("all.toml", library.as_bytes())]);
        let odds = scenario.unwrap_or_else(|error| panic!("{error}")).odds(&options).unwrap();
        let harmful = odds.units.iter().filter(|unit| unit.tallies["damage_dealt"].unwrap().mean > 0.0).count();
        println!("{file}: {harmful} of {count} deal damage");
        assert!(odds.units.len() == count + 60 && harmful * 100 >= count * 97, "{file}: {harmful} of {count}");
    }
}

#[test]
#[ignore = "reads monsters that are not part of this project"]
fn two_sources_give_the_same_monster() {
    let database = units(&import(DATABASE));
    // The files disagree on some figures, which is where the others differ.
    for (file, least) in [
        ("srd-5.1/monsters-5e-database-2022.json", 39),
        ("srd-5.1/monsters-open5e.json", 78),
        ("srd-5.1/monsters.md", 178),
        ("srd-5.1/creatures.md", 94),
        ("srd-5.1/npcs.md", 18),
        ("formats/improved-initiative.json", 31),
        ("formats/foundry-mage.json", 1),
        ("formats/foundry-troll.json", 1),
    ] {
        let figures = |unit: &Value| {
            let mut keys = unit.as_table().unwrap().clone();
            keys.remove("left_out");
            keys
        };
        let is_same = |unit: &&Value| {
            database.iter().any(|other| other["name"] == unit["name"] && figures(other) == figures(unit))
        };
        let same = units(&import(file)).iter().filter(is_same).count();
        println!("{file}: {same} are the same");
        assert!(same >= least, "{file}: {same}");
    }
}

/// `WARODDS_OVERWRITE=1` renews the files.
#[test]
#[ignore = "reads monsters that are not part of this project"]
fn the_built_in_monsters_are_what_the_importer_gives() {
    // The book's sentences stay out of the project, so what is left out is only named.
    let named = regex_lite::Regex::new(r#": “[^”]*”"#).unwrap().replace_all(&import(DATABASE), "").into_owned();
    let is_called = |unit: &str, name: &str| unit.starts_with(&format!("name = \"{name}\"\n"));
    let corrected = |unit: &str| {
        let slip = ERRATA.iter().find(|(name, ..)| is_called(unit, name));
        slip.map_or(unit.to_owned(), |(_, wrong, right)| unit.replace(wrong, right))
    };
    let all = Vec::from_iter(named.split("\n[[units]]\n").skip(1).map(corrected));
    let common = COMMON.map(|name| all.iter().find(|unit| is_called(unit, name)).unwrap().clone());
    assert_generated("d20/monsters", &all);
    assert_generated("d20", &common);
}

fn assert_generated(library: &str, units: &[String]) {
    const START: &str = "\n# The rest is generated.\n";
    let generated = String::from_iter(units.iter().map(|unit| format!("\n[[units]]\n{unit}")));
    let path = format!("{}/games/libraries/{library}.toml", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(&path).unwrap();
    let (head, kept) = text.split_once(START).unwrap();
    if std::env::var_os("WARODDS_OVERWRITE").is_some() {
        return std::fs::write(path, [head, START, &generated].concat()).unwrap();
    }
    assert_eq!(kept.lines().zip(generated.lines()).find(|(kept, new)| kept != new), None);
    assert_eq!(kept.len(), generated.len());
}
