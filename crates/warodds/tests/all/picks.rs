//! `match`, rolls of a varying number of dice, weights, ties, and the end of `rounds`.

use crate::*;

#[test]
fn match_takes_the_case_of_its_value() {
    let kinds = "enum K { a, b, c, d }\n---\n";
    assert_near(mean_of_x(&format!("{kinds}x = match random(K) {{ a: 1, b, c: 10, else: 100 }}")), 121.0 / 4.0);
    let cases = "for k in K { match k {\na { continue }\nb, c { x += 1 }\nd { break }\n}\nx += 10 }";
    assert_eq!(mean_of_x(&format!("{kinds}{cases}")), 22.0);
    assert_eq!(mean_of_x("let match = 3\nif match in 1..5 { x = match }"), 3.0);
    for (cases, fault) in
        [("a: 1, b: 2", "no case for `c`"), ("a: 1, a: 2", "given twice"), ("else: 1, a: 2", "last case")]
    {
        assert!(
            refusal(&format!("enum K {{ a, b, c }}\nbattle {{ let x = match K.a {{ {cases} }} }}"), PAIR)
                .contains(fault)
        );
    }
}

#[test]
fn a_varying_number_of_dice_is_summed_kept_or_counted() {
    // 4d6 without the lowest has the mean 15869/1296.
    assert_near(mean_of_x("x = roll(4, d6, highest = 3)"), 15869.0 / 1296.0);
    assert_near(mean_of_x("x = roll(roll(d2), d20, lowest = 1)"), (10.5 + 7.175) / 2.0);
    assert_near(mean_of_x("x = roll(roll(d4), d10, at_least = 8)"), 2.5 * 0.3);
    assert_near(mean_of_x("x = roll(roll(d4) * d6 + 2 * d8 - 1)"), 2.5 * 3.5 + 9.0 - 1.0);
    assert_near(mean_of_x("let dice = roll(d3) * d6 + 1\nx = 100 * dice.max + roll_doubled(dice)"), 1300.0 + 15.0);
    assert_near(mean_of_x("x = clamp(roll(d6), 2, 4)"), 19.0 / 6.0);
    assert!(refusal("battle { let x = roll(d6 * 2) }", PAIR).contains("`n * roll(d6)`"));
}

#[test]
fn a_weighted_pick_goes_by_its_weights() {
    assert_near(mean_of_x("x = random(k in -1..4 weighted k)"), 30.0 / 10.0);
    assert_near(mean_of_x("x = random(k in 1..2 weighted 1 / k of 3 * k)"), 4.0);
    assert_eq!(mean_of_x("x = random(k in 1..3 weighted 0) or 7"), 7.0);
}

#[test]
fn ties_are_broken_fairly() {
    assert_near(mean_of_x("x = max(k in 1..6 by k <= 3, random)"), 2.0);
    assert_near(mean_of_x("x = list(k in 1..5 by k mod 2, random)[3]"), 3.0);
    assert_near(mean_of_x("x = list(k in 1..4 by d2 descending, random)[1]"), 2.5);
    assert_eq!(mean_of_x("let random = 5\nx = min(k in 1..3 by random)"), 1.0);
}

#[test]
fn a_game_is_scored_at_its_limit() {
    let rules = "battle { rounds 2 { last(units).health -= roll(0..1) * 5 } else { win sides[2] } }";
    let odds = exact(&custom(rules, PAIR).unwrap());
    assert_eq!((odds.wins["us"].p, odds.wins["them"].p, odds.draw.p), (0.25, 0.75, 0.0));
    assert_eq!(mean_of_x("rounds 3 { x += 1 } else { x *= 10 }\nx += round"), 33.0);
}

#[test]
fn traps_get_a_warning() {
    let warning = |battle: &str| {
        custom(&format!("unit {{ aim = 75 }}\nbattle {{ {battle} }}"), PAIR).unwrap().warnings().concat()
    };
    assert!(warning("rounds 5 { }\nwin sides[1]").contains("not reached"));
    assert!(warning("if chance(first(units).aim) { draw }").contains("75 is not 75%"));
    assert!(warning("for u in units by u.aim, d2 { }").contains("favours"));
    let sound = "rounds 5 { } else { }\nfor u in units by d20 + u.aim, random { if chance(u.aim / 100) { draw } }";
    assert_eq!(warning(sound), "");
    assert!(refusal("battle { let x = filter(u in units where u.alive) }", PAIR).contains("no query called `filter`"));
}

#[test]
fn a_missing_owner_has_no_field_and_a_choice_can_be_narrowed() {
    assert_eq!(
        mean_of_x(
            "x = (first(u in units where u.index > 1).health or 1) + (first(u in units where u.out).health or 5)"
        ),
        15.0
    );
    let rules =
        "battle { rounds 1 { let u = choose foe in units where foe.index > 1 else none\nif u { u.health = 0 } } }";
    let wins = |moves: &str| {
        custom(rules, &format!("{moves}\n{PAIR}")).unwrap().odds(&Options::new().exact()).map(|odds| odds.wins["us"].p)
    };
    assert_eq!((wins("").unwrap(), wins("moves = [{ foe = 'B' }]").unwrap()), (0.0, 1.0));
    assert!(wins("moves = [{ foe = 'A' }]").is_err());
}

#[test]
fn rules_declare_measures_for_scenarios_that_have_none() {
    let rules = "unit { tally hits }\nmeasure 'Hits' = sum(u in units of u.hits) * 1.5 given rounds > 0\n\
                 battle { rounds 2 { first(units).hits += roll(d2) } }";
    assert_near(measure(&exact(&custom(rules, PAIR).unwrap()), "Hits"), 4.5);
    let own = exact(&custom(rules, &format!("{PAIR}[measures]\nown = '0.5'")).unwrap());
    assert_eq!(Vec::from_iter(own.measures.keys()), ["own"]);
}

#[test]
fn an_addition_to_a_record_can_hold_a_record_of_its_own_file() {
    let rules = b"extends 'd20'\nrecord Rune { power = 1 }\nextend record Action { rune: Rune? = none }";
    let scenario =
        b"rules = 'h.rules'\nparams = { max_rounds = 0 }\nmeasures = { m = 'Orc.attacks[1].rune.power' }\n[sides]\n\
                     a = { like = 'Orc', attacks = [{ hit = 1, rune = { power = 7 } }] }\nb = { like = 'Ogre' }";
    assert_eq!(measure(&exact(&load(&[("s.toml", scenario), ("h.rules", rules)]).unwrap()), "m"), 7.0);
}

#[test]
fn an_enum_steps_through_its_values_and_stops_at_the_ends() {
    let ranks = "enum Rank { d, c, b, a }\nconst worth: {Rank: int} = { d: 0, c: 1, b: 10, a: 100 }\n\
                 unit { var ranks: {Rank: Rank} = c }\n---\n";
    assert_near(mean_of_x(&format!("{ranks}x = worth[c + roll(-2..3)]")), 211.0 / 6.0);
    let stepped = "first(units).ranks[a] += 9\nfirst(units).ranks[a] -= 1\nx = worth[first(units).ranks[a]]";
    assert_eq!(mean_of_x(&format!("{ranks}{stepped}")), 10.0);
}
