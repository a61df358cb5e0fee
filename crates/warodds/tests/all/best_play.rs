//! Sides that play best: solved, searched and explained.

use warodds::{ErrorKind, LineKind, PlayMethod, Report};

use crate::*;

/// A player sees a d6, and may roll it once again. It wins with a chance of that roll in 6. It does best to keep a 4 or more,
/// for a mean of 4.25.
const REROLL: &str = r#"
battle {
    var die = roll(d6)
    if (choose again in bool for first(units) else false) { die = roll(d6) }
    win sides[if chance(die, 6) then 1 else 2]
}"#;

/// The player who takes the last of the heap wins. Whoever is to move at a multiple of 4 loses.
const NIM: &str = r#"
param heap = 10
battle {
    var left = heap
    rounds {
        for s in sides {
            left -= choose taken in 1..min(3, left) for s else 1
            if left == 0 { win s }
        }
    }
}"#;

fn best() -> Options {
    Options::new().best("us").seed(1)
}

fn wins(rules: &str, options: &Options) -> f64 {
    custom(rules, PAIR).unwrap().odds(options).unwrap_or_else(|error| panic!("{error}")).wins["us"].p
}

#[test]
fn a_choice_sees_what_has_been_rolled_and_nothing_that_is_to_come() {
    assert_near(wins(REROLL, &Options::new()), 3.5 / 6.0);
    assert_near(wins(REROLL, &best()), 4.25 / 6.0);
    for options in [best().runs(20_000), best().runs(20_000).think(100)] {
        assert!((wins(REROLL, &options) - 4.25 / 6.0).abs() < 0.012);
    }
    let guess =
        "battle { let call = choose call in 1..6 for sides[1] else 1; win sides[if roll(d6) == call then 1 else 2] }";
    assert!((wins(guess, &best().runs(6000).think(60)) - 1.0 / 6.0).abs() < 0.02);
}

#[test]
fn two_sides_that_play_best_get_the_minimax_value() {
    for heap in 1..=13 {
        let scenario = custom(NIM, &format!("params = {{ heap = {heap} }}\n{PAIR}")).unwrap();
        for options in [best(), best().think(300).runs(2)] {
            assert_eq!(scenario.odds(&options.best("them")).unwrap().wins["us"].p, f64::from(heap % 4 != 0), "{heap}");
        }
    }
}

#[test]
fn a_default_is_kept_among_equals_unless_it_never_ends() {
    let equal = "battle { first(units).health = choose left in 1..3 for sides[1] else 2; win sides[roll(d2)] }";
    let waiting = "battle { rounds { if (choose strike in bool for sides[1] else false) { win sides[1] } } }";
    for options in [best(), best().think(20).runs(20)] {
        assert_eq!(custom(equal, PAIR).unwrap().odds(&options).unwrap().units[0].health.as_ref().unwrap().mean, 2.0);
        assert_eq!(wins(waiting, &options), 1.0);
    }
}

#[test]
fn a_limit_on_rounds_counts_however_far_off_it_is() {
    // Waiting is safe and wins 1 time in 100. Striking wins 9 in 10, and loses otherwise, so it is for the last round.
    let rules = "param last = 1\nbattle { rounds last { if (choose strike in bool for sides[1] else true) { \
        win sides[if chance(90%) then 1 else 2] } else if chance(1%) { win sides[1] } } }";
    for last in [1, 3, 60] {
        let odds = custom(rules, &format!("params = {{ last = {last} }}\n{PAIR}")).unwrap().odds(&best()).unwrap();
        assert_near(odds.wins["them"].p, 0.1 * 0.99f64.powi(last - 1));
    }
}

#[test]
fn a_counter_with_no_bound_is_followed_as_far_as_it_matters() {
    // The fight ends with an even chance in each round, and the call is right for certain if it goes by the round.
    let rules = "battle { rounds { let odd = choose odd in bool for sides[1] else true; \
        if chance(50%) { win sides[if odd == (round mod 2 == 1) then 1 else 2] } } }";
    assert_near(wins(rules, &best().exact()), 1.0);
}

#[test]
fn a_move_comes_before_the_best_play() {
    let scenario = custom(NIM, &format!("params = {{ heap = 3 }}\nmoves = [{{ taken = 1 }}]\n{PAIR}")).unwrap();
    assert_eq!(scenario.replay(1, &best()).unwrap().rounds, 2);
    let refused = custom(NIM, &format!("moves = [{{ taken = 4 }}]\n{PAIR}")).unwrap().odds(&best()).unwrap_err();
    assert!(refused.message().contains("gives `taken` as 4"), "{refused}");
}

#[test]
fn a_replay_is_the_run_that_was_counted_on_any_number_of_threads() {
    let scenario = Scenario::load("gamebook").unwrap();
    for options in [Options::new(), Options::new().think(10)] {
        let options = options.best("you").seed(4);
        let odds = [1, 3].map(|threads| scenario.odds(&options.clone().runs(12).threads(threads)).unwrap());
        assert_eq!(odds[0].to_json(), odds[1].to_json());
        let rounds: u64 = (1..=12).map(|run| scenario.replay(run, &options).unwrap().rounds).sum();
        assert_near(odds[0].rounds.as_ref().unwrap().mean, rounds as f64 / 12.0);
    }
}

#[test]
fn a_replay_gives_every_option_its_score() {
    let replay = custom(REROLL, PAIR).unwrap().replay(1, &best()).unwrap();
    let choice = &replay.choices[0];
    let die: f64 = choice.situation[0].strip_prefix("die ").unwrap().parse().unwrap();
    assert_eq!((choice.owner.as_str(), choice.decision.as_str(), choice.taken), ("A", "again", usize::from(die < 4.0)));
    assert_near(choice.options[0].score.unwrap(), die / 6.0);
    assert_near(choice.options[1].score.unwrap(), 3.5 / 6.0);
    assert!(replay.log[0].kind == LineKind::Choice && replay.log[0].text.contains("true 58.33%"));
}

#[test]
fn a_plan_prices_each_ban_and_finds_the_worst_mistake() {
    let scenario = custom(REROLL, PAIR).unwrap();
    for (options, margin) in [(best(), 1e-12), (best().think(100).runs(4000), 0.03)] {
        let plan = scenario.plan(&options).unwrap();
        let (decision, mistake) = (&plan.decisions[0], &plan.mistakes[0]);
        assert!((plan.sides[0].gain.mean - 0.75 / 6.0).abs() < margin);
        for option in &decision.options {
            assert!((option.ban_costs.unwrap().mean - 0.75 / 6.0).abs() < margin && (option.best - 0.5).abs() < 0.06);
        }
        assert!((mistake.loss - 1.5 / 6.0).abs() < 0.03 && mistake.worst.situation[0] == "die 1");
    }
}

#[test]
fn a_plan_names_the_options_that_are_no_real_choice() {
    let rules = "record Card { name: text, odds: int }\n\
        const cards = [Card(name = \"<Dud>\", odds = 1), Card(name = \"Ace\", odds = 5), Card(name = \"Jack\", odds = 3)]\n\
        battle { win sides[if chance((choose card in cards for sides[1] else cards[1]).odds, 6) then 1 else 2] }";
    let plan = custom(rules, PAIR).unwrap().plan(&best()).unwrap();
    let verdicts = plan.decisions[0].options.iter().map(|option| (option.is_always_best, option.is_never_best));
    assert_eq!(Vec::from_iter(verdicts), [(true, false), (false, true), (false, true)]);
    assert_near(plan.decisions[0].options[0].ban_costs.unwrap().mean, 2.0 / 6.0);
    assert!(plan.to_text().contains("always best, or as good as any: `Ace`") && !plan.to_html().contains("<Dud>"));
}

#[test]
fn every_study_plays_each_point_afresh() {
    let scenario = custom(NIM, PAIR).unwrap();
    let both = best().best("them");
    let sweep = scenario.sweep(&["heap=7..9"], &both).unwrap();
    assert_eq!(
        Vec::from_iter(sweep.points.iter().map(|point| point.odds.as_ref().unwrap().wins["us"].p)),
        [1.0, 0.0, 1.0]
    );
    assert_eq!(scenario.tune(&["heap=5..9"], &["us=0%"], &both).unwrap().best.set["heap"], 8);
    for options in [both.clone(), both.think(200).runs(3)] {
        let advice = scenario.advise("us", Some("2"), &options).unwrap();
        assert!(advice.play.is_some() && advice.to_text().contains("Best play by us and them"));
        assert_eq!(advice.changes.iter().filter(|change| change.delta.p == -1.0).count(), 2);
    }
}

#[test]
fn a_fight_that_is_too_large_is_searched_and_says_so() {
    let (scenario, small) = (Scenario::load("gamebook").unwrap(), Options::new().best("you").memory(100_000));
    let odds = scenario.odds(&small.clone().runs(5)).unwrap();
    assert!(odds.play.as_ref().unwrap().method == PlayMethod::Searched && odds.to_text().contains("and no more"));
    assert_eq!(scenario.odds(&small.exact()).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn a_side_with_no_decision_is_warned_of() {
    for options in [Options::new(), Options::new().think(5).runs(5)] {
        let odds = custom(REROLL, PAIR).unwrap().odds(&options.best("them")).unwrap();
        assert!(odds.warnings[0].starts_with("`them` owns no decision"), "{:?}", odds.warnings);
    }
}

#[test]
fn what_cannot_be_played_is_refused() {
    let three = custom(REROLL, &format!("{PAIR}rest = [{{ name = 'C', health = 1 }}]")).unwrap();
    for (options, message) in [
        (best().best("them"), "no single value"),
        (Options::new().best("thm"), "did you mean `them`"),
        (Options::new().think(5), "name one with"),
        (best().think(5).exact(), "never exact"),
        (best().think(0), "from 1 to"),
    ] {
        let said = three.odds(&options).unwrap_err().to_string();
        assert!(said.contains(message), "{said}");
    }
    assert!(refusal("battle { let n = choose n in 1..2 for 3 else 1 }", PAIR).contains("a unit or a side"));
    let faulty =
        custom("battle { let n = choose n in 1..2 for sides[1] else 1; require n == 1, \"n is {n}\" }", PAIR).unwrap();
    for options in [best(), best().think(5)] {
        assert_eq!(faulty.odds(&options).unwrap_err().message(), "n is 2");
    }
}

#[test]
fn a_house_rule_keeps_its_own_decision_of_a_name_that_its_base_has() {
    let rules = "extends \"salvo\"\nreplace fn fire(u: unit, shots: int, hit: int) -> int = \
        if (choose retreat in bool else false) and u.index == 2 then 0 else 1";
    let rest = "moves = [{ retreat = true }]\n[sides]\na = [{ name = 'A', hit = 1, health = 2 }]\nb = [{ name = 'B', hit = 1, health = 2 }]";
    assert_eq!(exact(&custom(rules, rest).unwrap()).wins["a"].p, 1.0);
}

#[test]
fn the_built_in_games_offer_their_real_decisions() {
    let games = [
        ("gamebook", "you", &["luck_to_wound", "luck_to_parry"][..]),
        ("risk", "defender", &["dice", "withdraw"]),
        ("axis-allies", "attacker", &["casualty", "retreat"]),
        ("deckbuilder", "heroes", &["card"]),
        ("white-dragon", "party", &["spell", "bonus_spell", "bonus_action"]),
        ("party", "party", &["target", "action"]),
    ];
    for (example, side, decisions) in games {
        let mut scenario = Scenario::load(example).unwrap();
        if example == "party" {
            // The plain wizard has its spells as `actions`.
            scenario.set("Wizard.like=Wizard 5").unwrap();
        }
        // A unit may fall before its turn, so it can take a few fights.
        let mut lacking = decisions.to_vec();
        for run in 1..=5 {
            if !lacking.is_empty() {
                let replay = scenario.replay(run, &Options::new().best(side).think(2).seed(1)).unwrap();
                lacking.retain(|decision| replay.choices.iter().all(|choice| choice.decision != *decision));
            }
        }
        assert!(lacking.is_empty(), "{example} lacks {lacking:?}");
    }
}

#[test]
fn casualties_are_taken_where_they_cost_least() {
    // Each side hits for certain with its gun alone. Losing the gun first loses, and losing the shield first is a win.
    let toml = "rules = 'salvo'\n[sides]\na = [{ name = 'Gun', hit = 6 }, { name = 'Shield', hit = 0, health = 2 }]\n\
        b = [{ name = 'Tank', hit = 6, health = 2 }]";
    let scenario = Scenario::from_toml(toml, "").unwrap();
    assert_eq!(
        (exact(&scenario).wins["a"].p, scenario.odds(&Options::new().best("a")).unwrap().wins["a"].p),
        (0.0, 1.0)
    );
}

#[test]
fn a_choice_may_be_among_records_with_no_name_or_among_sides() {
    let rules = "record Shot { hits: number, cost = 1 }\nconst shots = [Shot(hits = 1/4), Shot(hits = 3/4), Shot(hits = 1/2)]\n\
                 battle { rounds 1 {\nlet shot = choose shot in shots for sides[1] else shots[1]\n\
                 if chance(shot.hits) { win choose victor in sides else sides[1] } } }";
    let with = |keys: &str| custom(rules, &format!("{keys}\n{PAIR}")).unwrap();
    let wins = |keys: &str| exact(&with(keys)).wins.values().map(|wins| wins.p).collect::<Vec<_>>();
    assert_eq!(wins("moves = [{ shot = 3, victor = 'them' }]"), [0.0, 0.5]);
    assert_eq!(wins("best = 'us'"), [0.75, 0.0]);
    let replay = with("best = 'us'").replay(1, &Options::new().seed(1)).unwrap();
    assert!(warodds::Report::to_text(&replay).contains("chooses shot: Shot(hits = 0.75)"));
    assert!(refusal(rules, &format!("moves = [{{ shot = 4 }}]\n{PAIR}")).contains("`shot` as 4, which is not one"));
}
