//! Dice that parse have probabilities that sum to 1, and read back from their own notation.
#![no_main]

use warodds_lang::dice::Dice;

warodds_fuzz::text_target!(test);

fn test(text: &str) -> Option<()> {
    let dice = Dice::parse(text).ok()?;
    assert!((dice.faces.outcomes().map(|(_, p)| p).sum::<f64>() - 1.0).abs() < 1e-9);
    // Its own notation can be longer than the text, and so past a limit.
    let again = Dice::parse(&dice.to_string()).ok()?;
    assert_eq!((dice.lowest(), dice.highest()), (again.lowest(), again.highest()));
    assert!((dice.mean() - again.mean()).abs() <= 1e-9 * (dice.highest().abs() + dice.lowest().abs()) as f64);
    Some(())
}
