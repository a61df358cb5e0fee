//! `use`: rules in several files.

use warodds::{Options, RULES, Report, Scenario, Shipped, cluster};

use crate::{PAIR, assert_near, custom, exact, load, measure};

/// A scenario of `game.rules`, whose measure `m` is `formula`.
fn game(formula: &str, files: &[(&str, &str)]) -> warodds::Result<Scenario> {
    let scenario = format!("rules = 'game.rules'\n{PAIR}[measures]\nm = '{formula}'");
    let all = [("fight.toml", scenario.as_str())].into_iter().chain(files.iter().copied());
    load(&all.map(|(name, text)| (name, text.as_bytes())).collect::<Vec<_>>())
}

const DIAMOND: [(&str, &str); 4] = [
    ("game.rules", "use \"parts/left\"\nuse \"./parts/right.rules\"\nbattle { left(); right() }"),
    ("parts/left.rules", "use \"../shared\"\nfn step() -> int = 1\nfn left() { total += step() }"),
    ("parts/right.rules", "use \"../parts/../shared.rules\"\nfn step() -> int = 10\nfn right() { total += step() }"),
    ("shared.rules", "var total = 100"),
];

#[test]
fn a_module_is_read_once_however_it_is_named_and_travels_to_a_cluster() {
    let scenario = game("total", &DIAMOND).unwrap();
    assert_eq!((measure(&exact(&scenario), "m"), scenario.files().count()), (111.0, 5));
    assert_eq!(measure(&exact(&cluster::unpack(&cluster::pack(&scenario)).unwrap()), "m"), 111.0);
}

#[test]
fn a_name_that_two_modules_have_is_refused_only_where_it_is_used() {
    let error = game("step()", &DIAMOND).and_then(|scenario| scenario.odds(&Options::new())).unwrap_err().to_string();
    assert!(error.contains("left.rules") && error.contains("right.rules"), "{error}");
}

#[test]
fn an_error_points_into_its_own_file() {
    let root = ("game.rules", "use \"part\"\nconst mine = 1\nbattle { f() }");
    let cases = [
        ("\nfn f( {}", "expected"),
        ("\nfn f() { let x = 1 + true }", "bool"),
        ("\nfn f() { let x = mine }", "`mine`"),
        ("fn f() {\nfirst(units).health = floor(1 / (roll(d2) - 1)) }", "zero"),
        ("\nuse \"gone\"", "neither a file nor built in"),
        ("\nuse \"game\"", "build on themselves"),
        ("\nuse \"part.rules\"", "build on themselves"),
    ];
    for (part, cause) in cases {
        let odds = game("1", &[root, ("part.rules", part)]).and_then(|scenario| scenario.odds(&Options::new()));
        let error = odds.unwrap_err();
        let (file, line, _) = error.place().unwrap();
        assert!(file.ends_with("part.rules") && line == 2 && error.message().contains(cause), "{part}\n{error}");
    }
}

#[test]
fn rules_may_have_two_hundred_files() {
    let chain = |files: usize| {
        let mut texts = vec![("game.rules".to_owned(), "use \"m1\"\nbattle {}".to_owned())];
        texts.extend((1..files - 1).map(|file| (format!("m{file}.rules"), format!("use \"m{}\"", file + 1))));
        texts.push((format!("m{}.rules", files - 1), "const deep = 7".into()));
        game("deep", &texts.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>())
    };
    assert_eq!(measure(&exact(&chain(200).unwrap()), "m"), 7.0);
    assert!(chain(201).unwrap_err().message().contains("at most 200 files"));
}

#[test]
fn a_module_beside_the_file_comes_before_a_built_in_one() {
    let scenario = game("n", &[("game.rules", "use \"risk\"\nbattle {}"), ("risk.rules", "const n = 4")]).unwrap();
    assert_eq!(measure(&exact(&scenario), "m"), 4.0);
    assert_eq!(measure(&exact(&cluster::unpack(&cluster::pack(&scenario)).unwrap()), "m"), 4.0);
}

#[test]
fn a_new_game_can_use_a_part_of_a_built_in_one_and_its_library() {
    let rules = "use \"d20/health\"\nbattle { wound(first(units), last(units), 5) }";
    let odds = exact(&crate::custom(rules, "[sides]\na = [{ like = 'Goblin' }]\nb = [{ like = 'Ogre' }]").unwrap());
    assert_eq!(odds.units[1].health.as_ref().unwrap().mean, 54.0);
}

#[test]
fn built_in_rules_saved_as_one_file_fight_the_same() {
    let text = Shipped::find(RULES, "d20").unwrap().standalone();
    assert!(!text.contains("\nuse \"d20"));
    let party = Shipped::find(warodds::EXAMPLES, "party").unwrap().text;
    let own =
        party.replace("rules = \"d20\"", "rules = \"own.rules\"\nlibrary = [\"d20\", \"d20/classes\", \"d20/spells\"]");
    let saved = load(&[("fight.toml", own.as_bytes()), ("own.rules", text.as_bytes())]).unwrap();
    let options = Options::new().runs(300).seed(1);
    assert_eq!(
        saved.odds(&options).unwrap().to_json(),
        Scenario::load("party").unwrap().odds(&options).unwrap().to_json()
    );
}

#[test]
fn replacements_build_on_each_other_in_the_order_of_use() {
    let with_second = |second: &str| {
        let second = format!("use \"core\"\nreplace fn amount() -> int = {second}");
        let files = [
            ("game.rules", "use \"first\"\nuse \"second\"\nbattle {}"),
            ("core.rules", "open fn amount() -> int = 1"),
            ("first.rules", "extends \"core\"\nreplace fn amount() -> int = base() + 2"),
            ("second.rules", &second),
        ];
        let odds = exact(&game("amount()", &files).unwrap());
        (measure(&odds, "m"), odds.warnings.concat().contains("drops the `amount` of"))
    };
    assert_eq!([with_second("10 * base()"), with_second("7")], [(30.0, false), (7.0, true)]);
}

#[test]
fn a_name_that_is_out_of_sight_is_traced_to_its_file() {
    let root = ("game.rules", "use \"other\"\nuse \"part\"\nunit { might = 1 }\nbattle {}");
    for (part, help) in [
        ("fn f(u: unit) -> int = u.might", "game.rules has it, but a module cannot see what uses it"),
        ("fn f() -> int = g()", "other.rules has it: `use` that file"),
        ("fn f() -> int = n", "other.rules has it: `use` that file"),
        ("replace fn g() -> int = 2", "other.rules has it: `use` that file"),
        ("use \"d20/helth\"", "did you mean `d20/health`?"),
    ] {
        let error = game("1", &[root, ("other.rules", "const n = 1\nopen fn g() -> int = 1"), ("part.rules", part)])
            .unwrap_err();
        assert!(error.hints()[0].contains(help), "{error}");
    }
}

#[test]
fn a_copy_of_a_built_in_module_beside_the_original_gets_a_warning() {
    let files =
        [("game.rules", "use \"d20/saves\"\nuse \"d20/status\"\nbattle {}"), ("d20/status.rules", "const n = 1")];
    let scenario = b"rules = 'game.rules'\nsides = { a = { like = 'Orc' }, b = { like = 'Ogre' } }";
    let scenario =
        load(&[("s.toml", scenario), (files[0].0, files[0].1.as_bytes()), (files[1].0, files[1].1.as_bytes())]);
    assert!(scenario.unwrap().warnings()[0].contains("go on using their own `d20/status`"));
}

#[test]
fn a_saved_house_rule_can_call_a_function_that_its_game_has_retired() {
    let rules = "extends 'd20'\nreplace fn critical_damage(damage: dice) -> int = if has_magic() then 100 else 40";
    for (spells, critical) in [("", 40.0), ("innate = [{ level = 0 }]", 100.0)] {
        let sides = format!(
            "params.max_rounds = 1\n[[sides.us]]\nname = 'A'\nhealth = 1\nac = 1\nattacks = [{{ hit = 0, damage = 'd4' }}]\n\
             [[sides.them]]\nname = 'B'\nhealth = 200\nac = 30\n{spells}"
        );
        let odds = exact(&custom(&rules.replace('\'', "\""), &sides).unwrap());
        assert_near(odds.units[1].health.as_ref().unwrap().mean, 200.0 - critical / 20.0);
    }
}

#[test]
fn a_built_in_game_that_is_read_again_still_has_the_text_of_its_parts() {
    let fight = "rules = 'd20'\n[sides]\na = [{ like = 'Goblin', spell_dc = 15 }]\nb = [{ like = 'Orc' }]";
    // Another test may read another game in between, so it is read several times.
    let scenarios = [(); 4].map(|()| load(&[("fight.toml", fight.as_bytes())]).unwrap());
    let warnings = scenarios.map(|scenario| scenario.odds(&Options::new().runs(10)).unwrap().warnings);
    for warnings in warnings {
        assert!(warnings[0].contains("`casts_beforehand(u)` (d20/casting:"), "{warnings:?}");
    }
}
