//! A file's own names win inside it, and never change what another file means.

use crate::{PAIR, assert_near, custom, exact, load, measure};

/// Loads a scenario of `house`, which extends `base`.
fn housed(base: &str, house: &str, rest: &str) -> warodds::Result<warodds::Scenario> {
    load(&[
        ("fight.toml", format!("rules = 'house.rules'\n{rest}").as_bytes()),
        ("house.rules", format!("extends \"base.rules\"\n{house}").as_bytes()),
        ("base.rules", base.as_bytes()),
    ])
}

/// The health that `B` loses.
fn harm(scenario: warodds::Result<warodds::Scenario>) -> f64 {
    let odds = exact(&scenario.unwrap_or_else(|error| panic!("{error}")));
    10.0 - odds.units[1].health.as_ref().unwrap().mean
}

/// The base's `value` harms `B` by as much, and the house rule's by twice as much.
fn both_values(declared: &str, value: &str, own: &str, own_value: &str, rest: &str) -> f64 {
    let base = format!(
        "{declared}\nopen fn extra(u: unit) -> int = 0\n\
         battle {{ let u = last(units)\nu.health -= ({value}) + 2 * extra(u) }}"
    );
    harm(housed(&base, &format!("{own}\nreplace fn extra(u: unit) -> int = {own_value}"), rest))
}

#[test]
fn each_file_keeps_its_own_meaning_of_a_name() {
    let cases = [
        ("const n = 1", "n", "const n = 3", "n"),
        ("param n = 1", "n", "param n = 3", "n"),
        ("param n = 1", "n", "var n = 3", "n"),
        ("var n = 1", "n", "const n = 3", "n"),
        ("fn n() -> int = 1", "n()", "fn n() -> int = 3", "n()"),
        ("", "max(0, 1)", "fn max(a: int, b: int) -> int = 3", "max(0, 1)"),
        ("", "count(sides) - 1", "fn count(a: int) -> int = a", "count(3)"),
        ("", "if over then 5 else 1", "const over = 3", "over"),
        ("", "round + 1", "param round = 3", "round"),
        ("unit { n = 1 }", "u.n", "unit { n = 3 }", "u.n"),
        ("unit { n = 1 }", "u.n", "unit { var n = 3 }", "u.n"),
        ("unit { var n = 1 }", "u.n", "unit { n = [3] }", "u.n[1]"),
        ("side { var n = 1 }", "u.side.n", "side { var n = 3 }", "u.side.n"),
        ("sealed record R { n = 1 }", "R().n", "record R { n = 3 }", "R().n"),
        ("sealed enum E { a }", "count(E)", "enum E { a, b, c }", "count(E)"),
        ("enum E { x }\nconst t: {E: int} = 1", "t[x]", "enum F { x }\nconst s: {F: int} = 3", "s[x]"),
        ("enum E { x }", "count(e in E where e == x)", "const x = 3", "x"),
    ];
    for (declared, value, own, own_value) in cases {
        assert_eq!(both_values(declared, value, own, own_value, PAIR), 7.0, "{declared} and {own}");
    }
}

#[test]
fn a_key_goes_to_the_nearest_declaration_and_base_reaches_the_hidden_one() {
    let with_params = |params| both_values("param n = 1", "n", "param n = 3", "n", &format!("{params}\n{PAIR}"));
    assert_eq!(with_params("params = { n = 2 }"), 5.0);
    assert_eq!(with_params("params = { base_n = 2 }"), 8.0);

    let with_stats = |stats| {
        let sides = PAIR.replace("name = 'B'", &format!("name = 'B', {stats}"));
        both_values("unit { n = 1 }", "u.n", "unit { n = 3 }", "u.n", &sides)
    };
    assert_eq!(with_stats("n = 2"), 5.0);
    assert_eq!(with_stats("n = 2, base_n = 0"), 4.0);
}

#[test]
fn an_enum_gains_a_value_that_a_house_rule_has_too() {
    let with_kind = |kind| {
        let sides = PAIR.replace("name = 'B'", &format!("name = 'B', kind = '{kind}'"));
        let base = "enum Kind { plain, sonic }\nunit { kind: Kind = plain }";
        let is_sonic = "if u.kind == sonic then 1 else 0";
        both_values(base, is_sonic, "enum Kind { sonic }", is_sonic, &sides)
    };
    assert_eq!([with_kind("plain"), with_kind("base_sonic"), with_kind("sonic")], [0.0, 1.0, 2.0]);
}

#[test]
fn a_measure_means_the_nearest_and_both_tallies_are_reported() {
    let base = "unit { tally hits }\nconst n = 1\nopen fn more(u: unit) {}\nbattle { first(units).hits += 1\nmore(first(units)) }";
    let house = "unit { tally hits }\nconst n = 3\nreplace fn more(u: unit) { u.hits += 5 }";
    let odds = exact(&housed(base, house, &format!("{PAIR}[measures]\nm = 'n + A.hits'")).unwrap());
    assert_near(measure(&odds, "m"), 8.0);
    assert_eq!(["hits", "base_hits"].map(|key| odds.units[0].tallies[key].unwrap().mean), [5.0, 1.0]);
}

#[test]
fn the_built_in_library_keeps_to_the_built_in_stats() {
    let sides = "[sides]\nus = [{ like = 'Rogue 1' }]\nthem = [{ like = 'Skeleton' }]";
    let house =
        "extends \"d20\"\nenum DamageType { poison, piercing }\nrecord Action { damage = \"none\" }\nunit { ac = [1] }";
    let plain = crate::solved(&format!("rules = 'd20'\n{sides}"));
    for library in ["", "library = 'd20'"] {
        assert_near(exact(&custom(house, &format!("{library}\n{sides}")).unwrap()).wins["us"].p, plain.wins["us"].p);
    }
}

#[test]
fn what_hides_something_and_is_never_used_gets_a_warning() {
    let sides =
        "[sides]\na = [{ name = 'A', health = 1, strength = 2 }]\nb = [{ name = 'B', health = 1, strength = 2 }]";
    let warnings =
        custom("extends \"gauntlet\"\nfn champion_damage(hero: unit, foe: unit) -> int = 9", sides).unwrap().warnings();
    assert!(warnings.len() == 1 && warnings[0].contains("`replace fn`"), "{warnings:?}");
    let warnings = custom("extends \"gauntlet\"\nparam kill_heal = 9", sides).unwrap().warnings();
    assert!(warnings.len() == 1 && warnings[0].contains("`base_kill_heal`"), "{warnings:?}");
    let warnings = housed("enum Kind { fire }\nbattle {}", "enum Kind { fire, cold }", PAIR).unwrap().warnings();
    assert!(warnings.len() == 1 && warnings[0].contains("`base_fire`"), "{warnings:?}");
}

#[test]
fn a_sheet_still_loads_once_the_rules_gain_a_stat_that_it_kept_notes_under() {
    let sheet = "Name,Health,Speed,gear[1].weight,gear[1].range\nHound,9,\"40 ft., swim 20 ft.\",1,far\nHare,9,60,1,2\nPony,9,fast,1,3";
    let base = "record Gear { weight = 0 }\nunit { gear: [Gear] = [] }\nbattle {}";
    let scenario = "rules = 'house.rules'\nlibrary = ['units.csv']\n[sides]\na = [{ like = 'Hound' }]\nb = [{ like = 'Hare' }]\n\
                    [measures]\nhound = 'Hound.speed + Hound.gear[1].range'\nhare = 'Hare.speed + Hare.gear[1].range'";
    let odds = exact(
        &load(&[
            ("fight.toml", scenario.as_bytes()),
            ("house.rules", b"extends \"base.rules\"\nunit { speed = 30 }\nrecord Gear { range = 5 }"),
            ("base.rules", base.as_bytes()),
            ("units.csv", sheet.as_bytes()),
        ])
        .unwrap(),
    );
    assert_eq!([measure(&odds, "hound"), measure(&odds, "hare")], [45.0, 62.0]);
    assert!(odds.warnings.iter().any(|warning| warning.contains("`speed` cannot take")), "{:?}", odds.warnings);
}

/// A house rule's `enum Size` adds to a built-in one that is not sealed. That would change a house rule that was
/// written before the built-in one, so every later type must be sealed.
#[test]
fn only_the_first_releases_types_are_not_sealed() {
    let unsealed = |text: &str| -> Vec<String> {
        let types = text.lines().filter(|line| line.starts_with("enum ") || line.starts_with("record "));
        types.map(|line| line.split(' ').nth(1).unwrap().to_owned()).collect()
    };
    for rules in warodds::RULES {
        let path = format!("{}/../../tests/cases/released/copies/{}.rules", env!("CARGO_MANIFEST_DIR"), rules.name);
        // A later game has had its types from the start.
        if let Ok(released) = std::fs::read_to_string(path) {
            assert_eq!(unsealed(&rules.standalone()), unsealed(&released), "{}", rules.name);
        }
    }
}
