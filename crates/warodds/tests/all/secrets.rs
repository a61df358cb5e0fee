//! Best play where sides have secrets.

use std::collections::HashMap;

use warodds::Report;

use crate::*;

/// Kuhn's game. `DEAL` gives `u` its card, and `DEFAULT` is each side's default.
const KUHN: &str = "
enum Rank { jack, queen, king }
unit { secret var card: Rank = jack, var won = 0 }
secret var deck: bag of Rank = { jack: 1, queen: 1, king: 1 }
measure \"Chips\" = first(units).won
fn bets(u: unit) -> bool {
    let bet = choose bet in bool for u else DEFAULT
    return bet
}
fn show(stake: int) { first(units).won = if first(units).card > last(units).card then stake else -stake }
battle {
    let a = first(units); let b = last(units)
    for u in units { DEAL }
    if bets(a) {
        if bets(b) { show(2) } else { a.won = 1 }
    } else if not bets(b) { show(1) } else if bets(a) { show(2) } else { a.won = -1 }
}";

fn kuhn(deal: &str, default: &str) -> Scenario {
    let rules = KUHN.replace("DEAL", deal).replace("DEFAULT", default);
    custom(&rules, PAIR).unwrap_or_else(|error| panic!("{error}"))
}

fn for_chips() -> Options {
    Options::new().best("us").best("them").maximise("Chips").seed(1)
}

fn chips(scenario: &Scenario, options: &Options) -> [f64; 3] {
    let odds = scenario.odds(options).unwrap_or_else(|error| panic!("{error}"));
    let Some(warodds::Measure::Amount(chips)) = &odds.measures["Chips"] else { panic!("{}", odds.to_text()) };
    [chips.low, chips.mean, chips.high]
}

#[test]
fn nothing_leaks_through_a_local_name_a_default_or_the_order_of_a_bag() {
    let deals = [
        "u.card = draw(deck)",
        "let dealt = draw(deck); u.card = dealt",
        "let pile = list(rank in deck); let place = roll(1..count(pile)); u.card = pile[place]; deck -= u.card",
        "var place = roll(d3); while deck[list(rank in Rank)[place]] == 0 { place = roll(d3) }\n\
         let copy = place; u.card = list(rank in Rank)[copy]; deck -= u.card",
    ];
    for (deal, default) in deals.into_iter().flat_map(|it| [(it, "false"), (it, "u.card > first(u.foes).card")]) {
        let [low, _, high] = chips(&kuhn(deal, default), &for_chips());
        // Kuhn showed that the first player loses 1/18.
        assert!((low..=high).contains(&(-1.0 / 18.0)) && high - low < 1e-4, "{deal}: {low} to {high}");
    }
}

#[test]
fn a_strategy_is_the_same_in_states_that_its_player_cannot_tell_apart() {
    let (scenario, mut known) = (kuhn("u.card = draw(deck)", "u.card > first(u.foes).card"), HashMap::new());
    for run in 1..=60 {
        let (replay, mut history) = (scenario.replay(run, &for_chips()).unwrap(), Vec::new());
        for choice in &replay.choices {
            assert!(choice.secrets.len() == 1 && !choice.situation.concat().contains("card"), "{choice:?}");
            let bet = choice.options.iter().find(|option| option.name == "true" || option.name == "yes").unwrap();
            let seen = (choice.secrets.clone(), history.clone());
            assert_eq!(*known.entry(seen).or_insert((bet.chance, bet.score)), (bet.chance, bet.score));
            history.push(choice.options[choice.taken].name.clone());
        }
    }
    assert!(known.len() >= 10);
}

#[test]
fn a_plan_says_how_often_to_bluff_and_a_search_is_never_made() {
    let scenario = kuhn("u.card = draw(deck)", "false");
    let plan = scenario.plan(&for_chips().runs(2000)).unwrap();
    // The second player's strategy is the only equilibrium: it bluffs with a jack one time in three.
    let bluff = plan.mixes.iter().find(|it| it.side == "them" && it.secrets == ["card jack"] && it.chances.len() == 2);
    assert!((bluff.unwrap().chances[1] - 1.0 / 3.0).abs() < 1e-3 && plan.to_text().contains("1 time in 3"));
    assert!(plan.to_text().contains("another side's `card`, the fight's `deck`"), "{}", plan.to_text());
    let sampled = scenario.odds(&for_chips().think(10).runs(40_000)).unwrap();
    assert!(sampled.play.as_ref().unwrap().think.is_none() && (measure(&sampled, "Chips") + 1.0 / 18.0).abs() < 0.02);
    // One who never bets or calls loses every pot to a bet.
    assert_near(chips(&scenario, &Options::new().best("us").maximise("Chips"))[1], 1.0);
}

/// The chance that the second side finds the first, if it plays best and `hiding` has run.
fn found(hiding: &str) -> Result<f64> {
    let rules = format!(
        "unit {{ secret var spot = 1 }}\nvar shown = 0\nfn die() -> int = roll(d3)\nbattle {{ let a = first(units); var offset = 0\n{hiding}\n\
         let guess = choose guess in 1..3 for sides[2] else 1\n\
         win sides[if (guess + offset) mod 3 == a.spot mod 3 then 2 else 1] }}"
    );
    custom(&rules, PAIR)?.odds(&Options::new().best("us").best("them")).map(|odds| odds.wins["them"].p)
}

#[test]
fn a_player_sees_what_is_shown_even_for_a_moment_and_nothing_else() {
    for (hiding, expected) in [
        ("a.spot = die()", 1.0 / 3.0),
        ("a.spot = choose spot in 1..3 for a else 1", 1.0 / 3.0),
        ("if (choose left in bool for a else true) { a.spot = 2 } else { a.spot = 3 }", 0.5),
        ("a.spot = die(); shown = a.spot; shown = 0", 1.0),
        ("a.spot = die(); if a.spot == 1 { shown = 0 }", 1.0 / 3.0),
        ("a.spot = die(); if a.spot == 1 { let noise = die() }", 1.0 / 3.0),
        ("a.spot = die(); if a.spot == 1 { shown = 1 }", 2.0 / 3.0),
        // The spot is known to be 1, and the offset is open luck in a local name.
        ("offset = die()", 1.0),
        ("offset = die(); a.spot = die(); shown = a.spot", 1.0),
    ] {
        let found = found(hiding).unwrap_or_else(|error| panic!("{error}"));
        assert!((found - expected).abs() < 1e-4, "{hiding}: {found}");
    }
}

#[test]
fn options_that_would_show_a_secret_and_games_that_are_too_large_are_refused() {
    let leak = found("a.spot = die(); shown = choose peek in 1..a.spot for sides[2] else 1").unwrap_err().to_string();
    assert!(leak.contains("cannot see") && leak.contains("game.rules:5"), "{leak}");
    let rules = "unit { secret var spot = 1 }\nbattle { rounds { for u in units { u.spot = choose spot in 1..9 for u else 1 } } }";
    let endless =
        custom(rules, PAIR).unwrap().odds(&Options::new().best("us").memory(20 << 20)).unwrap_err().to_string();
    assert!(endless.contains("a game with secrets is never searched"), "{endless}");
    assert!(
        refusal("record Card { secret var mark = 0 }\nbattle { }", PAIR)
            .contains("only a unit, a side or the whole fight")
    );
}

#[test]
fn a_plan_names_a_secret_and_a_clue_that_are_false() {
    let rules =
        "unit { secret var left = false }\nvar creak = false\nbattle { let a = first(units); a.left = chance(50%)
        let stay = choose stay in bool for a else true
        creak = if chance(75%) then a.left else not a.left
        let go = choose go in bool for sides[2] else true
        win sides[if go == a.left then 2 else 1] }";
    let plan = custom(rules, PAIR).unwrap().plan(&Options::new().best("us").best("them").runs(500).seed(1)).unwrap();
    let text = plan.to_text();
    assert!(["with not left", "with left", "with creak", "with no creak"].iter().all(|it| text.contains(it)), "{text}");
    assert!((plan.sides[1].best.mean - 0.75).abs() < 1e-3, "{text}");
}
