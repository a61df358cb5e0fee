//! Distributions over whole numbers. Nothing here subtracts probabilities, so tails keep their relative precision.

use serde::{Deserialize, Serialize};

use super::cursor::TOO_LARGE;

/// The most values that one dice expression may span.
const WIDEST: i64 = 100_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Distribution {
    lowest: i64,
    probabilities: Vec<f64>,
    /// The probability cut off from exploding dice.
    pub lost: f64,
}

/// Counts multiplications, so that no expression takes more than a moment.
pub(super) struct Effort(u64);

impl Effort {
    pub fn new() -> Self {
        Self(200_000_000)
    }

    pub fn spend(&mut self, factors: &[usize]) -> Result<(), String> {
        let cost = factors.iter().fold(1u64, |cost, &factor| cost.saturating_mul(factor as u64));
        self.0 = self.0.checked_sub(cost).ok_or("it has too many dice and faces to work out")?;
        Ok(())
    }
}

impl Distribution {
    pub fn certain(value: i64) -> Self {
        Self { lowest: value, probabilities: vec![1.0], lost: 0.0 }
    }

    pub fn lowest(&self) -> i64 {
        self.lowest
    }

    pub fn highest(&self) -> i64 {
        self.lowest + self.probabilities.len() as i64 - 1
    }

    /// The probability of each value from the lowest to the highest.
    pub fn probabilities(&self) -> &[f64] {
        &self.probabilities
    }

    /// The values that can come up, in rising order, with their probabilities.
    pub fn outcomes(&self) -> impl DoubleEndedIterator<Item = (i64, f64)> + '_ {
        self.probabilities.iter().enumerate().map(|(i, &p)| (self.lowest + i as i64, p)).filter(|&(_, p)| p > 0.0)
    }

    pub fn is_uniform(&self) -> bool {
        self.probabilities.iter().all(|&p| p == self.probabilities[0])
    }

    /// How many values a range has, unless that is too many.
    pub(super) fn width(lowest: i64, highest: i64) -> Result<usize, String> {
        if highest.saturating_sub(lowest) >= WIDEST {
            return Err("it spans more than 100,000 values".into());
        }
        Ok((highest - lowest + 1) as usize)
    }

    fn blank(lowest: i64, highest: i64, lost: f64) -> Result<Self, String> {
        Ok(Self { lowest, probabilities: vec![0.0; Self::width(lowest, highest)?], lost })
    }

    /// From values in any order, which may repeat.
    pub(super) fn of(outcomes: impl IntoIterator<Item = (i64, f64)>, lost: f64) -> Result<Self, String> {
        let outcomes: Vec<_> = outcomes.into_iter().collect();
        let values = outcomes.iter().map(|&(value, _)| value);
        let mut result = Self::blank(values.clone().min().unwrap_or(0), values.max().unwrap_or(0), lost)?;
        for (value, p) in outcomes {
            result.add(value, p);
        }
        Ok(result)
    }

    fn add(&mut self, value: i64, p: f64) {
        self.probabilities[(value - self.lowest) as usize] += p;
    }

    pub(super) fn uniform(lowest: i64, highest: i64) -> Result<Self, String> {
        let mut result = Self::blank(lowest, highest, 0.0)?;
        result.probabilities.fill(1.0 / (highest - lowest + 1) as f64);
        Ok(result)
    }

    /// Rolls again on some faces: once, or until another face shows.
    pub(super) fn rerolled(&self, is_rerolled: impl Fn(i64) -> bool, once: bool) -> Result<Self, String> {
        let share = |again| self.outcomes().filter(|&(v, _)| is_rerolled(v) == again).map(|(_, p)| p).sum::<f64>();
        let (again, stays) = (share(true), share(false));
        if stays == 0.0 && !once {
            return Err("it rerolls every face".into());
        }
        let odds = |(value, p): (i64, f64)| match (once, is_rerolled(value)) {
            (true, true) => Some((value, p * again)),
            (true, false) => Some((value, p + p * again)),
            (false, true) => None,
            (false, false) => Some((value, p / stays)),
        };
        Self::of(self.outcomes().filter_map(odds), self.lost)
    }

    /// The distribution of `join(a, b)` for independent rolls, where `join` is monotone in each argument.
    pub(super) fn joined(
        &self,
        other: &Self,
        effort: &mut Effort,
        join: impl Fn(i64, i64) -> i64,
    ) -> Result<Self, String> {
        effort.spend(&[self.probabilities.len(), other.probabilities.len()])?;
        let corners = [self.lowest, self.highest()].map(|a| [join(a, other.lowest), join(a, other.highest())]);
        let (lowest, highest) = corners.iter().flatten().fold((i64::MAX, i64::MIN), |(l, h), &v| (l.min(v), h.max(v)));
        if lowest.unsigned_abs().max(highest.unsigned_abs()) > crate::number::LARGEST as u64 {
            return Err(TOO_LARGE.into());
        }
        let mut result = Self::blank(lowest, highest, self.lost + other.lost)?;
        for (a, p) in self.outcomes() {
            for (b, q) in other.outcomes() {
                result.add(join(a, b), p * q);
            }
        }
        Ok(result)
    }

    /// With `change(value)` in place of each value.
    pub(super) fn mapped(&self, change: impl Fn(i64) -> i64) -> Result<Self, String> {
        Self::of(self.outcomes().map(|(value, p)| (change(value), p)), self.lost)
    }

    pub(super) fn repeated(&self, count: usize, effort: &mut Effort) -> Result<Self, String> {
        Self::blank(self.lowest * count as i64, self.highest() * count as i64, 0.0)?;
        effort.spend(&[
            count.div_ceil(4),
            count,
            self.probabilities.len(),
            self.probabilities.len().min(count * count),
        ])?;
        (1..count).try_fold(self.clone(), |sum, _| sum.joined(self, effort, |a, b| a + b))
    }
}
