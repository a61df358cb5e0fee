//! Damage as a stat block writes it, such as "7 (1d8 + 3) piercing damage plus 2 (1d4) acid damage".

use serde_json::Value;
use warodds_lang::dice::Dice;

use super::table::{Table, put};
use crate::pattern::pattern;

#[derive(Clone)]
pub struct Damage {
    pub dice: Dice,
    pub kind: Option<String>,
}

impl Damage {
    /// The damage that a text starts with, and the rest of the text.
    pub fn at_start(text: &str) -> Option<(Self, &str)> {
        let found = pattern!(
            r"^(?:\d* ?\( ?(<dice>) ?\)|(<dice>|\d{1,4})(?: \(\d+\))?) ?(?:(?:points of |magical )?(<type>)(?:(?:,| or|, or) <type>)*(?: damage)?|damage|hit points)"
        )
        .captures(text)?;
        let dice = Dice::parse(&found.get(1).or(found.get(2))?.as_str().replace(' ', "")).ok()?;
        Some((Self { dice, kind: found.get(3).map(|kind| kind.as_str().into()) }, &text[found[0].len()..]))
    }

    /// With the parts that "plus" joins to it. A part that needs some circumstance is not among them.
    pub fn sum_at_start(text: &str) -> Option<(Vec<Self>, &str)> {
        let (first, mut rest) = Self::at_start(text)?;
        let mut parts = vec![first];
        loop {
            let grip = pattern!(
                r"^,? (?:or )?\d+ ?\([^()]*\) \w+ damage (?:if|when) [^,.]*?two hands(?: to make a melee attack)?"
            );
            rest = grip.find(rest).map_or(rest, |found| &rest[found.end()..]);
            let next =
                pattern!(r"^,? (?:plus|and|\+) ").find(rest).and_then(|word| Self::at_start(&rest[word.end()..]));
            let ends = pattern!(
                r"^(?:$|[.,;]| (?:and|plus|or|\+|on a (?:hit|fail\w*)|in melee|at range|from|of)(?:$|[ .,])| \()"
            );
            let is_bound = pattern!(r"^,? \(?(?:but )?(?:if|when|while|only|once|on a crit\w*|against|recharge|\d ?/)");
            match next.filter(|(_, after)| ends.is_match(after) && !is_bound.is_match(after)) {
                Some((part, after)) => {
                    parts.push(part);
                    rest = after;
                }
                None => return Some((parts, rest)),
            }
        }
    }

    pub fn to_value(&self) -> Value {
        let mut keys = Table::new();
        put(&mut keys, "damage", self.dice.to_string());
        put(&mut keys, "type", self.kind.clone());
        Value::Object(keys)
    }
}
