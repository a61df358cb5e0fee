//! What a matrix says that each unit is worth.

use warodds::{Matrix, Options, Result, Standing, Tournament};

use crate::*;

/// A side wins with its share of the might.
const CROWDS: &str = "unit { might = 1 }\nfn of(s: side) -> int = sum(u in s of u.might)\n\
    battle { win sides[if chance(of(sides[1]), of(sides[1]) + of(sides[2])) then 1 else 2] }";
/// The first side wins 50 times in 100, and `edge` more for its unit against the other's.
const TABLE: &str = "unit { place = 1\nedge: [int] }\n\
    battle { win sides[if chance(50 + first(sides[1]).edge[first(sides[2]).place], 100) then 1 else 2] }";

fn matrix(rules: &str, sheet: &str, [budget, units, against]: [Option<&str>; 3], settings: &[&str]) -> Result<Matrix> {
    let folder = tempfile::tempdir().unwrap();
    let [library, game] = ["units.csv", "game.rules"].map(|name| folder.path().join(name));
    std::fs::write(&library, sheet).and(std::fs::write(&game, rules)).unwrap();
    let mut tournament = Tournament::load_some(&library, Some(&game), budget, &[], units, against)?;
    for setting in settings {
        tournament.set(setting)?;
    }
    tournament.matrix(&Options::new().seed(1))
}

fn unit<'a>(matrix: &'a Matrix, name: &str) -> &'a Standing {
    matrix.ranking.iter().find(|unit| unit.name == name).unwrap()
}

const HANDS: &str = "name,health,place,edge\nRock,1,1,0;-10;20;5\nPaper,1,2,10;0;-30;15\nScissors,1,3,-20;30;0;-15\nPebble,1,4,-5;-15;15;0";

#[test]
fn the_equilibrium_of_an_uneven_circle_plays_each_as_much_as_the_opposite_edge() {
    let matrix = matrix(TABLE, HANDS, [None; 3], &[]).unwrap();
    for (name, share) in [("Rock", 30.0), ("Paper", 20.0), ("Scissors", 10.0), ("Pebble", 0.0)] {
        assert!((unit(&matrix, name).share.unwrap() - share / 60.0).abs() < 1e-9, "{name}");
        assert_eq!(unit(&matrix, name).dominated_by.as_deref(), (name == "Pebble").then_some("Rock"));
    }
}

#[test]
fn two_lists_meet_only_each_other_and_each_has_its_own_mix() {
    let matrix = matrix(TABLE, HANDS, [None, Some("rock,Paper"), Some("*")], &[]).unwrap();
    assert_eq!(matrix.matches.len(), 8);
    assert_near(unit(&matrix, "Rock").score, 0.625);
    // Against Scissors and Pebble, Rock has +20 and +5, and Paper -30 and +15. Both mixes leave the other side no preference.
    for (name, list, share) in [("Rock", 0, 45.0), ("Paper", 0, 15.0), ("Scissors", 1, 10.0), ("Pebble", 1, 50.0)] {
        assert!(
            unit(&matrix, name).list == list && (unit(&matrix, name).share.unwrap() - share / 60.0).abs() < 1e-9,
            "{name}"
        );
    }
    for (units, against, message) in
        [("Rok", "Paper", "did you mean `Rock`"), ("Rock", "Rock", "a unit that the other lacks")]
    {
        assert!(
            self::matrix(TABLE, HANDS, [None, Some(units), Some(against)], &[])
                .unwrap_err()
                .to_string()
                .contains(message)
        );
    }
}

#[test]
fn no_pick_beats_the_mix_of_a_large_tangle() {
    const UNITS: usize = 30;
    let edge = |a: usize, b: usize| ((a.min(b) * 37 + a.max(b).pow(2) * 11) % 81) as i64 - 40;
    let row = |a: usize| {
        (0..UNITS).map(|b| (edge(a, b) * (a as i64 - b as i64).signum()).to_string()).collect::<Vec<_>>().join(";")
    };
    let rows: String = (0..UNITS).map(|a| format!("U{a},1,{},{}\n", a + 1, row(a))).collect();
    let matrix = matrix(TABLE, &format!("name,health,place,edge\n{rows}"), [None; 3], &[]).unwrap();
    let shares: Vec<f64> = matrix.ranking.iter().map(|unit| unit.share.unwrap()).collect();
    assert!((shares.iter().sum::<f64>() - 1.0).abs() < 1e-9 && shares.iter().filter(|&&share| share > 0.0).count() > 5);
    for pick in &matrix.ranking {
        assert!(
            pick.against.iter().zip(&shares).map(|(score, share)| score.unwrap_or(0.5) * share).sum::<f64>()
                < 0.5 + 1e-7
        );
    }
}

#[test]
fn a_fair_cost_buys_as_much_might_as_an_even_field_has() {
    let sheet = "name,health,might,points\nAnt,1,2,5\nBee,1,4,10\nOgre,1,10,51\nKing,1,20,101\nNobody,1,1,";
    let budget = [Some("points=100"), None, None];
    let found = matrix(CROWDS, sheet, budget, &[]).unwrap();
    // The ants and the bees both field 40, so four ogres are even.
    let ogre = unit(&found, "Ogre");
    assert_eq!((ogre.count, ogre.spent, found.warnings.len()), (1, Some(51.0), 2));
    assert_near(ogre.fair_cost.unwrap(), 25.0);
    // Against 40 and 10, x / (x + 40) + x / (x + 10) = 1 at x = 20.
    assert_near(unit(&found, "Ant").fair_cost.unwrap(), 10.0);
    assert_near(unit(&found, "Bee").fair_cost.unwrap(), 20.0);

    let fixed = matrix(CROWDS, sheet, budget, &["Ogre.points=25", "King.points=-51%", "Nobody.points=2.5"]).unwrap();
    assert!(fixed.ranking.len() == 5 && fixed.warnings.is_empty());
    for unit in &fixed.ranking {
        assert_near(unit.score, 0.5);
        assert!(!unit.dominated);
    }
    let weak = matrix(CROWDS, sheet, budget, &["Ant.might=0"]).unwrap();
    assert_eq!(unit(&weak, "Ant").fair_cost, None);
}

#[test]
fn a_unit_that_wins_their_match_is_not_dominated_by_luck() {
    let tournament =
        Tournament::load_some("wargame", None, Some("cost=100"), &[], Some("Conscript,Legionary,Automaton"), None)
            .unwrap();
    let matrix = tournament.matrix(&Options::new().runs(500).seed(1)).unwrap();
    assert!(
        matrix.ranking.iter().any(|unit| unit.beats_all)
            && !matrix.ranking.iter().any(|unit| unit.beats_all && unit.dominated)
    );
}
