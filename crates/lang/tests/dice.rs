use std::collections::BTreeMap;

use warodds_lang::dice::Dice;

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
fn means_match_their_closed_forms() {
    // An exploding die has m = 3.5 + m/6. Rerolling 1s and 2s once gives (2/6)(3.5) + (4/6)(4.5).
    for (text, mean) in [("d6!", 4.2), ("d6ro1ro2", 25.0 / 6.0), ("2d20-d5+4", 22.0), ("1000d6", 3500.0), ("d%", 50.5)]
    {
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
        ("6..3", "lower end"),
        ("d6*99999999999999999", "too large"),
    ];
    for (text, cause) in cases {
        assert!(Dice::parse(text).unwrap_err().contains(cause), "{text}: {:?}", Dice::parse(text));
    }
}
