//! Choices that are made at once, and play for a measure.

use microlp::{ComparisonOp, OptimizationDirection, Problem};
use warodds::Report;

use crate::*;

fn both() -> Options {
    Options::new().best("us").best("them").seed(1)
}

fn odds(rules: &str, options: &Options) -> Odds {
    custom(rules, PAIR).and_then(|it| it.odds(options)).unwrap_or_else(|error| panic!("{error}"))
}

fn score(odds: &Odds) -> f64 {
    odds.wins["us"].p + (odds.draw.p + odds.unfinished.p) / 2.0
}

/// In each state both pick a number, and the table gives three places that are as likely. Those past the states are a win
/// for each side and a draw.
fn rules_of<const N: usize>(table: &[[[[usize; 3]; N]; N]]) -> String {
    let states = table.len();
    format!(
        "const ways = {table:?}\nbattle {{\nvar at = 0\nrounds {{\nvar picks = [1, 1]\n\
         together {{ for s in sides {{ picks[s.index] = choose pick in 1..{N} for s else 1 }} }}\n\
         at = ways[at + 1][picks[1]][picks[2]][roll(d3)]\n\
         if at == {states} + 2 {{ draw }} else if at >= {states} {{ win sides[at - {states} + 1] }}\n}}\n}}"
    )
}

fn random_table(seed: u64, always_ends: bool) -> Vec<[[[usize; 3]; 3]; 3]> {
    const STATES: usize = 3;
    let mut word = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1;
    let mut below = |count: usize| {
        word = word.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (word >> 33) as usize % count
    };
    let mut cell = || match always_ends || below(2) == 0 {
        true => [STATES + below(3), below(STATES + 2), below(STATES + 2)],
        false => [below(STATES); 3],
    };
    (0..STATES).map(|_| [(); 3].map(|()| [(); 3].map(|()| cell()))).collect()
}

fn value_of_matrix(cells: [[f64; 3]; 3]) -> f64 {
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let (value, mix) = (problem.add_var(1.0, (0.0, 1.0)), [(); 3].map(|()| problem.add_var(0.0, (0.0, 1.0))));
    problem.add_constraint(mix.map(|it| (it, 1.0)), ComparisonOp::Eq, 1.0);
    for column in 0..3 {
        let terms = mix.iter().zip(cells).map(|(&it, row)| (it, row[column])).chain([(value, -1.0)]);
        problem.add_constraint(Vec::from_iter(terms), ComparisonOp::Ge, 0.0);
    }
    problem.solve().unwrap().into_solution().unwrap().objective()
}

#[test]
fn games_that_come_round_have_the_values_of_shapleys_iteration() {
    for seed in 0..25 {
        let (table, mut values) = (random_table(seed, true), vec![0.5, 0.5, 0.5, 1.0, 0.0, 0.5]);
        for (state, cells) in table.iter().enumerate().cycle().take(3 * 50) {
            let mean = |places: [usize; 3]| places.iter().map(|&place| values[place]).sum::<f64>() / 3.0;
            values[state] = value_of_matrix(cells.map(|row| row.map(mean)));
        }
        let found = score(&odds(&rules_of(&table), &both().exact()));
        assert!((found - values[0]).abs() < 1e-7, "seed {seed}: {found} is not {}", values[0]);
    }
}

#[test]
fn games_in_which_a_side_can_stall_are_solved_closely() {
    for seed in 0..60 {
        let odds = odds(&rules_of(&random_table(seed, false)), &both().exact());
        assert!(odds.play.as_ref().unwrap().could_gain.unwrap() < 1e-4, "seed {seed}: {}", odds.to_text());
    }
    // The second side loses if the fight ends, and its first option keeps it going whatever the first does.
    let stalled = odds(&rules_of(&[[[[0; 3], [1; 3]], [[0; 3], [1; 3]]]]), &both().exact());
    assert_near(stalled.unfinished.p, 1.0);
    // Everett's game has the value 1, which no strategy quite makes sure of.
    let chase = odds(&rules_of(&[[[[0; 3], [1; 3]], [[1; 3], [2; 3]]]]), &both().exact());
    assert!(chase.wins["us"].p > 0.999 && chase.wins["us"].high > 1.0 - 1e-9, "{}", chase.to_json());
}

/// A win for the first side pays so much, and each side's default copies the other's last pick.
const PENNIES: &str = "unit { var pick = 1 }
measure \"Pay\" = if first(units).pick != last(units).pick then 0 else first(units).pick * 2 - 1
battle {
    together { for u in units { u.pick = choose pick in 1..2 for u else DEFAULT } }
    win if first(units).pick == last(units).pick then sides[1] else sides[2]
}";

#[test]
fn a_side_can_play_for_a_measure_or_against_it() {
    // With payoffs of 1 and 3 on the diagonal, each side picks 1 three times in four, for 3/4.
    let rules = PENNIES.replace("DEFAULT", "random(n in 1..2)");
    assert_near(measure(&odds(&rules, &both().maximise("pay")), "Pay"), 0.75);
    let swapped = Options::new().best("them").best("us");
    assert_near(measure(&odds(&rules, &swapped.clone().minimise("Pay")), "Pay"), 0.75);
    // Against one who picks at random, the most is half of 3 and the least half of 1.
    assert_near(measure(&odds(&rules, &Options::new().best("us").maximise("Pay")), "Pay"), 1.5);
    assert_near(measure(&odds(&rules, &Options::new().best("us").minimise("Pay")), "Pay"), 0.5);
    let searched = odds(&rules, &both().maximise("Pay").think(50).runs(4000));
    assert!((measure(&searched, "Pay") - 0.75).abs() < 0.06, "{}", searched.to_text());

    // The aim of a scenario stays with its own side, and outlasts a study that drops the measures.
    let own =
        custom(&rules, &format!("best = ['us', 'them']\nmaximise = 'Twice'\n{PAIR}[measures]\nTwice = '2 * A.pick'"))
            .unwrap();
    assert_near(measure(&exact(&own), "Twice"), 4.0);
    let plan = own.plan(&Options::new().best("them").runs(50)).unwrap();
    assert!(plan.play.aim.as_ref().unwrap().is_lowest && (plan.sides[0].default.mean - 3.0).abs() < 1e-9);
    let unknown = own.odds(&both().maximise("Twise")).unwrap_err().to_string();
    assert!(unknown.contains("did you mean `Twice`"), "{unknown}");
}

#[test]
fn a_plan_gives_the_mix_and_a_ban_is_paid_for_in_the_same_game() {
    let plan = custom(&PENNIES.replace("DEFAULT", "1"), PAIR).unwrap().plan(&both().maximise("Pay").runs(200)).unwrap();
    assert!(plan.to_text().contains("A's pick: 1 (3 times in 4), 2 (1 time in 4)"), "{}", plan.to_text());
    // With either pick banned the first side gets nothing, and the second pays the most of the pick that it has left.
    let costs = |side: usize| Vec::from_iter(plan.decisions[side].options.iter().map(|it| it.ban_costs.unwrap().mean));
    costs(0)
        .into_iter()
        .zip([0.75, 0.75])
        .chain(costs(1).into_iter().zip([2.25, 0.25]))
        .for_each(|(a, b)| assert_near(a, b));
    assert!(plan.decisions.iter().flat_map(|it| &it.options).all(|it| !it.is_always_best && !it.is_never_best));
}

#[test]
fn a_default_that_peeks_shows_a_best_player_nothing_and_is_refused_for_any_other() {
    let rules = PENNIES.replace("DEFAULT", "3 - first(u.foes).pick");
    assert_near(odds(&rules, &both()).wins["us"].p, 0.5);
    let searched = odds(&rules, &both().think(20).runs(3000));
    assert!((searched.wins["us"].p - 0.5).abs() < 0.04, "{}", searched.to_text());
    for options in [Options::new(), Options::new().best("us")] {
        let error = custom(&rules, PAIR).and_then(|it| it.odds(&options)).unwrap_err().to_string();
        assert!(error.contains("depend on what its side cannot see") && error.contains("game.rules:4"), "{error}");
    }
}

#[test]
fn options_that_hang_on_another_sides_choice_are_refused_with_their_place() {
    let second = [
        "b.pick = choose pick in 1..a.pick for b else 1",
        "b.pick = choose pick in 1..3 where pick != a.pick + 1 for b else 1",
        "if a.pick == 2 { b.pick = choose pick in 1..2 for b else 1 }",
        // This is too rare for a few random fights to meet.
        "b.pick = choose pick in 1..(if rare then a.pick else 2) for b else 1",
    ];
    for (case, line) in second.iter().enumerate() {
        let rules = format!(
            "unit {{ var pick = 1 }}\nbattle {{ let a = first(units); let b = last(units); let rare = chance(1, 100000)\n\
             together {{ a.pick = choose pick in 1..2 for a else 1\n{line} }}\nwin sides[b.pick mod 2 + 1] }}"
        );
        let methods = [both(), Options::new().runs(10), both().think(5).runs(10)];
        for options in methods.iter().take(if case < 3 { 3 } else { 1 }) {
            let error = custom(&rules, PAIR).and_then(|it| it.odds(options)).unwrap_err().to_string();
            assert!(error.contains("cannot see") && error.contains("game.rules:4"), "{line}: {error}");
        }
    }
}

#[test]
fn a_block_cannot_be_left_early_and_warns_of_a_roll_that_nobody_sees() {
    for inside in ["return", "rounds { }", "break"] {
        let said = refusal(&format!("battle {{ for u in units {{ together {{ {inside} }} }} }}"), PAIR);
        assert!(said.contains("cannot stand inside `together`"), "{said}");
    }
    let rules = "var together = 0\nbattle { together { together = roll(d6) } }";
    assert!(custom(rules, PAIR).unwrap().warnings().concat().contains("no player sees this roll"));
}
