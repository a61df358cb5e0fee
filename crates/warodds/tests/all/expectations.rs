use warodds::{Options, Report, Verdict};

use crate::*;

/// `us` win 3 fights in 4, which all last two rounds.
const RULES: &str = "battle { rounds { if round == 2 { win sides[if chance(3, 4) then 1 else 2] } } }";

fn verdict(expectation: &str, options: &Options) -> (Verdict, Option<u64>) {
    let measures = "[measures]\n'Rare event' = 'winner == them given rounds == 2'\nNever = '1 given rounds == 9'";
    let run = custom(RULES, &format!("{PAIR}{measures}\n[expect]\n{expectation}")).unwrap().test(options).unwrap();
    let verdict = run.files[0].expectations[0].verdict;
    assert_eq!(run.passed, verdict != Verdict::Fail);
    (verdict, run.files[0].runs)
}

#[test]
fn an_exact_figure_passes_or_fails_to_the_last_digit() {
    let passing = [
        "us = '70%..85%'",
        "US = '70..75%'",
        "us = '>=3/4'",
        "us = 0.75",
        "us = '74.5%'",
        "rounds = '<6'",
        "RE = '..0.25'",
    ];
    for expectation in passing {
        assert_eq!(verdict(expectation, &Options::new()), (Verdict::Pass, None), "{expectation}");
    }
    for expectation in
        ["us = '>75%'", "us = '<75%'", "us = '73%'", "rounds = '<2'", "unfinished = '>0'", "Never = '>0'"]
    {
        assert_eq!(verdict(expectation, &Options::new()), (Verdict::Fail, None), "{expectation}");
    }
}

#[test]
fn a_sample_grows_until_it_is_clear_and_never_fails_a_figure_at_its_bound() {
    let options = Options::new().within(0.002);
    assert_eq!(verdict("us = '>60%'", &options), (Verdict::Pass, Some(2000)));
    assert_eq!(verdict("us = '>90%'", &options), (Verdict::Fail, Some(2000)));
    // A point is 4.5 standard errors at 38,000 runs.
    assert!(matches!(verdict("us = '>74%'", &options), (Verdict::Pass, Some(32_000..))));
    assert!(matches!(verdict("'Rare event' = '<24%'", &options), (Verdict::Fail, Some(32_000..))));
    for seed in 0..60 {
        assert_eq!(verdict("us = '>75%'", &Options::new().within(0.01).seed(seed)).0, Verdict::Unclear);
    }
}

#[test]
fn a_wrong_expectation_is_an_error_at_its_line() {
    for (expectation, message) in [
        ("us = '70%-85%'", "a range is written `70%..85%`"),
        ("us = '85%..70%'", "a range rises"),
        ("us = 'max'", "only a search"),
        ("us = [1, 2]", "a single value"),
        ("us = '70..85'", "from 0% to 100%"),
        ("uss = '>1%'", "did you mean `us`"),
    ] {
        let error = match custom(RULES, &format!("{PAIR}[expect]\n{expectation}")) {
            Ok(scenario) => scenario.test(&Options::new()).unwrap().files.remove(0).error.unwrap(),
            Err(error) => error.to_string(),
        };
        assert!(error.contains(message) && error.contains("fight.toml:6"), "{error}");
    }
}

#[test]
fn a_folder_stands_for_its_scenarios_and_a_broken_one_loses_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let risk = "rules = 'risk'\n[sides]\na = [{ name = 'A', health = 1 }]\nb = [{ name = 'B', health = 1 }]\n";
    for (name, text) in [
        ("deep/a.TOML", format!("{risk}[expect]\na = '41%..42%'")),
        ("b.toml", format!("{risk}[expects]\na = '1%'")),
        ("c.toml", risk.into()),
        ("d.toml", format!("{risk}[expect]\na = <5%")),
        (".git/e.toml", format!("{risk}[expect]\na = '1%'")),
        ("Cargo.toml", "[package]\nname = 'game'".into()),
        ("units.toml", "[[units]]\nname = 'A'".into()),
    ] {
        std::fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let run = warodds::test(&[folder.path()], &[], &Options::new()).unwrap();
    let found: Vec<_> = run.files.iter().map(|file| (file.error.is_some(), file.expectations.len())).collect();
    assert_eq!(found, [(true, 0), (false, 0), (true, 0), (false, 1)]);
    assert!(
        !run.passed && run.to_text().contains("1 passed, 0 failed, 2 files with an error, 1 scenario with no [expect]")
    );
    let deep = [folder.path().join("deep")];
    assert!(warodds::test(&deep, &[], &Options::new()).unwrap().passed);
    assert!(!warodds::test(&deep, &["A.health=2".into()], &Options::new()).unwrap().passed);
    assert!(!warodds::test(&[folder.path().join("c.toml")], &[], &Options::new()).unwrap().passed);
}

#[test]
fn rules_may_still_have_a_record_called_expect() {
    let rules = "record Expect { size = 1 }\nunit { hope: Expect? = none }\nbattle { }";
    custom(rules, &format!("expect = [{{ name = 'Much', size = 2 }}]\n{PAIR}")).unwrap().set("A.hope=Much").unwrap();
}

/// With a chance of 0.001%, one test in 51 sees an event in its 2,000 runs.
#[test]
fn one_rare_event_does_not_fail_a_bound_that_holds() {
    let rules = "sides us, them\nbattle { if chance(1, 100_000) { win them } else { win us } }";
    let scenario = custom(rules, &format!("expect.them = '<=0.001%'\n{PAIR}")).unwrap();
    let tests = (0..400).map(|seed| scenario.test(&Options::new().runs(2000).seed(seed).threads(1)).unwrap());
    let with_event: Vec<_> = tests.filter(|run| run.files[0].expectations[0].value.unwrap().mean > 0.0).collect();
    assert!(!with_event.is_empty() && with_event.iter().all(|run| run.passed));
}
