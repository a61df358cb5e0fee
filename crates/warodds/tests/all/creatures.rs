//! The built-in game of creatures.

use crate::*;

/// No luck is left but what the moves have.
fn fight(home: &str, away: &str, rest: &str) -> Scenario {
    let toml = format!(
        "rules = 'creatures'\n[params]\ncritical_chance = 0\nspread = 0\n{rest}\n[sides]\nhome = [{home}]\naway = [{away}]"
    );
    Scenario::from_toml(&toml, "").unwrap_or_else(|error| panic!("{error}"))
}

fn creature(name: &str, ty: &str, more: &str) -> String {
    format!("{{ name = '{name}', types = ['{ty}'], {more} }}")
}

#[test]
fn damage_follows_the_chart_the_stages_and_the_abilities() {
    // Surge has a power of 85. That is 34 between equals, and 1.5 and 2 times as much here.
    let dummy = |traits: &str| {
        creature("Dummy", "ember", &format!("health = 500, moves = ['Bask'], speed = 99, traits = [{traits}]"))
    };
    for (traits, lost) in [("", 102), ("'Menace'", 68), ("{ like = 'Immune', type = 'tide' }", 0)] {
        let scenario =
            fight(&creature("Elk", "tide", "health = 9, moves = ['Surge']"), &dummy(traits), "max_rounds = 1");
        assert_near(exact(&scenario).units[1].health.as_ref().unwrap().mean, f64::from(500 - lost));
    }
}

#[test]
fn priority_beats_speed_and_equals_toss_a_coin() {
    let with = |own: &str| {
        let [home, away] = [("A", own), ("B", "moves = ['Tackle']")]
            .map(|(name, it)| creature(name, "plain", &format!("health = 5, {it}")));
        exact(&fight(&home, &away, "")).wins["home"].p
    };
    assert_near(with("moves = ['Tackle']"), 0.5);
    assert_near(with("moves = ['Tackle'], speed = 49"), 0.0);
    assert_near(with("moves = ['Dart In'], speed = 1"), 1.0);
    assert_near(with("moves = ['Tackle'], speed = 1, traits = ['Steadfast']"), 1.0);
}

#[test]
fn a_mirror_match_is_even_under_best_play_and_has_mixes() {
    let team = |side: &str| {
        let own = |(name, ty, moves): (&str, &str, &str)| {
            creature(&format!("{name} of {side}"), ty, &format!("health = 60, moves = [{moves}]"))
        };
        [("Newt", "ember", "'Flare'"), ("Elk", "tide", "'Surge'"), ("Fern", "leaf", "'Thorn Lash'")].map(own).join(", ")
    };
    let scenario = fight(&team("home"), &team("away"), "max_rounds = 6");
    let plan = scenario.plan(&Options::new().best("home").best("away").exact().seed(1)).unwrap();
    assert!((plan.sides[0].best.mean - 0.5).abs() < 1e-9, "{:?}", plan.sides);
    assert!(plan.mixes.iter().any(|mix| mix.chances.len() > 1));
    assert_eq!(plan.mixes[0].situation[..2], ["home: front Newt of home", "away: front Newt of away"]);
}
