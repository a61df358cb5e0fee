//! The labels, forms, phrases and stages that rules declare, and what the workbench is told.

use serde_json::{Value, json};
use warodds::{Report, workbench};

use crate::*;

const GAME: &str = "enum Pause { rush, nap }
record Gun { name = 'Gun', shots = 1, burst = 0, is_old = false }
unit { act = 1, rank: int? = none, guns: [Gun] = [] }
param pauses: [Pause] = []
param pause: Pause = rush
battle { win sides[1] }
";
const SIDES: &str = "[sides]\nus = [{ name = 'A', health = 1 }]\nthem = [{ name = 'B', health = 1 }]\n";

fn outline(declared: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let [rules, fight] = ["game.rules", "fight.toml"].map(|name| folder.path().join(name));
    std::fs::write(rules, format!("{GAME}{declared}")).unwrap();
    std::fs::write(&fight, format!("rules = 'game.rules'\n{SIDES}")).unwrap();
    json!(workbench::outline(fight.to_str().unwrap(), "").unwrap_or_else(|error| panic!("{error}")))
}

#[test]
fn the_page_gets_what_is_declared_and_a_later_declaration_counts() {
    let outline = outline(
        r#"labels { unit = "boat", health = "hull" }
labels { unit = "ship" }
stages act after pauses or pause
form "officer" with rank { figures act }
form "officer" with rank {
    figures health, rank
    "Arms": guns, count
    menu guns where not is_old by shots
    new = { health = 9, guns = [{ shots = 2 }] }
}
phrase Gun { "{shots} shots", "in bursts of {burst}" }"#,
    );
    let shown = &outline["rules"]["presentation"];
    assert_eq!(shown["labels"], json!({ "unit": "ship", "health": "hull" }));
    assert_eq!(shown["stages"], json!({ "stat": "act", "pauses": ["pauses", "pause"] }));
    assert_eq!(shown["phrases"]["Gun"], json!([["", "shots", " shots"], ["in bursts of ", "burst", ""]]));
    let [form] = &shown["forms"].as_array().unwrap()[..] else { panic!("{shown}") };
    assert_eq!(form["figures"], json!(["health", "rank"]));
    assert_eq!(form["groups"], json!([["Arms", ["guns", "count"]]]));
    assert_eq!(form["menus"], json!({ "guns": { "only": ["is_old", false], "sections": "shots" } }));
    assert_eq!(form["blank"], json!({ "health": 9, "guns": [{ "shots": 2 }] }));
}

#[test]
fn a_declaration_that_names_what_is_not_there_is_refused() {
    for (declared, message) in [
        ("labels { helth = 'hull' }", "`helth` is no stat, param or record"),
        ("form 'boat' { 'Arms': gun }", "`gun` is no stat of a unit"),
        ("form 'boat' with guns {}", "`guns` must be a whole number"),
        ("form 'boat' with rank from guns {}", "`guns` must be a bag of records"),
        ("form 'boat' { figure act }", "the title of a group"),
        ("form 'boat' { narrow guns to act by shots }", "`shots` is no stat of what `act` holds"),
        ("form 'boat' { menu guns where shots }", "`shots` must be a yes or a no"),
        ("form 'boat' { imports 'boats' }", "a form imports"),
        ("form 'boat' {\nnew = { health = }\n}", "these are no stats of a unit"),
        ("phrase Cannon { '{shots}' }", "there is no record `Cannon`"),
        ("phrase Gun { '{shots + 1}' }", "only the name of a stat"),
        ("phrase Gun { 'bang' }", "a clause needs a stat"),
        ("stages act after pause or pause", "`pause` must be a list of what `pause` is"),
    ] {
        let error = custom(&format!("{GAME}{declared}"), SIDES).expect_err(declared);
        assert!(error.message().contains(message), "{declared}: {error}");
        assert!(error.place().is_some_and(|(_, line, _)| line >= 7), "{declared}: {error}");
    }
}

#[test]
fn a_page_speaks_of_health_as_the_rules_do() {
    let page = exact(&custom(&format!("{GAME}labels {{ health = 'hull' }}"), SIDES).unwrap()).to_html();
    assert!(page.contains("Hull at the end") && !page.contains("Health"));
}

#[test]
fn a_house_rule_may_take_a_name_that_the_forms_of_its_game_have() {
    let rules = "extends 'd20'\nextend unit { levels = 0, wave = false }\nrecord Damage { amount = 1 }";
    custom(rules, "[sides]\na = [{ like = 'Orc' }]\nb = [{ like = 'Orc' }]").unwrap_or_else(|error| panic!("{error}"));
}

#[test]
fn each_title_of_a_sheet_has_its_stat_even_if_the_sheet_cannot_be_read_yet() {
    let folder = tempfile::tempdir().unwrap();
    let sheet = folder.path().join("units.csv");
    std::fs::write(&sheet, "My roster\n\nUnit;HP;Strenght;Armor\nImp;3;4;1\n").unwrap();
    let columns = |mapped: &[String]| json!(workbench::columns(sheet.to_str().unwrap(), "gauntlet", mapped).unwrap());
    assert_eq!(columns(&[]), json!([["Unit", null], ["HP", "health"], ["Strenght", null], ["Armor", "armour"]]));
    assert_eq!(
        columns(&["name=Unit", "strength=Strenght", "armour="].map(String::from)),
        json!([["Unit", "name"], ["HP", "health"], ["Strenght", "strength"], ["Armor", null]])
    );
}

#[test]
fn a_duel_may_be_solved_and_a_party_may_not() {
    let may_be_solved = |name| workbench::may_be_solved(&Scenario::load(name).unwrap()).unwrap();
    assert_eq!(["risk", "skirmish", "party", "white-dragon"].map(may_be_solved), [true, true, false, false]);
    let duel = "rules = 'd20'\nsides = { a = { like = 'Fighter', level = 3 }, b = { like = 'Ogre' } }";
    assert!(workbench::may_be_solved(&Scenario::from_toml(duel, "").unwrap()).unwrap());
}

#[test]
fn a_typical_fight_has_the_likelier_value_of_each_measure() {
    // One fight in three is stormy, and all are alike in every other way.
    let rules = "var storm = false\nbattle { storm = chance(1, 3)\nlog 'storm: {storm}'\nwin sides[1] }\nmeasure 'Storm' = storm";
    let scenario = custom(rules, SIDES).unwrap();
    for seed in 1..20 {
        let typical = workbench::typical_fight(&scenario.odds(&Options::new().runs(500).seed(seed)).unwrap()).unwrap();
        assert!(typical.to_text().contains("storm: false"), "{}", typical.to_text());
    }
}
