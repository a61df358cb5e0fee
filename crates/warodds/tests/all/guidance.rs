//! The verdict and the knobs that rules declare, and the single fights of a sample.

use warodds::Report;

use crate::*;

/// A falls with a chance of `risk` in 100 for each of the others, and is otherwise hurt by each for its health.
const RULES: &str = r#"
param risk = 10
unit { size = 1 }
battle {
    let a = first(units.roster)
    for foe in a.foes { a.health -= if chance(risk, 100) then a.health else foe.health }
}
verdict "safe", "painful", "risky", "grim" where first(units.roster).size > 0 {
    "harm" = first(units.roster).start_health - first(units.roster).health given first(units.roster).alive from { "painful" = 8 }
    "a fall" = not first(units.roster).alive from { "risky" = 20%, "grim" = 50% }
}
knobs "count=1..9", "health=-50%..+50%:50%" for u in first(units.roster).foes
knobs "risk+=-5..5:5"
"#;

const SIDES: &str = "[sides]\nus = [{ name = 'A', health = 100 }]\nthem = [{ name = 'Big B', health = 4 }]\n";

fn with(settings: &[&str]) -> Scenario {
    let mut scenario = custom(RULES, SIDES).unwrap_or_else(|error| panic!("{error}"));
    settings.iter().for_each(|setting| scenario.set(setting).unwrap());
    scenario
}

fn falls(foes: i32) -> f64 {
    1.0 - 0.9f64.powi(foes)
}

#[test]
fn a_fight_gets_the_last_word_that_any_sign_reaches() {
    // Two foes harm for 8 and fell in 19%. Three fell in 27%, and seven in 52%.
    for (foes, word, level) in [
        (1, "safe", 0.5),
        (2, "painful", 1.0 + falls(2) / 0.2),
        (3, "risky", 2.0 + (falls(3) - 0.2) / 0.3),
        (7, "grim", 3.0 + (falls(7) - 0.5) / 0.5),
    ] {
        let scenario = with(&[&format!("them.*.count={foes}")]);
        let odds = exact(&scenario);
        let verdict = odds.verdict.as_ref().unwrap();
        assert_eq!(verdict.word, word);
        assert!((verdict.level.mean - level).abs() < 1e-9, "{verdict:?}");
        assert_near(verdict.signs["a fall"].value.mean, falls(foes));
        assert!(odds.to_text().starts_with(&format!("Verdict: {word}")) && odds.measures.is_empty());
        let sampled = scenario.odds(&Options::new().runs(40_000).seed(1)).unwrap().verdict.unwrap();
        assert!(sampled.word == word && sampled.level.low <= level + 1e-9 && level <= sampled.level.high + 1e-9);
    }
    assert_eq!(exact(&with(&["risk=20"])).verdict.unwrap().word, "risky");
    assert!(exact(&with(&["A.size=0"])).verdict.is_none());
}

#[test]
fn a_sweep_gives_each_point_its_verdict() {
    let sweep = with(&[]).sweep(&["them.*.count=1..3"], &Options::new().runs(20_000).seed(1)).unwrap();
    let words = sweep.points.iter().map(|point| &point.odds.as_ref().unwrap().verdict.as_ref().unwrap().word);
    assert_eq!(Vec::from_iter(words), ["safe", "painful", "risky"]);
}

#[test]
fn a_word_is_a_goal() {
    let tune = |goal: &str| with(&[]).tune(&["them.*.count=1..9"], &[goal], &Options::new());
    for (goal, foes) in [("painful", 2), ("Risky", 3), ("verdict=grim", 7), ("risky..grim", 3), ("safe", 1)] {
        let tuning = tune(goal).unwrap();
        assert!(tuning.reached && tuning.best.set["them.*.count"] == foes, "{}", tuning.to_text());
    }
    assert!(tune("risque").unwrap_err().message().contains("`safe`, `painful`, `risky`, `grim`"));
}

#[test]
fn with_nothing_to_vary_a_search_turns_the_knobs_as_little_as_it_can() {
    // A second foe is a change of 100%, and a higher risk one of 50%, which with two foes fells in 28%.
    let tuning = with(&["them.*.count=2"]).tune(&[""; 0], &["risky"], &Options::new().exact()).unwrap();
    assert_eq!(tuning.space, 9.0 * 3.0 * 3.0);
    let set = &tuning.best.set;
    let found = ["\"Big B\".count", "\"Big B\".health", "risk"].map(|path| set[path].as_i64().unwrap());
    assert!(tuning.reached && [[3, 4, 10], [2, 4, 15]].contains(&found), "{set:?}");
    assert!(!tuning.to_text().contains(".health=4"));
}

#[test]
fn advice_keeps_to_the_knobs_unless_all_is_asked_for() {
    let scenario = custom(RULES, &format!("{SIDES}[measures]\nfalls = 'not A.alive'")).unwrap();
    let advice = scenario.advise("falls", None, &Options::new()).unwrap();
    let effect = |path: &str, to: i64| {
        advice.changes.iter().find(|change| change.set.get(path).is_some_and(|new| *new == to)).unwrap().delta.p
    };
    assert!(advice.is_of_knobs && advice.changes.len() == 5);
    assert_near(effect("\"Big B\".count", 2), falls(2) - falls(1));
    assert_near(effect("risk", 5), -0.05);
    assert_near(effect("\"Big B\".health", 6), 0.0);
    let all = scenario.advise_on_all("falls", None, &Options::new()).unwrap();
    assert!(!all.is_of_knobs && all.changes.iter().any(|change| change.set.contains_key("A.health")));
}

#[test]
fn a_wrong_verdict_or_knob_is_refused_at_its_place() {
    for (rules, message) in [
        (r#"verdict "a", "A" { }"#, "already has the word"),
        (r#"verdict "a", "b" { "x" = over from { "c" = 5% } }"#, "has no word `c`"),
        (r#"verdict "a", "b" { "x" = over from { "a" = 5% } }"#, "needs no threshold"),
        (r#"verdict "a", "b" { "x" = over from { "b" = 5 } }"#, "at most 100%"),
        (r#"verdict "a", "b", "c" { "x" = round from { "b" = 5, "c" = 4 } }"#, "thresholds rise"),
        (r#"verdict "a", "b" { "x" = over }"#, "expected `from`"),
        (r#"knobs "helth=1..3" for u in units"#, "`helth` is no stat of a unit"),
        (r#"knobs "count=1..3""#, "`count` is no param"),
        (r#"knobs "health" for u in units"#, "a path and its values"),
        (r#"knobs "health=1" for s in sides"#, "for some units"),
    ] {
        let refusal = refusal(&format!("battle {{ }}\n{rules}"), PAIR);
        assert!(refusal.contains(message) && refusal.contains("game.rules:2"), "{refusal}");
    }
}

#[test]
fn in_fifth_edition_only_a_party_gets_a_verdict_and_it_rises_with_the_foes() {
    let fight = "rules = 'd20'\n[sides]\nparty = [{ like = 'Fighter 3', count = 4 }]\nfoes = [{ like = 'Orc' }]";
    let (mut scenario, options) = (Scenario::from_toml(fight, "").unwrap(), Options::new().runs(400).seed(1));
    let sweep = scenario.sweep(&["Orc.count=1,4,8,20"], &options).unwrap();
    let verdicts = Vec::from_iter(sweep.points.iter().map(|point| point.odds.clone().unwrap().verdict.unwrap()));
    assert!(verdicts.is_sorted_by(|a, b| a.level.mean < b.level.mean));
    assert_eq!([&verdicts[0].word, &verdicts[3].word], ["trivial", "hopeless"]);
    scenario.set("party.*.like=Ogre").unwrap();
    assert!(scenario.odds(&options).unwrap().verdict.is_none());
}

#[test]
fn the_rows_of_the_fights_add_up_to_their_odds_and_are_the_fights_that_replay() {
    let mut scenario = Scenario::load("party").unwrap();
    scenario.set("Orc.count=9").unwrap();
    let options = Options::new().runs(300).seed(5);
    let text =
        |threads| scenario.fights(&options.clone().threads(threads)).unwrap().collect::<Result<String>>().unwrap();
    let (csv, odds) = (text(1), scenario.odds(&options).unwrap());
    assert_eq!(csv, text(3));
    let rows = Vec::from_iter(csv.lines().map(|line| Vec::from_iter(line.split(','))));
    let column = |title: &str| rows[0].iter().position(|other| *other == title).unwrap();
    let mean =
        |title: &str| rows[1..].iter().map(|row| row[column(title)].parse::<f64>().unwrap()).sum::<f64>() / 300.0;
    assert_near(mean("run"), 150.5);
    assert_near(mean("rounds"), odds.rounds.as_ref().unwrap().mean);
    odds.measures.keys().for_each(|name| assert_near(mean(name), measure(&odds, name)));
    for unit in &odds.units {
        assert_near(mean(&format!("{}.health", unit.id)), unit.health.as_ref().unwrap().mean);
        assert_near(mean(&format!("{}.kills", unit.id)), unit.tallies["kills"].unwrap().mean);
    }
    for run in [1, 17, 300] {
        assert_eq!(scenario.replay(run, &options).unwrap().winner.unwrap(), rows[run as usize][1]);
    }
}

#[test]
fn a_row_is_blank_where_a_fight_has_no_figure_and_names_stay_text() {
    let rules = "battle { let n = roll(d3); if n == 1 { draw } else if n == 2 { win sides[1] }; while true { } }";
    let sides = "[sides]\n'=a,b' = [{ name = 'A', health = 2 }]\nc = [{ name = 'B', health = 3 }]
        [measures]\nhalf = 'A.health / 4 given winner'";
    let fights = custom(rules, sides).unwrap().fights(&Options::new().runs(30).seed(1).max_steps(100)).unwrap();
    let csv = fights.collect::<Result<String>>().unwrap();
    let rows = std::collections::BTreeSet::from_iter(csv.lines().map(|line| line.split_once(',').unwrap().1));
    let titles = "winner,rounds,half,A.health,B.health";
    assert_eq!(rows, [titles, "\"'=a,b\",0,0.5,2,3", "(draw),0,,2,3", "(unfinished),,,,"].into());
}
