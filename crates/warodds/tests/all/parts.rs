//! Units that are built from parts, in rules that are no game's.

use toml::Table;

use crate::*;

const RULES: &str = "
part Chassis { weight = 1 }
part Upgrade { tier = 1 }
unit {
    armour = 0
    guns = 1
    chassis: Chassis? = none
    upgrades: [Upgrade] = []
}
battle { }";

const PARTS: &str = r#"
[[upgrades]]
name = "Plating"
let.thickness = "self.tier"
gives = { name = "Hull", armour = "=armour + thickness" }

[[upgrades]]
name = "Doubler"
gives = { order = 1, armour = "=2 * armour" }

[[upgrades]]
name = "Turret"
gives = [{ guns = "=guns + 1" }, { if = "armour >= 3", guns = "=guns + 10" }]

[[upgrades]]
name = "Foil"
like = "Plating"
gives = [{ name = "Hull" }, { guns = "=place" }]

[[upgrades]]
name = "Heavy"
qualifies = true
let.thickness = "5"

[[Chassis]]
name = "Tank"
gives = [{ health = "=20 * self.weight" }, { fills = true, upgrades.add = [{ if = "not any(upgrades)", then = ["Turret"] }] }]
"#;

fn scenario(keys: &str, more: &str) -> Result<Scenario> {
    let sides = format!("[sides]\nus = [{{ name = 'A', {keys} }}]\nthem = [{{ name = 'B', health = 1 }}]\n");
    custom(
        RULES,
        &format!("{sides}[measures]\narmour = 'A.armour'\nguns = 'A.guns'\nhealth = 'A.health'\n{PARTS}{more}"),
    )
}

fn figures(keys: &str, settings: &[&str]) -> [f64; 3] {
    let mut scenario = scenario(keys, "").unwrap_or_else(|error| panic!("{error}"));
    settings.iter().for_each(|setting| scenario.set(setting).unwrap());
    let odds = exact(&scenario);
    ["armour", "guns", "health"].map(|name| measure(&odds, name))
}

#[test]
fn each_part_builds_on_the_value_beneath_it_in_order() {
    assert_eq!(figures("health = 1, upgrades = ['Plating', { like = 'Plating', tier = 2 }]", &[]), [3.0, 1.0, 1.0]);
    assert_eq!(figures("health = 1, upgrades = ['Doubler', 'Plating', 'Plating']", &[])[0], 4.0);
}

#[test]
fn a_condition_reads_the_final_value_of_another_stat() {
    assert_eq!(figures("health = 1, upgrades = ['Turret', 'Plating']", &[])[1], 2.0);
    assert_eq!(figures("health = 1, upgrades = ['Turret', 'Heavy Plating']", &[])[..2], [5.0, 12.0]);
    assert_eq!(figures("health = 1, upgrades = ['Turret']", &["A.armour=3"])[1], 12.0);
}

#[test]
fn a_units_own_value_and_a_setting_come_after_its_parts() {
    assert_eq!(figures("health = 1, armour = 7, upgrades = ['Plating']", &[])[0], 7.0);
    assert_eq!(figures("health = 1, upgrades = ['Plating']", &["A.armour+=2", "A.upgrades+=Doubler"])[0], 4.0);
    assert_eq!(figures("health = 1, upgrades = ['Plating']", &["A.upgrades.Plating.tier=6"])[0], 6.0);
}

#[test]
fn a_part_can_take_away_a_block_of_the_one_that_it_is_like() {
    assert_eq!(figures("health = 1, upgrades = ['Plating', 'Plating', 'Foil']", &[])[..2], [2.0, 3.0]);
}

#[test]
fn a_part_can_fill_in_other_parts() {
    assert_eq!(figures("chassis = { like = 'Tank', weight = 2 }", &[]), [0.0, 2.0, 40.0]);
    assert_eq!(figures("chassis = 'Tank', upgrades = []", &[])[1], 2.0);
    assert_eq!(figures("chassis = 'Tank', upgrades = ['Plating']", &[]), [1.0, 1.0, 20.0]);
}

#[test]
fn show_says_where_a_figure_comes_from() {
    let shown = scenario("health = 1, upgrades = ['Heavy Plating', 'Doubler']", "").unwrap().show(&["A"]).unwrap();
    assert!(shown.contains("armour = 10  # Heavy Plating: Hull 5; Doubler +5\n"), "{shown}");
    assert_eq!(shown.parse::<Table>().unwrap()["units"][0]["armour"].as_integer(), Some(10));
}

#[test]
fn an_unknown_part_is_refused_unless_it_is_kept_as_a_note() {
    let said = scenario("health = 1, upgrades = ['Platting']", "").unwrap_err().to_string();
    assert!(said.contains("`Plating`") && said.contains(r#"{ name = "Platting" }"#), "{said}");
    let warnings = scenario("health = 1, upgrades = [{ name = 'Lucky Dice' }]", "").unwrap().warnings();
    assert_eq!(warnings, ["A fights without: Lucky Dice"]);
}

#[test]
fn a_faulty_part_is_refused_with_its_place() {
    let many = format!("upgrades = [{}]", "'Plating', ".repeat(201));
    for (keys, odd, message) in [
        ("upgrades = ['Odd']", "gives.armor = 1", "`armor`"),
        ("upgrades = ['Odd']", "gives = { armour = '=guns', guns = '=armour' }", "is worked out from itself"),
        ("upgrades = ['Odd']", "gives.chassis = 'Tank'", "cannot give `chassis`"),
        ("upgrades = ['Odd']", "let.a = 'a'\ngives.armour = '=a'", "wait for each other"),
        (
            "upgrades = ['Odd']",
            "gives.armour = '=sum(a in 1..999 of sum(b in 1..999 of sum(c in 1..9 of 1)))'",
            "steps",
        ),
        ("upgrades = [{ name = 'Odd', gives.armour = 1 }]", "", "described on its own"),
        (&many, "", "at most 200 parts"),
    ] {
        let found = scenario(&format!("health = 1, {keys}"), &format!("[[upgrades]]\nname = 'Odd'\n{odd}"));
        let said = found.unwrap_err().to_string();
        assert!(said.contains(message) && said.contains("fight.toml:"), "{odd}: {said}");
    }
}
