use std::collections::BTreeMap;

use warodds_lang::dice::{Dice, doubled_inside};

/// Goes through every way that `count` dice can fall, and sorts each.
fn brute_force(count: u32, faces: &[i64], score: impl Fn(&[i64]) -> i64) -> BTreeMap<i64, f64> {
    let (ways, mut chances) = (faces.len().pow(count), BTreeMap::new());
    for way in 0..ways {
        let mut roll: Vec<i64> = (0..count).map(|die| faces[way / faces.len().pow(die) % faces.len()]).collect();
        roll.sort_unstable();
        *chances.entry(score(&roll)).or_insert(0.0) += 1.0 / ways as f64;
    }
    chances
}

#[test]
fn distributions_match_going_through_every_roll() {
    let (d6, d20): (Vec<i64>, Vec<i64>) = ((1..=6).collect(), (1..=20).collect());
    let cases = [
        ("3d6 + 2", brute_force(3, &d6, |roll| roll.iter().sum::<i64>() + 2)),
        ("4D6kh3", brute_force(4, &d6, |roll| roll[1..].iter().sum())),
        ("4d6dl1", brute_force(4, &d6, |roll| roll[1..].iter().sum())),
        ("2d20kl1+-1", brute_force(2, &d20, |roll| roll[0] - 1)),
        ("4d6r1", brute_force(4, &d6[1..], |roll| roll.iter().sum())),
        ("max(1, 2d6-4)", brute_force(2, &d6, |roll| (roll[0] + roll[1] - 4).max(1))),
        ("10-(d6+1)*2", brute_force(1, &d6, |roll| 8 - 2 * roll[0])),
        ("4d6d1", brute_force(4, &d6, |roll| roll[1..].iter().sum())),
        ("4d6k3", brute_force(4, &d6, |roll| roll[1..].iter().sum())),
        ("4d6dh1", brute_force(4, &d6, |roll| roll[..3].iter().sum())),
        ("3d6r<3", brute_force(3, &d6[2..], |roll| roll.iter().sum())),
        ("3d6rr≤3 + 1", brute_force(3, &d6[3..], |roll| roll.iter().sum::<i64>() + 1)),
        ("3d6r>5r=1", brute_force(3, &d6[1..5], |roll| roll.iter().sum())),
        ("2d6min3", brute_force(2, &d6, |roll| roll.iter().map(|&face| face.max(3)).sum())),
        ("3d20max7kl2", brute_force(3, &d20, |roll| roll[0].min(7) + roll[1].min(7))),
        ("1d6[Cold 2] + 1d6 [fire] + 2[str]", brute_force(2, &d6, |roll| roll[0] + roll[1] + 2)),
        ("5d6cs>=5", brute_force(5, &d6, |roll| roll.iter().filter(|&&face| face >= 5).count() as i64)),
        ("5d6cs>5", brute_force(5, &d6, |roll| roll.iter().filter(|&&face| face == 6).count() as i64)),
        ("4d6kh2cs<4", brute_force(4, &d6, |roll| roll[2..].iter().filter(|&&face| face < 4).count() as i64)),
        ("4dF+1", brute_force(4, &[-1, 0, 1], |roll| roll.iter().sum::<i64>() + 1)),
        ("4dFkh2", brute_force(4, &[-1, 0, 1], |roll| roll[2] + roll[3])),
        ("2d{0, 0, 1, 2}", brute_force(2, &[0, 0, 1, 2], |roll| roll[0] + roll[1])),
        ("3-3d{5,-2,5}d1", brute_force(3, &[5, -2, 5], |roll| 3 - roll[1] - roll[2])),
        ("4d6-L", brute_force(4, &d6, |roll| roll[1..].iter().sum())),
        ("5d6 - 2H - 1", brute_force(5, &d6, |roll| roll[..3].iter().sum::<i64>() - 1)),
        ("floor(6d6/2)", brute_force(6, &d6, |roll| roll.iter().sum::<i64>() / 2)),
        ("3d6/2 + 1", brute_force(3, &d6, |roll| roll.iter().sum::<i64>() / 2 + 1)),
        ("ceil((2d6+1)/3)", brute_force(2, &d6, |roll| (roll[0] + roll[1] + 3) / 3)),
        ("round(d20/4)", brute_force(1, &d20, |roll| (roll[0] + 2) / 4)),
        ("(d6-4)/2", brute_force(1, &d6, |roll| (roll[0] - 4).div_euclid(2))),
        ("floor(d6/2 + d6/2)", brute_force(2, &d6, |roll| (roll[0] + roll[1]) / 2)),
        ("d6/2*3", brute_force(1, &d6, |roll| roll[0] * 3 / 2)),
        ("floor(d6/2)*3", brute_force(1, &d6, |roll| roll[0] / 2 * 3)),
        ("3..6", brute_force(1, &d6[2..], |roll| roll[0])),
    ];
    for (text, expected) in cases {
        let dice = Dice::parse(text).unwrap();
        assert_eq!(dice.faces.outcomes().count(), expected.len(), "{text}");
        assert!(
            dice.faces.outcomes().all(|(value, p)| (p - expected[&(value + dice.modifier)]).abs() < 1e-13),
            "{text}"
        );
        assert_eq!(Dice::parse(&dice.to_string()).unwrap().faces, dice.faces, "{text} is written back as {dice}");
    }
}

#[test]
fn a_group_matches_going_through_every_roll() {
    type Score = fn(&[i64]) -> i64;
    let scores: [(&str, Score); 6] = [
        ("kh2", |sorted| sorted[2] + sorted[3]),
        ("kl1", |sorted| sorted[0]),
        ("dl1", |sorted| sorted[1..].iter().sum()),
        ("dh3+2", |sorted| sorted[0] + 2),
        ("cs>=5", |sorted| sorted.iter().filter(|&&value| value >= 5).count() as i64),
        ("", |sorted| sorted.iter().sum()),
    ];
    for (ending, score) in scores {
        let mut expected = BTreeMap::new();
        for way in 0..6 * 8 * 16 * 10 {
            let mut values = [way % 6 + 1, way / 6 % 8 + 1, way / 48 % 4 + way / 192 % 4 + 2, way / 768 - 2];
            values.sort_unstable();
            *expected.entry(score(&values)).or_insert(0.0) += 1.0 / 7680.0;
        }
        let dice = Dice::parse(&format!("{{d6, d8, 2d4, d10-3}}{ending}")).unwrap();
        assert_eq!(dice.faces.outcomes().count(), expected.len(), "{dice}");
        assert!(
            dice.faces.outcomes().all(|(value, p)| (p - expected[&(value + dice.modifier)]).abs() < 1e-13),
            "{dice}"
        );
    }
}

#[test]
fn the_terms_of_labelled_dice_add_up_to_them() {
    let terms = |dice: &Dice| {
        Vec::from_iter(dice.terms().iter().map(|term| format!("{}{:?}", term.dice, term.labels).replace('"', "")))
    };
    for (text, expected) in [
        ("1d8+3+2d6[fire]", &["1d8[]", "3[]", "2d6[fire]"][..]),
        ("(2d6+3)[cold] - d4[a-b]", &["2d6+3[cold]", "-d4[a-b]"]),
        ("(d8[a]+d6[b])+(4d6-L[c])", &["d8[a]", "d6[b]", "4d6-l[c]"]),
        ("3..6[a]", &["roll(3..6)[a]"]),
    ] {
        let dice = Dice::parse(text).unwrap();
        assert_eq!(terms(&dice), expected);
        assert_eq!(Dice::parse(&dice.to_string()).unwrap(), dice);
    }
    let raised = Dice { modifier: 2, ..Dice::parse("d6[a]+d4[b]").unwrap() };
    assert_eq!((raised.to_string(), terms(&raised)), ("d6[a]+d4[b]+2".into(), vec!["d6+2[a]".into(), "d4[b]".into()]));
}

/// Rolls a pool die by die, down every path that is not very unlikely, and scores it in rising order.
fn exploding(dice: usize, sides: i64, explodes: &[i64], score: fn(&[i64]) -> i64) -> BTreeMap<i64, f64> {
    let (mut chances, mut pools) = (BTreeMap::new(), BTreeMap::from([((vec![], dice), 1.0)]));
    while !pools.is_empty() {
        for ((pool, left), p) in std::mem::take(&mut pools) {
            if left == 0 {
                *chances.entry(score(&pool)).or_insert(0.0) += p;
            }
            for face in (1..=sides).filter(|_| left > 0 && p > 1e-17) {
                let mut pool = [&pool[..], &[face]].concat();
                pool.sort_unstable();
                let left = left - usize::from(!explodes.contains(&face));
                *pools.entry((pool, left)).or_insert(0.0) += p / sides as f64;
            }
        }
    }
    chances
}

#[test]
fn exploded_dice_join_the_pool() {
    let cases = [
        ("4d6!kh3", exploding(4, 6, &[6], |pool| pool.iter().rev().take(3).sum())),
        ("3d4!kl2", exploding(3, 4, &[4], |pool| pool[0] + pool[1])),
        ("3d6!d1", exploding(3, 6, &[6], |pool| pool[1..].iter().sum())),
        ("3d6!>=5dh2", exploding(3, 6, &[5, 6], |pool| pool.iter().rev().skip(2).sum())),
        ("3d5!2kh2", exploding(3, 5, &[2], |pool| pool.iter().rev().take(2).sum())),
        ("2d6!>4", exploding(2, 6, &[5, 6], |pool| pool.iter().sum())),
        ("2d6!max4", exploding(2, 6, &[6], |pool| pool.iter().map(|&face| face.min(4)).sum())),
        ("3d6!cs>=5", exploding(3, 6, &[6], |pool| pool.iter().filter(|&&face| face >= 5).count() as i64)),
    ];
    for (text, expected) in cases {
        let found: BTreeMap<i64, f64> = Dice::parse(text).unwrap().faces.outcomes().collect();
        for value in found.keys().chain(expected.keys()) {
            let [found, expected] = [&found, &expected].map(|chances| chances.get(value).copied().unwrap_or(0.0));
            assert!((found - expected).abs() < 1e-12, "{text} gives {value} with {found}, not {expected}");
        }
    }
}

#[test]
fn doubling_goes_inside_a_floor() {
    let doubled = doubled_inside(&Dice::parse("d2 + max(1, d4-2)").unwrap().notation).unwrap().unwrap();
    let mean: f64 = doubled.outcomes().map(|(value, p)| value as f64 * p).sum();
    // 2d4-2 has the mean 3, and the floor lifts it by 1 on a double one.
    assert!((mean - (3.0 + 3.0 + 1.0 / 16.0)).abs() < 1e-12);
}

#[test]
fn dice_in_rules_are_one_word() {
    let rules = |dice: &str| warodds_lang::parse(&format!("const x = {dice}"), Default::default());
    for dice in ["2d6ro<=2+3", "4d6r<3kh3", "3d6!!", "3d6!>=5cs>4", "4dF", "2d{0, 0, 1, 2}", "1d8[slashing] + 2"] {
        assert!(rules(dice).is_ok(), "{dice}");
    }
    assert!(rules("1\nfn f(df: [int]) { for d in df{} }").is_ok());
}

#[test]
fn means_match_their_closed_forms() {
    // An exploding die has m = 3.5 + m/6. Rerolling 1s and 2s once gives (2/6)(3.5) + (4/6)(4.5).
    // The better of two compounded dice has m = (25/36)(3.8) + (10/36)(6 + 4.2) + (6 + m)/36.
    let cases = [
        ("d6!", 4.2),
        ("d6!!", 4.2),
        ("2d6!!kh1", 5.8),
        ("d6ro1ro2", 25.0 / 6.0),
        ("2d6ro<=2", 25.0 / 3.0),
        ("2d20-d5+4", 22.0),
        ("1000d6", 3500.0),
        ("d%", 50.5),
        ("{d6!!, d6!}kh1", 5.8),
        ("8d10cs>=8", 2.4),
        ("d1000!", 500.5 / 0.999),
    ];
    for (text, mean) in cases {
        assert!((Dice::parse(text).unwrap().mean() - mean).abs() < 1e-8, "{text}");
    }
}

#[test]
fn bad_dice_name_their_cause() {
    let cases = [
        ("d0", "at least one face"),
        ("d1!", "for ever"),
        ("100000000d20", "1,000 dice"),
        ("1000d1000", "100,000 values"),
        ("900d100kh450", "too many"),
        ("2d6 3", "no sign"),
        ("d2r1r2", "every face"),
        ("2d6kh3", "keep from 1 to 2"),
        ("3d6 d2", "no sign"),
        ("d6!>=1", "for ever"),
        ("d6r<1", "name a face"),
        ("d6r<=", "missing after"),
        ("4d6kh3r1", "come before"),
        ("4d6!r1", "come before"),
        ("8d10>7", "`cs`"),
        ("2d6x10", "`*` or `!`"),
        ("1d8[+2]", "not a label"),
        ("2[d4]", "not a label"),
        ("1d8[fire", "`]`"),
        ("2d{}", "whole numbers"),
        ("d{0,999999}", "100,000 values"),
        ("1000d100!>1kh1", "too many"),
        ("d6/0", "above 0"),
        ("d6/d4", "plain number"),
        ("1/2", "not a whole number"),
        ("{4d6}kh3", "two members"),
        ("{d6,d8}kh3", "keep from 1 to 2"),
        ("{d6,d8", "`}`"),
        ("{d999,d999,d999,d999,d999,d999,d999,d999,d999}kh5", "too many"),
        ("6..3", "lower end"),
        ("d6*99999999999999999", "too large"),
    ];
    for (text, cause) in cases {
        assert!(Dice::parse(text).unwrap_err().contains(cause), "{text}: {:?}", Dice::parse(text));
    }
}
