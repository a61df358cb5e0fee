//! Stats that a scenario or a library writes as formulas on a unit's other stats.

use warodds::Scenario;

use super::{assert_near, custom, exact, measure, refusal};

const RULES: &str = "
enum Skill { sword, bow }
const titles = [10, 20, 40]
record Blow { damage: dice }
unit { level = 1, might = 0, skills: {Skill: int} = 0, blows: [Blow] = [], note = \"\", luck: int? = none }
var dealt = 0
battle { dealt = sum(b in first(units).blows of roll(b.damage)) }
";

const KNIGHT: &str = r#"
name = "A"
count = 2
health = "=4 + 6 * level"
might = "=if level >= 3 and skills.sword > 1 then titles[3] else titles[level]"
skills = { sword = "=ceil(level / 2)", bow = 7 }
blows = [{ damage = "=level * d6 + skills[sword]" }, { if = "level >= 2", then = [{ damage = 100 }, { damage = 1000 }] }]
left_out = [{ if = "level == 3", then = "its steed" }]
"#;

fn fight(unit: &str) -> String {
    let measures = ["dealt", "first(us).health", "first(us).might", "last(us).might"];
    let measures = measures.map(|formula| format!("'{formula}' = '{formula}'\n")).concat();
    format!("[[sides.us]]\n{unit}\n[[sides.them]]\nname = 'B'\nhealth = 1\n[measures]\n{measures}")
}

fn figures(settings: &[&str]) -> (Vec<f64>, Scenario) {
    let mut scenario = custom(RULES, &fight(KNIGHT)).unwrap_or_else(|error| panic!("{error}"));
    for setting in settings {
        scenario.set(setting).unwrap_or_else(|error| panic!("{error}"));
    }
    let odds = exact(&scenario);
    (odds.measures.keys().map(|name| measure(&odds, name)).collect(), scenario)
}

#[track_caller]
fn assert_figures(settings: &[&str], expected: [f64; 4]) {
    for (found, expected) in figures(settings).0.into_iter().zip(expected) {
        assert_near(found, expected);
    }
}

#[test]
fn formulas_follow_a_setting() {
    assert_figures(&[], [4.5, 10.0, 10.0, 10.0]);
    assert_figures(&["A.level=2"], [1108.0, 16.0, 20.0, 20.0]);
    assert_figures(&["A.level=5"], [1120.5, 34.0, 40.0, 40.0]);
    assert_figures(&["A[2].level=2"], [4.5, 10.0, 10.0, 20.0]);
    assert_figures(&["A.skills.sword=9"], [12.5, 10.0, 10.0, 10.0]);
}

#[test]
fn other_settings_hold_whichever_comes_first() {
    for settings in [["A.health+=5", "A.might=3", "A.level=2"], ["A.level=2", "A.might=3", "A.health+=5"]] {
        assert_figures(&settings, [1108.0, 21.0, 3.0, 3.0]);
    }
}

#[test]
fn what_is_left_out_follows_too() {
    assert!(figures(&[]).1.warnings().is_empty());
    assert_eq!(figures(&["A.level=3"]).1.warnings(), ["A fights without: its steed"]);
}

#[test]
fn text_that_starts_like_a_formula_stays_text() {
    let toml = "[sides]\nus = [{ name = '=1+1', health = 1, note = '=level' }]\nthem = [{ name = 'B', health = 1 }]\n";
    let odds = exact(&custom(RULES, &format!("{toml}[measures]\nm = 'first(us).note == \"=level\"'")).unwrap());
    assert_eq!((odds.units[0].name.as_str(), measure(&odds, "m")), ("=1+1", 1.0));
}

#[test]
fn a_faulty_formula_is_refused_where_it_stands() {
    for (stats, message) in [
        ("might = '=level + might'", "`might` is worked out from itself"),
        ("might = '=levle'", "levle"),
        ("might = '=level / 2'", "expected `int`, found `number`"),
        ("might = '=1 / (level - 1)'", "divides by zero"),
        ("might = '=titles[4]'", "an item that the list does not have"),
        ("might = '=luck'", "needs `luck`, which this unit lacks"),
        ("might = '=level'\nlevel = '1d4'", "is rolled for each fight"),
        ("might = '=roll(d6)'", "cannot call `roll`"),
        ("might = '=1 +'", "expected"),
        ("blows = [{ if = 'level', then = [] }]", "expected `bool`"),
    ] {
        let said = refusal(RULES, &fight(&format!("name = 'A'\nhealth = 1\n{stats}")));
        assert!(said.contains(message) && said.contains("fight.toml:5:"), "{stats}: {said}");
    }
}
