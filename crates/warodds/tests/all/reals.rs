//! The type `real`. Expected values are published constants, or follow from closed forms.

use warodds::{Measure, Report};

use crate::*;

/// Both methods must agree with `expected` to twelve digits. `x` is a real that the battle sets.
#[track_caller]
fn assert_real(battle: &str, expected: f64) {
    let rules = format!("var x: real = 0\nbattle {{\nlet two = first(units).health - roll(d2) * 0 - 8\n{battle}\n}}");
    let scenario = custom(&rules, &format!("{PAIR}[measures]\nx = 'x'")).unwrap_or_else(|error| panic!("{error}"));
    for odds in [exact(&scenario), scenario.odds(&Options::new().runs(20_000).seed(1)).unwrap()] {
        let found = measure(&odds, "x");
        assert!((found - expected).abs() <= 1e-12 * expected.abs(), "{battle} gives {found}");
    }
}

#[test]
fn functions_have_their_published_values() {
    use std::f64::consts::{E, LN_2, SQRT_2};
    for (formula, value) in [
        ("ln(two)", LN_2),
        ("exp(two - 1)", E),
        ("pow(two, 1/2)", SQRT_2),
        ("sqrt(two)", SQRT_2),
        ("real(1) * (1 + sqrt(two + 3)) / 2", 1.618_033_988_749_895),
        ("pow(10, 30 * two)", 1e60),
        ("pow(10, -20 * two)", 1e-40),
        ("pow(real(-two), 3)", -8.0),
        ("-exp(-ln(two))", -0.5),
        ("floor(real(-2.5)) + 10 * ceil(real(-2.5)) + 100 * round(real(-2.5)) + 1000 * round(ln(two))", 677.0),
        ("max([ln(two), -1, 1/2]) + abs(min(real(-3), two))", LN_2 + 3.0),
    ] {
        assert_real(&format!("x = {formula}"), value);
    }
}

#[test]
fn interest_compounds() {
    // Python's `Fraction(107, 100) ** 200`, as a float.
    assert_real("x = 1\nfor turn in 1..200 { x *= 1.07 }", 752_931.621_654_475_5);
    assert_real("x = pow(1.07, 100 * two)", 752_931.621_654_475_5);
}

#[test]
fn a_real_can_be_a_chance_a_weight_or_a_key() {
    assert_near(mean_of_x("if chance(exp(-1)) { x = 1 }"), 1.0 / std::f64::consts::E);
    assert_near(mean_of_x("x = successes(3, ln(roll(d2) + 2))"), 3.0);
    assert_near(mean_of_x("x = random(k in [1, 2, 4] weighted ln(k)) or 0"), 10.0 / 3.0);
    assert_near(mean_of_x("x = list(k in [3, 1, 2] by ln(k / 2) * roll(d2))[1]"), 1.0);
}

#[test]
fn a_sampled_real_has_the_interval_of_its_spread() {
    // The values are ±10^k for k from 0 to 2, so the mean is 0 and the variance is 10101/3.
    let rules = "measure \"x\" = x\nvar x: real = 0\nbattle { x = (2 * roll(d2) - 3) * pow(real(10), roll(0..2)) }";
    let sample = |threads| custom(rules, PAIR).unwrap().odds(&Options::new().runs(200_000).seed(3).threads(threads));
    let (odds, margin) = (sample(1).unwrap(), 1.96 * (10_101.0 / 3.0 / 200_000.0_f64).sqrt());
    let Some(Measure::Amount(x)) = &odds.measures["x"] else { panic!("{odds:?}") };
    assert!(x.mean.abs() < 2.0 * margin && ((x.high - x.low) / 2.0 / margin - 1.0).abs() < 0.02, "{x:?}");
    assert_eq!(measure(&sample(2).unwrap(), "x").to_bits(), x.mean.to_bits());
}

#[test]
fn a_real_stat_is_given_derived_and_set_like_any_other() {
    let rules = "const base: real = 3\nunit { growth: real in 1.. = 1.07, level = 10, power = base * pow(growth, level) }\n\
                 measure \"x\" = first(units.roster).power\nbattle {}";
    let with = |settings: &[&str]| {
        let mut scenario = custom(rules, PAIR).unwrap();
        settings.iter().try_for_each(|setting| scenario.set(setting)).map(|()| measure(&exact(&scenario), "x"))
    };
    assert_near(with(&["A.growth=2"]).unwrap(), 3072.0);
    assert_near(with(&["A.growth+=0.93", "A.power+=50%"]).unwrap(), 4608.0);
    let worked_out = PAIR.replace("'A',", "'A', growth = '=1 + base / 100', power = '=growth * 100',");
    assert_near(measure(&exact(&custom(rules, &worked_out).unwrap()), "x"), 103.0);
    assert!(with(&["A.growth=0.5"]).is_err());
}

#[test]
fn a_real_that_is_known_before_the_fight_may_have_any_size_and_use_the_functions() {
    let x = |declared: &str, given: &str| {
        let rules = format!(
            "const half_life = ln(2)\nunit {{ level = 200, {declared} }}\nmeasure \"x\" = first(units).x\nbattle {{}}"
        );
        let sides = PAIR.replace("'A',", &format!("'A', {given}"));
        measure(&exact(&custom(&rules, &sides).unwrap_or_else(|error| panic!("{error}"))), "x")
    };
    for (declared, given, value) in [
        ("x = 1.5e30", "", 1.5e30),
        ("x = 1e-20 * 3", "", 3e-20),
        ("x: real = pow(1.07, 200)", "", 752_931.621_654_475_5),
        ("x = floor(10 * pow(1.21, 1.5))", "", 13.0),
        ("x = exp(3 * half_life) * sqrt(2) * sqrt(2)", "", 16.0),
        ("x: real = 0", "x = 1.23457e25,", 1.23457e25),
        ("x: real = 0", "x = 0.0012345678901234567,", 0.001_234_567_890_123_456_7),
        ("x: real = 0", "x = '=pow(1.07, level)',", 752_931.621_654_475_5),
        ("x = 0", "x = '=if ln(level) > 5 then round(sqrt(level)) else 1',", 14.0),
    ] {
        assert!((x(declared, given) / value - 1.0).abs() < 1e-12, "{declared} {given}");
    }
}

#[test]
fn a_tiny_real_has_an_interval_of_its_own_size() {
    let rules = "param size: real = 1e-13\nvar n = 0\nmeasure \"x\" = size * n\nbattle { n = roll(d2) }";
    let (scenario, options) = (custom(rules, PAIR).unwrap(), Options::new().runs(20_000).seed(1));
    let odds = scenario.odds(&options).unwrap();
    let Some(Measure::Amount(x)) = &odds.measures["x"] else { panic!("{odds:?}") };
    assert!(x.low > 1.4e-13 && x.high < 1.6e-13, "{x:?}");
    let mut larger = scenario.clone();
    larger.set("size+=100%").unwrap();
    let text = warodds::compare(&[scenario, larger], &options).unwrap().to_text();
    assert!(text.contains("+1.5") && text.contains("e-13") && text.contains("higher"), "{text}");
}

#[test]
fn what_has_no_value_is_an_error_at_its_place() {
    for (formula, cause) in [
        ("ln(n - 10)", "logarithm of zero"),
        ("sqrt(real(-n))", "square root of a negative"),
        ("pow(-n, 1/2)", "this power has no value"),
        ("exp(100 * n)", "this real is too large"),
        ("floor(exp(5 * n))", "too large to hold as an int"),
        ("1 / real(n - 10)", "divides by zero"),
        ("floor(pow(1.07, n))", "`real`"),
    ] {
        let refusal = refusal(&format!("battle {{\nlet n = first(units).health\nlet y = {formula}\n}}"), PAIR);
        assert!(refusal.contains(cause) && refusal.contains("game.rules:3:"), "{refusal}");
    }
    assert!(refusal("battle { let y: number = ln(2) }", PAIR).contains("declare it `real` too"));
}

#[test]
fn rules_may_have_these_names_for_their_own() {
    assert_near(mean_of_x("enum real { yes }\nfn ln(n: int) -> int = n + 1\n---\nlet exp = 3\nx = ln(exp)"), 4.0);
}

#[test]
fn a_report_shows_very_large_and_very_small_reals() {
    let rules = "measure \"Big\" = pow(real(10), 30) * n\nmeasure \"Small\" = pow(real(10), -30) * n\nvar n = 0\n\
                 battle { n = roll(d4) }";
    let odds = exact(&custom(rules, PAIR).unwrap());
    let text = odds.to_text();
    assert!(text.contains("2.5e30") && text.contains("2.5e-30"), "{text}");
    assert!(odds.to_html().contains("4e30"));
}
