//! Reads dice notation: sums, multiples, shares, ranges, floors and ceilings of terms.
//!
//! A share such as `8d6/2` stays an exact fraction until something rounds it. At the end, it is rounded down.

use std::sync::Arc;

use super::cursor::{self, Cursor};
use super::distribution::{Distribution, Effort};
use super::term;
use super::value::Dice;
use crate::number::LARGEST;

const LONGEST_TEXT: usize = 400;

impl Dice {
    /// Reads notation such as `2d6+3`, `4d6kh3`, `3..6` or `max(1, d6-2)`. The error names the cause.
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.len() > LONGEST_TEXT {
            return Err(format!("dice may be at most {LONGEST_TEXT} characters long"));
        }
        let dice = cursor::tidied(text).and_then(|tidy| read(&tidy, false));
        dice.map(|dice| dice.labelled_as(text)).map_err(|cause| format!("`{text}` cannot be rolled: {cause}"))
    }

    pub fn plus(&self, other: &Self) -> Result<Self, String> {
        Self::parse(&format!("{self}+({other})"))
    }

    pub fn minus(&self, other: &Self) -> Result<Self, String> {
        Self::parse(&format!("{self}-({other})"))
    }
}

/// The faces of `notation` with each term rolled twice, where that differs from rolling the whole twice.
pub fn doubled_inside(notation: &str) -> Option<Result<Arc<Distribution>, String>> {
    let is_bent = ["max(", "min(", "/"].iter().any(|part| notation.contains(part));
    is_bent.then(|| read(notation, true).map(|dice| dice.faces))
}

fn read(tidy: &str, doubles: bool) -> Result<Dice, String> {
    let mut reader = Reader { cursor: Cursor { rest: tidy }, effort: Effort::new(), doubles };
    let dice = reader.whole()?;
    if reader.cursor.rest.is_empty() { Ok(dice) } else { Err(format!("`{}` was not expected", reader.cursor.rest)) }
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    effort: Effort,
    /// Whether each term is rolled twice.
    doubles: bool,
}

fn rolled(faces: Distribution, notation: String) -> Result<Dice, String> {
    Dice { faces: Arc::new(faces), notation: notation.into(), modifier: 0, labelled: None }.within_limit()
}

/// Dice that are yet to be divided by a number above 0.
struct Share {
    dice: Dice,
    divisor: i64,
}

impl From<Dice> for Share {
    fn from(dice: Dice) -> Self {
        Self { dice, divisor: 1 }
    }
}

#[derive(Clone, Copy)]
enum Rounding {
    Down,
    Up,
    /// Halves go away from zero.
    Nearest,
}

impl Rounding {
    fn name(self) -> &'static str {
        match self {
            Self::Down => "floor(",
            Self::Up => "ceil(",
            Self::Nearest => "round(",
        }
    }

    fn of(self, Share { dice, divisor }: Share) -> Result<Dice, String> {
        let divide = |face: i64| {
            let value = face + dice.modifier;
            match self {
                Self::Down => value.div_euclid(divisor),
                Self::Up => -(-value).div_euclid(divisor),
                Self::Nearest => value.signum() * ((2 * value.abs() + divisor) / (2 * divisor)),
            }
        };
        match divisor {
            1 => Ok(dice),
            _ if dice.is_flat() => Ok(Dice::flat(divide(0))),
            _ => rolled(
                dice.faces.mapped(divide)?,
                format!("{}{}/{divisor})", self.name(), bracketed(&dice.to_string())),
            ),
        }
    }
}

impl Reader<'_> {
    fn term(&mut self, faces: Distribution, notation: String) -> Result<Dice, String> {
        rolled(if self.doubles { faces.joined(&faces, &mut self.effort, |a, b| a + b)? } else { faces }, notation)
    }

    fn whole(&mut self) -> Result<Dice, String> {
        let share = self.range()?;
        if share.dice.is_flat() && share.dice.modifier % share.divisor != 0 {
            return Err("it is not a whole number".into());
        }
        Rounding::Down.of(share)
    }

    fn range(&mut self) -> Result<Share, String> {
        let low = self.sum()?;
        if !self.cursor.eat("..") {
            return Ok(low);
        }
        let high = self.sum()?;
        if [&low, &high].iter().any(|end| !end.dice.is_flat() || end.divisor > 1) {
            return Err("the ends of a range must be plain numbers".into());
        }
        let (low, high) = (low.dice.modifier, high.dice.modifier);
        if low > high {
            return Err("a range goes from its lower end to its higher one".into());
        }
        self.term(Distribution::uniform(low, high)?, format!("roll({low}..{high})")).map(Share::from)
    }

    fn sum(&mut self) -> Result<Share, String> {
        let mut total = Share::from(Dice::flat(0));
        loop {
            let (signs, rest) =
                self.cursor.rest.split_at(self.cursor.rest.bytes().take_while(|byte| b"+-".contains(byte)).count());
            self.cursor.rest = rest;
            let sign = if signs.matches('-').count() % 2 == 1 { -1 } else { 1 };
            let mut term = self.product()?;
            if term.divisor != total.divisor {
                let divisor = product_of(total.divisor, term.divisor)?;
                term.dice = self.multiple(term.dice, total.divisor)?;
                total = Share { dice: self.multiple(total.dice, term.divisor)?, divisor };
            }
            total.dice = self.added(total.dice, sign, &term.dice)?;
            if !self.cursor.rest.starts_with(['+', '-']) {
                return Ok(total);
            }
        }
    }

    fn added(&mut self, mut total: Dice, sign: i64, term: &Dice) -> Result<Dice, String> {
        if !term.is_flat() {
            total.faces = Arc::new(total.faces.joined(&term.faces, &mut self.effort, |a, b| a + sign * b)?);
            total.notation = match (sign, &*total.notation) {
                (1, "") => term.notation.clone(),
                (1, left) => format!("{left}+{}", term.notation).into(),
                (_, left) => format!("{left}-{}", bracketed(&term.notation)).into(),
            };
        }
        total.modifier += sign * term.modifier;
        total.within_limit()
    }

    fn product(&mut self) -> Result<Share, String> {
        let mut left = self.atom()?;
        loop {
            if self.cursor.eat("*") {
                let right = self.atom()?;
                let divisor = product_of(left.divisor, right.divisor)?;
                let (dice, factor) = match (left.dice.is_flat(), right.dice.is_flat()) {
                    (_, true) => (left.dice, right.dice.modifier),
                    (true, _) => (right.dice, left.dice.modifier),
                    _ => return Err("dice can be multiplied only by a plain number".into()),
                };
                left = Share { dice: self.multiple(dice, factor)?, divisor };
            } else if self.cursor.eat("/") {
                let right = self.atom()?;
                if !right.dice.is_flat() || right.divisor > 1 || right.dice.modifier < 1 {
                    return Err("dice can be divided only by a plain number above 0".into());
                }
                left.divisor = product_of(left.divisor, right.dice.modifier)?;
            } else {
                return Ok(left);
            }
        }
    }

    fn multiple(&mut self, dice: Dice, factor: i64) -> Result<Dice, String> {
        if factor == 1 {
            return Ok(dice);
        }
        let mut multiple = Dice::flat(0);
        if !dice.is_flat() {
            let faces = dice.faces.joined(&Distribution::certain(factor), &mut self.effort, i64::saturating_mul)?;
            multiple = rolled(faces, format!("{}*{}", bracketed(&dice.notation), bracketed(&factor.to_string())))?;
        }
        multiple.modifier = dice.modifier.saturating_mul(factor).max(-i64::MAX);
        multiple.within_limit()
    }

    fn atom(&mut self) -> Result<Share, String> {
        if self.cursor.eat("(") || self.cursor.eat("roll(") {
            let inner = self.range()?;
            return self.cursor.expect(")").map(|()| inner);
        }
        for rounding in [Rounding::Down, Rounding::Up, Rounding::Nearest] {
            if self.cursor.eat(rounding.name()) {
                let inner = self.range()?;
                self.cursor.expect(")")?;
                return rounding.of(inner).map(Share::from);
            }
        }
        for (name, pick) in [("max(", i64::max as fn(i64, i64) -> i64), ("min(", i64::min)] {
            if self.cursor.eat(name) {
                return self.extreme(name, pick).map(Share::from);
            }
        }
        let start = self.cursor.rest;
        let faces = match self.cursor.eat("{") {
            true => self.group()?,
            false => match (self.cursor.number()?, self.cursor.eat("d")) {
                (count, true) => term::read(&mut self.cursor, count.unwrap_or(1), &mut self.effort)?,
                (Some(value), false) => return Ok(Dice::flat(value).into()),
                (None, false) => return Err("expected a number, or dice such as 2d6+1".into()),
            },
        };
        self.term(faces, start[..start.len() - self.cursor.rest.len()].to_owned()).map(Share::from)
    }

    /// Reads on from `max(` or `min(`, which is `name`.
    fn extreme(&mut self, name: &str, pick: fn(i64, i64) -> i64) -> Result<Dice, String> {
        let left = self.whole()?;
        self.cursor.expect(",")?;
        let right = self.whole()?;
        self.cursor.expect(")")?;
        let pick = |a, b| pick(a + left.modifier, b + right.modifier);
        if left.is_flat() && right.is_flat() {
            return Ok(Dice::flat(pick(0, 0)));
        }
        rolled(left.faces.joined(&right.faces, &mut self.effort, pick)?, format!("{name}{left},{right})"))
    }

    /// Reads on from `{`. A group is one term, so it is doubled as a whole.
    fn group(&mut self) -> Result<Distribution, String> {
        let (doubles, mut members) = (std::mem::take(&mut self.doubles), Vec::new());
        while members.is_empty() || self.cursor.eat(",") {
            let member = self.whole()?;
            members.push(member.faces.mapped(|face| face + member.modifier)?);
        }
        self.doubles = doubles;
        self.cursor.expect("}")?;
        term::read_group(&mut self.cursor, &members, &mut self.effort)
    }
}

fn product_of(a: i64, b: i64) -> Result<i64, String> {
    a.checked_mul(b).filter(|&product| product <= LARGEST).ok_or_else(|| cursor::TOO_LARGE.into())
}

fn bracketed(notation: &str) -> String {
    if notation.contains(['+', '-']) { format!("({notation})") } else { notation.to_owned() }
}
