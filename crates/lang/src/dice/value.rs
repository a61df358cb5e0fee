//! A dice expression, as the rules hold it.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cursor::TOO_LARGE;
use super::distribution::Distribution;
use crate::number::LARGEST;

/// The most that dice can be multiplied by and stay dice. Each count needs a distribution of its own.
pub const MOST_TIMES: i64 = 100;

/// Dice as they were written, if that was with labels.
#[derive(Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Labelled {
    pub(super) text: String,
    /// The modifier that the text has. The dice's own may since have changed.
    pub(super) modifier: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dice {
    /// What the dice show, without the modifier.
    pub faces: Arc<Distribution>,
    /// The notation of `faces`, empty if there are no dice. Equal notations have equal faces.
    pub notation: Arc<str>,
    pub modifier: i64,
    pub labelled: Option<Arc<Labelled>>,
}

impl Dice {
    pub fn flat(modifier: i64) -> Self {
        Self { faces: Arc::new(Distribution::certain(0)), notation: "".into(), modifier, labelled: None }
    }

    pub fn is_flat(&self) -> bool {
        self.notation.is_empty()
    }

    pub fn lowest(&self) -> i64 {
        self.faces.lowest() + self.modifier
    }

    pub fn highest(&self) -> i64 {
        self.faces.highest() + self.modifier
    }

    pub fn mean(&self) -> f64 {
        self.faces.outcomes().map(|(value, p)| value as f64 * p).sum::<f64>() + self.modifier as f64
    }

    /// The sum of `count` rolls of these dice.
    pub fn times(&self, count: i64) -> Result<Self, String> {
        let too_many = || format!("`*` makes at most {MOST_TIMES} dice of one: `roll(n * d6)` has no such limit");
        if count > MOST_TIMES {
            return Err(too_many());
        }
        let plain = self.notation.split_once('d').and_then(|(dice, faces)| {
            Some((if dice.is_empty() { 1 } else { dice.parse::<i64>().ok()? }, faces.parse::<i64>().ok()?))
        });
        match plain {
            Some((dice, faces)) if count > 0 => {
                let labels = String::from_iter(self.labels().iter().map(|label| format!("[{label}]")));
                Self::parse(&format!("{}d{faces}{labels}", dice * count))?.plus(&Self::flat(self.modifier * count))
            }
            _ => (0..count).try_fold(Self::flat(0), |sum, _| sum.plus(self)),
        }
    }

    pub(super) fn within_limit(self) -> Result<Self, String> {
        let extremes = [self.modifier, self.faces.lowest(), self.faces.highest()];
        if extremes.iter().all(|value| value.abs() <= LARGEST) { Ok(self) } else { Err(TOO_LARGE.into()) }
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&match &self.labelled {
            Some(labelled) => show(&labelled.text, self.modifier - labelled.modifier),
            None => show(&self.notation, self.modifier),
        })
    }
}

pub fn show(notation: &str, modifier: i64) -> String {
    match (notation, modifier) {
        ("", _) => modifier.to_string(),
        (_, 0) => notation.to_owned(),
        _ => format!("{notation}{modifier:+}"),
    }
}

impl PartialEq for Dice {
    fn eq(&self, other: &Self) -> bool {
        (&self.notation, self.modifier, &self.labelled) == (&other.notation, other.modifier, &other.labelled)
    }
}

impl Eq for Dice {}

impl Hash for Dice {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.notation, self.modifier).hash(state);
    }
}
