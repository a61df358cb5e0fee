//! The odds under each alternative to what some rules assume.

use warodds::Report;

use crate::*;

const RULES: &str = r#"param luck: number in 0..1 = 1/2
param mood = 1
assume luck { "we are lucky" = 3/4, "we are not" = 1/4, "all is as usual" = 1/2 }
assume mood { "it makes no difference" = 2 }
battle { if chance(luck) { win sides[1] } else { win sides[2] } }"#;

fn alternatives(odds: &Odds) -> Vec<(&str, f64)> {
    odds.assumptions.iter().map(|other| (&*other.label, other.odds.wins["us"].p)).collect()
}

#[test]
fn odds_with_no_method_have_each_alternative_that_can_matter() {
    let odds = custom(RULES, PAIR).unwrap().odds(&Options::new()).unwrap();
    assert_eq!(alternatives(&odds), [("we are lucky", 0.75), ("we are not", 0.25)]);
    let json: serde_json::Value = serde_json::from_str(&odds.to_json()).unwrap();
    assert_eq!(json["assumptions"][0]["odds"]["wins"]["us"]["p"], 0.75);
    assert!(json["assumptions"][0]["set"].get("luck").is_some());
    assert!(odds.to_text().contains("50.000%  25% to 75%"), "{}", odds.to_text());
    assert!(odds.to_html().contains("On other assumptions it is 25% to 75%."));
}

#[test]
fn one_that_is_given_is_not_varied_and_nor_is_any_with_a_method() {
    let mut set = custom(RULES, PAIR).unwrap();
    assert_eq!(alternatives(&exact(&set)), []);
    set.set("luck=1/2").unwrap();
    for scenario in [set, custom(RULES, &format!("params.Luck = '1/2'\n{PAIR}")).unwrap()] {
        assert_eq!(alternatives(&scenario.odds(&Options::new()).unwrap()), []);
    }
}

#[test]
fn a_house_rule_replaces_an_assumption_and_a_wrong_one_is_refused() {
    let house = "extends \"base.rules\"\nassume luck { \"it is sure\" = 1 }";
    let fight = format!("rules = 'house.rules'\n{PAIR}");
    let files = [("fight.toml", fight.as_bytes()), ("house.rules", house.as_bytes()), ("base.rules", RULES.as_bytes())];
    assert_eq!(alternatives(&load(&files).unwrap().odds(&Options::new()).unwrap()), [("it is sure", 1.0)]);
    assert!(refusal(&RULES.replace("3/4", "2"), PAIR).contains("`luck` must be"));
    assert!(refusal(&RULES.replace("assume mood", "assume wind"), PAIR).contains("no param `wind`"));
}
