//! First values, lists in variables, and tallies.

use warodds::Options;

use crate::*;

/// The value of a formula at the end of a fight with no chance in it, on which the solver and the sampler must agree.
#[track_caller]
fn value(rules: &str, formula: &str) -> f64 {
    let scenario =
        custom(rules, &format!("{PAIR}[measures]\nm = '{formula}'")).unwrap_or_else(|error| panic!("{error}"));
    let solved = measure(&exact(&scenario), "m");
    assert_eq!(measure(&scenario.odds(&Options::new().runs(5000)).unwrap(), "m"), solved);
    solved
}

#[test]
fn a_first_value_reads_the_first_values_of_other_variables() {
    let rules = "var pool = 5\nside { var morale = pool + 2 }\nunit { var mana = pool, var nerve = self.side.morale }\n\
                 var total = sum(u in units of u.nerve)\nbattle {}";
    assert_eq!(value(rules, "A.mana * 1000 + B.nerve * 100 + total"), 5714.0);
    let through_functions = "var early = late_one()\nunit { var first = twice(self), var second = 4 }\nvar late = 3\n\
                             fn late_one() -> int = late\nfn twice(u: unit) -> int = 2 * u.second + early\nbattle {}";
    assert_eq!(value(through_functions, "early * 100 + A.first"), 311.0);
}

#[test]
fn a_first_value_cannot_depend_on_itself() {
    let rules = "fn both() -> int = a + b\nvar a = 1\nvar b = both()\nbattle {}";
    let error = custom(rules, PAIR).unwrap_err();
    assert!(error.message().contains("`b` ends up reading `b`") && error.place().unwrap().1 == 3, "{error}");
    let only_shown = "fn start() -> int { log \"it was {a}\"\nreturn 2 }\nvar a = start()\nbattle {}";
    assert_eq!(value(only_shown, "a"), 2.0);
}

#[test]
fn a_list_variable_takes_any_longer_list() {
    // 1 + 2 + … + n is n(n + 1)/2.
    let rules = "var kept: [int] = []\nfn fill(n: int) { kept = list(k in 1..n) }\nbattle { fill(40) }";
    assert_eq!(value(rules, "sum(kept)"), 820.0);
    let read_before_it_grows = "var total = 0\nbattle { var row = [1]\nvar copy = row\n\
                                while count(row) < 300 { copy = row; row = list(k in 0..count(row)) }\ntotal = sum(copy) }";
    assert_eq!(value(read_before_it_grows, "total"), 298.0 * 299.0 / 2.0);
}

#[test]
fn a_tally_that_overflows_is_the_same_error_solved_and_sampled() {
    let head = "unit { tally loot }\nconst lot = 1_000_000_000_000_000\n\
                fn gain(u: unit, times: int) { if chance(1/2) { u.loot += times * lot } }\n\
                fn hoard(u: unit) { if chance(1/2) { for k in 1..10_000 { u.loot += lot }; u.health = floor(1 / 0) } }\n";
    let overflowing = [
        "for k in 1..2 { first(units).loot += 5000 * lot }",
        "for k in 1..2 { gain(first(units), 5000) }",
        "if chance(1/100) { for k in 1..10_000 { first(units).loot += -lot } }",
        "for times in [5000, 5000, -9000] { gain(first(units), times) }",
        "while chance(999/1000) { first(units).loot += 9 * lot }",
        "rounds { first(units).loot += 10 * lot }",
        // No fight comes to these later errors.
        "for k in 1..2 { first(units).loot += 5000 * lot }\nrequire false, \"too late\"",
        "rounds { first(units).loot += 100 * lot; require round < 200, \"too late\" }",
        "hoard(first(units))",
    ];
    for battle in overflowing {
        let scenario = custom(&format!("{head}battle {{\n{battle}\n}}"), PAIR).unwrap();
        let [solved, sampled] = [Options::new().exact(), Options::new().runs(5000).seed(1)]
            .map(|options| scenario.odds(&options).unwrap_err());
        assert!(solved.message().contains("too large to hold"), "{battle}\n{solved}");
        assert_eq!((solved.message(), solved.place()), (sampled.message(), sampled.place()), "{battle}");
    }
    let fitting = custom(&format!("{head}battle {{ for k in 1..3 {{ gain(first(units), 3000) }} }}"), PAIR).unwrap();
    assert_near(exact(&fitting).units[0].tallies["loot"].unwrap().mean, 4.5e18);
}

#[test]
fn a_failing_message_is_whole_when_solved() {
    let rules = "unit { row: [int] = [] }\nbattle { require false, \"it was {first(units).row}\" }";
    let sides = "[sides]\nus = [{ name = 'A', health = 1, row = [7, '1..2'] }]\nthem = [{ name = 'B', health = 1 }]";
    assert_eq!(custom(rules, sides).unwrap().odds(&Options::new().exact()).unwrap_err().message(), "it was 7, 1");
}

#[test]
fn a_rolled_sort_key_that_overflows_is_an_error() {
    let sorted_by = |key: &str| {
        let head = "let most = 1_000_000_000_000_000 * 9223 + 372_036_854_775_807";
        custom(&format!("battle {{ {head}; for u in units by {key} {{ win u.side }} }}"), PAIR).unwrap()
    };
    for key in ["d2 + (most - u.index)", "-d2 + (u.index - most - 1)"] {
        for options in [Options::new().exact(), Options::new().runs(100).seed(1)] {
            let error = sorted_by(key).odds(&options).unwrap_err();
            assert!(error.message().contains("too large to hold"), "{key}\n{error}");
        }
    }
    assert_near(exact(&sorted_by("d2 + (most - 2)")).wins["us"].p, 0.75);
}

#[test]
fn units_of_one_entry_each_get_the_first_value_that_is_theirs() {
    let rules = "
        record Weapon { power: int, var spare = power + 1 }
        unit {
            weapons: [Weapon] = []
            var might = sum(w in weapons of w.power)
            var place = self.index
            var leads = if self == first(self.side.roster) then 1 else 0
            var own = first(weapons)
        }
        battle { for u in units { let w = u.own; if w { w.spare += 1 } } }";
    let sides = "[sides]
        us = [{ name = 'A', health = 1, count = 40, weapons = [{ power = 2 }, { power = 3 }] }]
        them = [{ name = 'B', health = 1, count = 50, weapons = [{ power = 7 }] }]
        [measures]
        might = 'sum(u in units of u.might)'
        place = 'sum(u in us.roster of u.place)'
        leads = 'sum(u in units of u.leads)'
        spare = 'max(u in units of sum(w in u.weapons of w.spare))'";
    let odds = exact(&custom(rules, sides).unwrap_or_else(|error| panic!("{error}")));
    let found = ["might", "place", "leads", "spare"].map(|name| measure(&odds, name));
    assert_eq!(found, [40.0 * 5.0 + 50.0 * 7.0, 40.0 * 41.0 / 2.0, 2.0, 9.0]);
}
