//! Tests in rules files, the stories of errors, traces and profiles.

use warodds::{LineKind, RulesTest};

use crate::*;

const RULES: &str = "unit { armour = 0, tally dealt }\nparam bonus = 0\nbattle { rounds { strike(first(units), last(units)) } }\n\
                     fn strike(u: unit, foe: unit) { let blow = damage(roll(2d6 + 1), foe); u.dealt += blow; foe.health -= blow; foe.armour -= 1 }\n\
                     fn damage(rolled: int, foe: unit) -> int = floor((rolled + bonus) / foe.armour)\n";
const UNITS: &str = "unit a in us = { health = 9 }\nunit b in them = { health = 30, armour = 2 }";

fn tested(body: &str) -> RulesTest {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("g.rules"), format!("{RULES}test \"t\" {{\n{UNITS}\n{body}\n}}")).unwrap();
    let run = warodds::test(&[folder.path()], &[], &Options::new()).unwrap();
    let test = run.files[0].tests.first().unwrap_or_else(|| panic!("{:?}", run.files[0].error)).clone();
    assert_eq!(run.passed, test.passed);
    test
}

#[test]
fn every_built_in_game_has_tests_that_pass() {
    for rules in warodds::RULES {
        let run = warodds::test(&[rules.name], &[], &Options::new()).unwrap();
        assert!(run.passed && !run.files[0].tests.is_empty(), "{:?}", run.files[0]);
    }
}

#[test]
fn a_test_fixes_every_kind_of_roll() {
    for body in [
        "rolls 7\nstrike(a, b)\nexpect b.health == 26 and a.dealt == 4",
        "param bonus = 4\nrolls 7\nstrike(a, b)\nexpect b.health == 24",
        "rolls 5, true, false\nexpect roll(3..6) == 5 and chance(1%) and not chance(99%) and chance(100%)",
        "rolls 2, 6, 1\nexpect roll(3, d6, highest = 2) == 8",
        "rolls 2\nexpect random(units) == b",
        "rolls 3, 18\nexpect first(u in units by d20 descending) == b",
    ] {
        assert_eq!(tested(body).failure, None, "{body}");
    }
}

#[test]
fn a_test_that_fails_says_why() {
    for (body, words) in [
        ("rolls 7\nstrike(a, b)\nexpect a.alive and b.health == 25", "expected 25, found 26"),
        ("rolls 7\nstrike(a, b)", "expects nothing"),
        ("strike(a, b)\nexpect true", "no roll left for 2d6+1"),
        ("rolls 13\nstrike(a, b)\nexpect true", "the roll `13` is for 2d6+1"),
        ("rolls 7, 7\nstrike(a, b)\nexpect true", "nothing used this roll"),
        ("rolls 7\nstrike(b, a)\nexpect true", "divides by zero"),
        ("draw\nexpect false", "before its last line"),
    ] {
        let failure = tested(body).failure.unwrap_or_default();
        assert!(failure.contains(words), "{body}: {failure}");
    }
}

#[test]
fn an_error_has_its_round_its_calls_and_their_values() {
    let sides = "[sides]\nus = [{ name = 'A', health = 9 }]\nthem = [{ name = 'B', health = 99, armour = 2 }]";
    let scenario = custom(&RULES.replace("2d6 + 1", "5"), sides).unwrap();
    for options in [Options::new().exact(), Options::new().runs(10), Options::new().runs(1_000_000)] {
        let error = scenario.odds(&options).unwrap_err();
        let [round, inner, outer] = error.trace() else { panic!("{error}") };
        assert_eq!(round, "in round 3");
        assert!(
            inner.starts_with("in damage(rolled = 5, foe = B), from") && inner.ends_with("game.rules:4"),
            "{inner}"
        );
        assert!(outer.starts_with("in strike(u = A, foe = B)"), "{outer}");
    }
}

const BURN: &str = "event Hit { target: unit, var damage: int }\n\
                    trait Burnt { amount = 1, on Hit as target { event.damage += amount; lose() } }\n\
                    battle { rounds 2 { for u in units { blow(u) } } }\n\
                    fn blow(u: unit) {\n\
                        give(u, Burnt(amount = u.index))\n\
                        u.health -= raise Hit(target = u, damage = roll(d2)).damage\n\
                        log \"{u} has {u.health}\"\n\
                    }";

#[test]
fn a_trace_adds_calls_events_and_rolls_to_the_same_fight() {
    let (scenario, options) = (custom(BURN, PAIR).unwrap(), Options::new().seed(3));
    let [plain, traced] = [options.clone(), options.trace()].map(|options| scenario.replay(1, &options).unwrap());
    let (added, rest): (Vec<_>, Vec<_>) = traced.log.iter().partition(|line| line.kind == LineKind::Trace);
    assert!(rest.iter().map(|line| &line.text).eq(plain.log.iter().map(|line| &line.text)));
    let roll = 10 - 1 - plain.units[0].history[1].1;
    let expected = [
        "blow(u = A)".into(),
        "  give Burnt(bearer = A, amount = 1)".into(),
        format!("  roll d2: {roll}"),
        format!("  raise Hit(target = A, damage = {roll})"),
        "    Burnt on Hit(bearer = A)".into(),
        "      lose Burnt(bearer = A)".into(),
        format!("      sets damage = {}", roll + 1),
    ];
    assert_eq!(Vec::from_iter(added.iter().take(7).map(|line| line.text.clone())), expected);
}

#[test]
fn a_profile_counts_calls_and_its_parts_add_up() {
    let profile = custom(BURN, PAIR).unwrap().profile(&Options::new().runs(50)).unwrap();
    let part = |name: &str| profile.parts.iter().find(|part| part.name == name).unwrap();
    assert_eq!([part("battle").calls, part("blow").calls, part("Burnt on Hit").calls], [1.0, 4.0, 4.0]);
    assert_near(profile.parts.iter().map(|part| part.own_work).sum(), profile.work);
    assert_near(profile.traits[0].work, part("Burnt on Hit").work);
    assert!(part("blow").work > part("raise Hit").work && part("raise Hit").work > 0.0);
}
