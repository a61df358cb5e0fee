//! Bags, lists that grow, and records that are made in a fight.

use crate::*;

const DECK: &str = "enum Card { ace, king, plain }\nvar deck: bag of Card = { ace: 4, king: 4, plain: 44 }\n\
                    var hand: bag of Card = {}\n---\n";

fn ways(n: u64, k: u64) -> f64 {
    (0..k).map(|taken| (n - taken) as f64 / (taken + 1) as f64).product()
}

#[test]
fn a_hand_is_drawn_without_replacement() {
    let two_aces = ways(4, 2) * ways(48, 3) / ways(52, 5);
    for draw in ["hand += draw(deck, 5)", "for n in 1..5 { hand += draw(deck) }"] {
        assert_near(mean_of_x(&format!("{DECK}{draw}\nif hand[ace] == 2 {{ x = 1 }}")), two_aces);
    }
    let sum = "hand = draw(deck, 60)\nhand += draw(deck)\nx = 100 * count(c in hand where c != plain) + count(deck)";
    assert_near(mean_of_x(&format!("{DECK}{sum}")), 800.0);
    let reshuffle =
        "hand += draw(deck, 7)\ndeck += take(hand)\ndeck -= [ace, ace]\ndeck[king] -= 9\nx = count(deck + hand)";
    assert_near(mean_of_x(&format!("{DECK}{reshuffle}")), 46.0);
}

#[test]
fn equal_bags_are_one_state() {
    // The 26 cards have over 10^9 orders, and 25 hands.
    let rules = format!("{}battle {{ for n in 1..26 {{ hand += draw(deck) }} }}", DECK.replace("---\n", ""));
    let scenario = custom(&rules, &format!("{PAIR}[measures]\nm = 'hand[ace] == 4'")).unwrap();
    let odds = scenario.odds(&Options::new().exact().memory(1 << 20)).unwrap();
    assert_near(measure(&odds, "m"), ways(48, 22) / ways(52, 26));
}

#[test]
fn dice_with_symbols_are_solved_as_counts() {
    let rules = "enum Face { blank, hit, crit }\nconst die: bag of Face = { blank: 4, hit: 3, crit: 1 }\n\
                 var rolled: bag of Face = {}\nbattle { rolled = roll(30, die) }";
    let scenario = custom(rules, &format!("{PAIR}[measures]\nm = 'rolled[hit] == 10 and rolled[crit] == 5'")).unwrap();
    let odds = scenario.odds(&Options::new().exact().memory(8 << 20)).unwrap();
    assert_near(
        measure(&odds, "m"),
        ways(30, 10) * ways(20, 5) * 0.375f64.powi(10) * 0.125f64.powi(5) * 0.5f64.powi(15),
    );
    let faces = "record Face { hits = 0 }\nconst green = [Face(), Face(hits = 2)]\nconst red = [Face(hits = -1), Face()]\n---\n";
    assert_near(mean_of_x(&format!("{faces}x = sum(f in roll(3 * green + red) of f.hits)")), 2.5);
}

#[test]
fn lists_grow_shrink_and_nest() {
    let code = "unit { var rows: [[int] up to 3] up to 2 = [[1]] }\n---\nlet u: unit = first(units)\n\
                u.rows += [5, 6]\nu.rows[1] += 2\ninsert(u.rows[1], 1, take(u.rows[2], 2))\nu.rows[1] -= 1\n\
                for row in u.rows { for k in row { x = 10 * x + k } }\nx = 10 * x + count(last(units).rows)";
    assert_eq!(mean_of_x(code), 6251.0);
    assert!(refusal("battle { var row: [int] up to 2 = [1]\nrow += [2, 3] }", PAIR).contains("room for only 2"));
    assert!(refusal("battle { var row = [1]\nrow += 2 }", PAIR).contains("needs a capacity"));
    assert!(refusal("fn f(row: [int]) { row[1] = 2 }\nbattle { }", PAIR).contains("a function gets copies"));
    let long = "[sides]\na = { name = 'A', health = 1, row = [1, 2] }\nb = { name = 'B', health = 1 }";
    assert!(refusal("unit { row: [int] up to 1 = [] }\nbattle { }", long).contains("`row` has room for only 1"));
}

#[test]
fn a_record_is_made_and_changed_in_a_fight() {
    let code = "record Burn { turns: int, harm = 2, source: unit }\nvar burns: [Burn] up to 2 = []\n---\n\
                for u in units { burns += Burn(turns = roll(d3), source = u) }\n\
                while any(burns) {\nfor n in 1..count(burns) { x += burns[n].harm * burns[n].source.index; burns[n].turns -= 1 }\n\
                burns = list(b in burns where b.turns > 0) }";
    assert_near(mean_of_x(code), 2.0 * 2.0 * (1.0 + 2.0));
    let bag = "record R { n = 0 }\nvar pile: bag of R = {}\nbattle { pile += R(n = round) }";
    assert!(refusal(bag, PAIR).contains("the rules change its `n`"));
    assert!(refusal("record R { var n = 0 }\nunit { pile: bag of R = {} }\nbattle { }", PAIR).contains("would share"));
}

#[test]
fn a_stat_changes_for_one_unit_and_in_earlier_code_too() {
    let code = "record Blade { edge = 1 }\nunit { might = 3, blade = Blade() }\nfn power(u: unit) -> int = u.might * u.blade.edge\n---\n\
                let u: unit = first(units)\nu.might += 2\nu.blade.edge *= 10\nx = 100 * power(u) + 10 * power(last(units)) + u.start_might";
    assert_eq!(mean_of_x(code), 5033.0);
    assert!(
        refusal("unit { might = 3 }\nbattle { first(units).start_might = 1 }", PAIR).contains("stays as the scenario")
    );
}

#[test]
fn what_is_added_may_be_picked_among_literals() {
    let add = |ty: &str, value: &str, asked: &str| {
        mean_of_x(&format!("enum K {{ a, b }}\n---\nvar all: {ty} = []\nall += {value}\nx = {asked}"))
    };
    let rows = "[[int] up to 3] up to 3";
    assert_eq!(add(rows, "if chance(1/2) then [[1], [2, 3]] else [[4]]", "count(all)"), 1.5);
    assert_eq!(add(rows, "if chance(1/2) then [[1], [2, 3]] else []", "count(all)"), 1.0);
    assert_eq!(add(rows, "if chance(1/2) then [1, 2] else []", "count(all)"), 1.0);
    assert_eq!(add("[int] up to 3", "match random(K) { a: [], b: [5, 6] }", "sum(all)"), 5.5);
    assert_eq!(add("bag of K", "if chance(1/2) then { a: 3 } else {}", "all[a]"), 1.5);
}
