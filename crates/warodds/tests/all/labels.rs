//! A label such as `[fire]` gives its dice a type, where the rules have one.

use crate::*;

/// The mean damage of an attack that always hits, to a target that is immune to fire and takes double from cold.
fn dealt(striker: &str, settings: &[&str]) -> (f64, Vec<String>) {
    let text = format!(
        "rules = 'd20'\nparams = {{ max_rounds = 1 }}\n[sides]\nus = [{{ name = 'A', health = 9, ac = 9, {striker} }}]\n\
         them = [{{ name = 'B', health = 500, ac = 0, immune = 'fire', vulnerable = 'cold' }}]\n\
         [[actions]]\nname = 'Torch'\nautomatic = true\ndamage = 'd4+2d6[fire]'"
    );
    let mut scenario = Scenario::from_toml(&text, "").unwrap_or_else(|error| panic!("{error}"));
    settings.iter().for_each(|setting| scenario.set(setting).unwrap());
    let odds = exact(&scenario);
    (500.0 - odds.units[1].health.as_ref().unwrap().mean, odds.warnings)
}

#[test]
fn each_term_has_the_type_of_its_label() {
    for (keys, mean) in [
        ("damage = '1d8+3+2d6[fire]', type = 'piercing'", 7.5),
        ("damage = '2d6[Fire]+1d8+3'", 7.5),
        ("damage = '2d6[fire damage]+3'", 0.0),
        ("damage = '2d6+3[fire]'", 0.0),
        ("damage = '1d8+2[fire]', type = 'slashing'", 4.5),
        ("damage = 'd4[cold]+d6[fire]+d4[cold]+d8', plus = [{ damage = 1 }]", 10.0 + 4.5 + 1.0),
        ("damage = 1, plus = [{ damage = 'd4[cold]+d6[fire]' }]", 6.0),
        ("damage = '1d8+3[str]', type = 'cold'", 15.0),
        ("damage = '=2 * d6[fire] + d8 + ac'", 13.5),
        ("damage = 'd6[cold]', type = 'fire'", 7.0),
    ] {
        assert_near(dealt(&format!("attacks = [{{ automatic = true, {keys} }}]"), &[]).0, mean);
    }
    assert_near(dealt("attacks = ['Torch']", &[]).0, 2.5);
}

#[test]
fn a_setting_replaces_all_the_parts_of_labelled_dice() {
    let striker = "attacks = [{ automatic = true, damage = 'd8+d4[cold]' }]";
    for (setting, mean) in
        [("damage=d6", 3.5), ("damage+=2", 11.5), ("damage=d6+d6[fire]", 3.5), ("damage={d6,d6}kh1", 161.0 / 36.0)]
    {
        assert_near(dealt(striker, &[&format!("A.attacks[1].{setting}")]).0, mean);
    }
}

#[test]
fn a_label_that_is_nearly_a_type_gets_a_warning() {
    let warnings = |label: &str| dealt(&format!("attacks = [{{ automatic = true, damage = 'd6[{label}]' }}]"), &[]).1;
    assert!(warnings("frie").concat().contains("did you mean `fire`"));
    assert!(!warnings("sneak").concat().contains("label"));
}

#[test]
fn extra_damage_has_a_type_too() {
    // All but a 1 hit, and a 20 doubles the die.
    let with = |extra: &str| dealt(&format!("extra_damage = '{extra}', attacks = [{{ hit = 9, damage = 10 }}]"), &[]);
    assert_near(with("d6[fire]").0, 9.5);
    assert_near(with("d6[cold]").0, 9.5 + 7.0);
    let is_lost = |extra: &str| with(extra).1.concat().contains("change nothing");
    assert!(is_lost("d6[cold]+d6[fire]") && !is_lost("d6[cold]"));
}

#[test]
fn any_rules_can_have_such_a_type() {
    let rules = "enum Element { plain, fire }\nunit { bite: dice, element: Element = plain }\n\
                 battle { for u in units where u.element == fire { u.health = roll(u.bite) } }";
    let sides = "sides.a = { name = 'A', health = 9, bite = 'd4[fire]' }\nsides.b = { name = 'B', health = 9, bite = 'd4[sharp]' }";
    let odds = exact(&custom(rules, sides).unwrap());
    assert_eq!(Vec::from_iter(odds.units.iter().map(|unit| unit.health.as_ref().unwrap().mean)), [2.5, 9.0]);
}
