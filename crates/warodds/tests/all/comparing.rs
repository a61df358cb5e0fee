use warodds::{Comparison, Difference, Options, Report, Scenario, Trend, compare};

use crate::*;

/// One d100 decides: `us` win at `bar` or under, and score the roll. A second die is only luck.
const RULES: &str = "param bar = 40\nparam idle = 0\nparam swap = false\nvar x = 0\nvar y = 0\n\
    battle { x = roll(d100)\ny = roll(d100)\nwin sides[if (if swap then y else x) <= bar then 1 else 2] }";
const MEASURES: &str = "[measures]\nScore = 'x given winner == us'\nLarge = '1000000000000 + x + bar'\n";

fn pair(setting: &str) -> [Scenario; 2] {
    let first = custom(RULES, &format!("{PAIR}{MEASURES}")).unwrap();
    let mut second = first.clone();
    second.set(setting).unwrap();
    [first, second]
}

fn found<'a>(comparison: &'a Comparison, name: &str) -> &'a Difference {
    comparison.differences.iter().find(|difference| difference.name == name).unwrap()
}

#[test]
fn exact_differences_are_those_of_the_odds() {
    let comparison = compare(&pair("bar=50"), &Options::new()).unwrap();
    assert_eq!(comparison.runs, None);
    for (name, delta, verdict) in [
        ("us", 0.1, Trend::Higher),
        ("them", -0.1, Trend::Lower),
        ("Score", 5.0, Trend::Higher),
        ("draw", 0.0, Trend::Same),
    ] {
        assert_near(found(&comparison, name).delta.p, delta);
        assert_eq!(found(&comparison, name).verdict, verdict);
    }
    assert!(comparison.scenarios[1].title.ends_with("with bar=50"));
}

#[test]
fn the_same_luck_narrows_an_interval_to_that_of_the_runs_that_differ() {
    let options = Options::new().runs(40_000).seed(1);
    let comparison = compare(&pair("bar=41"), &options).unwrap();
    let delta = found(&comparison, "us").delta;
    // One run in a hundred differs. Two samples apart would give ±0.0068.
    assert!(((delta.high - delta.low) / 2.0 / (1.96 * (0.01f64 * 0.99 / 40_000.0).sqrt()) - 1.0).abs() < 0.1);
    let large = found(&comparison, "Large").delta;
    assert!(large.low > 0.999 && large.high < 1.001, "{large:?}");
    assert_eq!(comparison.scenarios[1].odds.wins, pair("bar=41")[1].odds(&options).unwrap().wins);

    let idle = compare(&pair("idle=1"), &options).unwrap();
    assert!(idle.differences.iter().all(|difference| difference.verdict == Trend::Same && difference.delta.p == 0.0));
    let swapped = compare(&pair("swap=true"), &options).unwrap();
    assert_eq!(found(&swapped, "us").verdict, Trend::Noise);
    assert!(swapped.to_text().contains("cannot be told apart for us"));
}

#[test]
fn intervals_cover_the_true_difference_nineteen_times_in_twenty() {
    // With the dice swapped, the score of a win is that of any roll: 50.5 against 20.5.
    for (setting, name, truth) in [("bar=45", "us", 0.05), ("bar=60", "Score", 10.0), ("swap=true", "Score", 30.0)] {
        let scenarios = pair(setting);
        let covers = |&seed: &u64| {
            let delta =
                found(&compare(&scenarios, &Options::new().runs(1000).seed(seed).threads(1)).unwrap(), name).delta;
            delta.low <= truth && truth <= delta.high
        };
        let covered = (0..200).filter(covers).count();
        assert!((181..=198).contains(&covered), "{setting}: {covered}");
    }
}

#[test]
fn other_rules_share_only_the_figures_of_one_name_and_threads_change_nothing() {
    let other = custom("battle { win sides[if chance(1, 4) then 1 else 2] }", PAIR).unwrap();
    let scenarios = [pair("idle=0")[0].clone(), other, pair("bar=10")[1].clone()];
    let comparison = compare(&scenarios, &Options::new()).unwrap();
    assert_near(found(&comparison, "us").delta.p, -0.15);
    assert_eq!(found(&comparison, "Score").scenario, 2);
    assert!(comparison.warnings[0].contains("`Score`, `Large` cannot be compared"));
    let json = |threads| compare(&scenarios, &Options::new().runs(123_457).seed(3).threads(threads)).unwrap().to_json();
    assert_eq!(json(1), json(3));
    assert!(compare(&scenarios[..1], &Options::new()).is_err());
}

#[test]
fn best_play_is_compared_and_endless_fights_stop_the_sample() {
    let first = Scenario::load("gamebook").unwrap();
    let (options, mut second) = (Options::new().best("you"), first.clone());
    second.set("you.*.health+=2").unwrap();
    let wins = [&first, &second].map(|scenario| scenario.odds(&options.clone().exact()).unwrap().wins["you"].p);
    let scenarios = [first, second];
    assert_near(compare(&scenarios, &options).unwrap().differences[0].delta.p, wins[1] - wins[0]);
    let sampled = compare(&scenarios, &options.runs(3000).seed(1)).unwrap().differences[0].delta;
    assert!(sampled.low < wins[1] - wins[0] && wins[1] - wins[0] < sampled.high);

    let endless = custom("battle { while true { } }", PAIR).unwrap();
    let stopped = compare(&[pair("idle=0")[0].clone(), endless], &Options::new().runs(1_000_000)).unwrap();
    assert_eq!((stopped.runs, found(&stopped, "unfinished").delta.p), (Some(100), 1.0));
}

#[test]
fn where_the_wins_are_the_same_the_summary_gives_the_measures_that_are_not() {
    let rules = "sides us, them\nparam wound = 1\nbattle { first(us).health -= wound\nwin us }";
    let first = custom(rules, &format!("measures.Left = 'A.health'\n{PAIR}")).unwrap();
    let mut second = first.clone();
    second.set("wound=4").unwrap();
    let text = warodds::Report::to_text(&warodds::compare(&[first, second], &Options::new()).unwrap());
    assert!(text.contains("B has “Left” lower by 3") && !text.contains("no better or worse"), "{text}");
}
