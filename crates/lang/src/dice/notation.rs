//! Reads dice notation. Letter case and spaces do not matter.

use std::sync::Arc;

use super::distribution::{Distribution, Effort};
use super::{Dice, TOO_LARGE};
use crate::number::LARGEST;

const MOST_DICE: i64 = 1000;
const LONGEST_TEXT: usize = 400;

pub fn parse(text: &str) -> Result<Dice, String> {
    if text.len() > LONGEST_TEXT {
        return Err(format!("dice may be at most {LONGEST_TEXT} characters long"));
    }
    let read = || {
        let words: Vec<&str> = text.split_whitespace().collect();
        let digit = |c: char| c.is_ascii_digit();
        if words.windows(2).any(|pair| pair[0].ends_with(digit) && pair[1].starts_with(digit)) {
            return Err("two numbers have no sign between them".to_owned());
        }
        // Books and word processors print these in place of `-` and `*`.
        let tidy = words.concat().to_lowercase().replace(['−', '–'], "-").replace('×', "*");
        let mut reader = Reader { rest: &tidy, effort: Effort::new() };
        let dice = reader.range()?;
        if reader.rest.is_empty() { Ok(dice) } else { Err(format!("`{}` was not expected", reader.rest)) }
    };
    read().map_err(|cause| format!("`{text}` cannot be rolled: {cause}"))
}

struct Reader<'a> {
    rest: &'a str,
    effort: Effort,
}

fn rolled(faces: Distribution, notation: String) -> Result<Dice, String> {
    Dice { faces: Arc::new(faces), notation: notation.into(), modifier: 0 }.within_limit()
}

impl Reader<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.eat(token) { Ok(()) } else { Err(format!("a `{token}` is missing")) }
    }

    fn number(&mut self) -> Result<Option<i64>, String> {
        let (digits, rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        self.rest = rest;
        if digits.is_empty() {
            return Ok(None);
        }
        digits.parse().ok().filter(|&value| value <= LARGEST).map(Some).ok_or_else(|| TOO_LARGE.into())
    }

    fn range(&mut self) -> Result<Dice, String> {
        let low = self.sum()?;
        if !self.eat("..") {
            return Ok(low);
        }
        let high = self.sum()?;
        if !low.is_flat() || !high.is_flat() {
            return Err("the ends of a range must be plain numbers".into());
        }
        if low.modifier > high.modifier {
            return Err("a range goes from its lower end to its higher one".into());
        }
        rolled(Distribution::uniform(low.modifier, high.modifier)?, format!("roll({low}..{high})"))
    }

    fn sum(&mut self) -> Result<Dice, String> {
        let mut total = Dice::flat(0);
        loop {
            let (signs, rest) = self.rest.split_at(self.rest.bytes().take_while(|byte| b"+-".contains(byte)).count());
            self.rest = rest;
            let sign = if signs.matches('-').count() % 2 == 1 { -1 } else { 1 };
            let term = self.product()?;
            if !term.is_flat() {
                total.faces = Arc::new(total.faces.joined(&term.faces, &mut self.effort, |a, b| a + sign * b)?);
                total.notation = match (sign, &*total.notation) {
                    (1, "") => term.notation.clone(),
                    (1, left) => format!("{left}+{}", term.notation).into(),
                    (_, left) => format!("{left}-{}", bracketed(&term.notation)).into(),
                };
            }
            total.modifier += sign * term.modifier;
            total = total.within_limit()?;
            if !self.rest.starts_with(['+', '-']) {
                return Ok(total);
            }
        }
    }

    fn product(&mut self) -> Result<Dice, String> {
        let mut left = self.atom()?;
        while self.eat("*") {
            let right = self.atom()?;
            let (dice, factor) = match (left.is_flat(), right.is_flat()) {
                (_, true) => (left, right.modifier),
                (true, _) => (right, left.modifier),
                _ => return Err("dice can be multiplied only by a plain number".into()),
            };
            left = Dice::flat(0);
            if !dice.is_flat() {
                let faces = dice.faces.joined(&Distribution::certain(factor), &mut self.effort, i64::saturating_mul)?;
                left = rolled(faces, format!("{}*{}", bracketed(&dice.notation), bracketed(&factor.to_string())))?;
            }
            left.modifier = dice.modifier.saturating_mul(factor).max(-i64::MAX);
            left = left.within_limit()?;
        }
        Ok(left)
    }

    fn atom(&mut self) -> Result<Dice, String> {
        if self.eat("(") || self.eat("roll(") {
            let inner = self.range()?;
            return self.expect(")").map(|()| inner);
        }
        for (name, pick) in [("max(", i64::max as fn(i64, i64) -> i64), ("min(", i64::min)] {
            if self.eat(name) {
                let left = self.range()?;
                self.expect(",")?;
                let right = self.range()?;
                self.expect(")")?;
                let pick = |a, b| pick(a + left.modifier, b + right.modifier);
                if left.is_flat() && right.is_flat() {
                    return Ok(Dice::flat(pick(0, 0)));
                }
                return rolled(
                    left.faces.joined(&right.faces, &mut self.effort, pick)?,
                    format!("{name}{left},{right})"),
                );
            }
        }
        let start = self.rest;
        match (self.number()?, self.eat("d")) {
            (count, true) => {
                let faces = self.pool(count.unwrap_or(1))?;
                rolled(faces, start[..start.len() - self.rest.len()].to_owned())
            }
            (Some(value), false) => Ok(Dice::flat(value)),
            (None, false) => Err("expected a number, or dice such as 2d6+1".into()),
        }
    }

    /// What follows the `d`: the faces, then rerolls, explosion and what is kept.
    fn pool(&mut self, count: i64) -> Result<Distribution, String> {
        let sides = if self.eat("%") { 100 } else { self.number()?.ok_or("the number of faces is missing")? };
        if sides == 0 {
            return Err("a die needs at least one face".into());
        }
        if count > MOST_DICE {
            return Err("at most 1,000 dice can be rolled at once".into());
        }
        let mut die = Distribution::uniform(1, sides)?;
        for (token, once) in [("ro", true), ("r", false)] {
            let mut faces = Vec::new();
            while self.eat(token) {
                let face = self.number()?.filter(|face| (1..=sides).contains(face));
                faces.push(face.ok_or("a reroll must name a face of the die, as in 4d6r1")?);
            }
            if !faces.is_empty() {
                die = die.rerolled(&faces, once)?;
            }
        }
        if self.eat("!") {
            die = die.exploded()?;
        }
        let choices =
            [("kh", true, true), ("kl", true, false), ("k", true, true), ("dl", false, true), ("dh", false, false)];
        let Some((_, keeps, highest)) = choices.into_iter().find(|(token, ..)| self.eat(token)) else {
            return if count == 0 {
                Ok(Distribution::certain(0))
            } else {
                die.repeated(count as usize, &mut self.effort)
            };
        };
        let named = self.number()?.unwrap_or(1);
        let kept = if keeps { named } else { count - named };
        if !(1..=count).contains(&kept) {
            return Err(format!("it must keep from 1 to {count} of its dice"));
        }
        die.kept(count as usize, kept as usize, highest, &mut self.effort)
    }
}

fn bracketed(notation: &str) -> String {
    if notation.contains(['+', '-']) { format!("({notation})") } else { notation.to_owned() }
}
