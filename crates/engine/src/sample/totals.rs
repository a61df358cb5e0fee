//! What sampled fights add up to. Totals are integers, so they merge exactly and in any order.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::program::{Figures, HISTOGRAM_SIZE, Scale};

const SIGNIFICAND_BITS: i32 = f64::MANTISSA_DIGITS as i32;

/// The values that one figure took.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub histogram: BTreeMap<i64, u64>,
    pub sum: i128,
    /// The sum of squares, as its high and low 64-bit digits, each summed apart.
    pub squares: [u128; 2],
    /// Only for a real. By exponent, how many values had it, and the moments of their significands, which are integers.
    pub by_exponent: BTreeMap<i16, (u64, Counts)>,
}

impl Counts {
    pub fn add_to_moments(&mut self, value: i64, times: u64) {
        let square = u128::from(value.unsigned_abs()).pow(2);
        self.sum += i128::from(value) * i128::from(times);
        self.squares[0] += (square >> 64) * u128::from(times);
        self.squares[1] += u128::from(square as u64) * u128::from(times);
    }

    pub fn add(&mut self, word: i64, times: u64, scale: Scale) {
        self.add_to_histogram(word, times);
        if scale != Scale::Real {
            return self.add_to_moments(word, times);
        }
        let (fraction, exponent) = libm::frexp(scale.amount(word));
        if word != 0 {
            let (count, significands) = self.by_exponent.entry((exponent - SIGNIFICAND_BITS) as i16).or_default();
            *count += times;
            significands.add_to_moments(libm::scalbn(fraction, SIGNIFICAND_BITS) as i64, times);
        }
    }

    fn add_to_histogram(&mut self, value: i64, times: u64) {
        if self.histogram.len() == HISTOGRAM_SIZE
            && self.histogram.last_key_value().is_some_and(|(&last, _)| value > last)
        {
            return;
        }
        *self.histogram.entry(value).or_default() += times;
        if self.histogram.len() > HISTOGRAM_SIZE {
            self.histogram.pop_last();
        }
    }

    pub fn merge(&mut self, other: Self) {
        if *self == Self::default() {
            return *self = other;
        }
        self.sum += other.sum;
        self.squares = [0, 1].map(|digit| self.squares[digit] + other.squares[digit]);
        for (value, times) in other.histogram {
            self.add_to_histogram(value, times);
        }
        for (exponent, (times, more)) in other.by_exponent {
            let (count, significands) = self.by_exponent.entry(exponent).or_default();
            *count += times;
            significands.merge(more);
        }
    }

    /// Takes out the fights that left a 0 since they do not count.
    pub fn remove_zeros(&mut self, times: u64) {
        if let Some(zeros) = self.histogram.get_mut(&0) {
            *zeros -= times;
            if *zeros == 0 {
                self.histogram.remove(&0);
            }
        }
    }

    pub fn times(&self, value: i64) -> u64 {
        self.histogram.get(&value).copied().unwrap_or(0)
    }

    /// The mean of `count` values.
    pub fn mean(&self, count: u64) -> f64 {
        if !self.by_exponent.is_empty() {
            return self.groups().map(|(times, mean, _)| mean * (times as f64 / count as f64)).sum();
        }
        let (whole, rest) = (self.sum / i128::from(count), self.sum % i128::from(count));
        match self.sum.unsigned_abs() < 1 << SIGNIFICAND_BITS {
            true => self.sum as f64 / count as f64,
            false => whole as f64 + rest as f64 / count as f64,
        }
    }

    /// The count, the mean and the spread of the reals that share each exponent. Zeros are in no group.
    fn groups(&self) -> impl Iterator<Item = (u64, f64, f64)> {
        self.by_exponent.iter().map(|(&exponent, (count, significands))| {
            let (mean, spread, exponent) = (significands.mean(*count), significands.spread(*count), exponent.into());
            (*count, libm::scalbn(mean, exponent), libm::scalbn(spread, 2 * exponent))
        })
    }

    /// The spread within each group, and that between them.
    fn spread_of_reals(&self, count: u64) -> f64 {
        let (whole, zeros) = (self.mean(count), count - self.groups().map(|(times, ..)| times).sum::<u64>());
        let groups = self.groups().chain([(zeros, 0.0, 0.0)]);
        groups.map(|(times, mean, spread)| spread + times as f64 * (mean - whole) * (mean - whole)).sum()
    }

    /// The sum of squared distances from the mean of `count` values.
    ///
    /// It is taken around the whole number nearest the mean, where that can be done in integers, so that large
    /// values with a small spread lose no digits.
    pub fn spread(&self, count: u64) -> f64 {
        if !self.by_exponent.is_empty() {
            return self.spread_of_reals(count);
        }
        let (count, [high, low]) = (i128::from(count.max(1)), self.squares);
        let (centre, rest) = (self.sum.div_euclid(count), self.sum.rem_euclid(count));
        let squares = high.wrapping_shl(64).wrapping_add(low) as i128;
        // Σ(x - c)² = Σx² - c(Σx + rest). It is exact modulo 2^128, and so exact whenever it is below 2^127.
        let around = squares.wrapping_sub(centre.wrapping_mul(self.sum.wrapping_add(rest)));
        let rough = high as f64 * 2f64.powi(64) + low as f64 - (self.sum as f64).powi(2) / count as f64;
        if rough > 2f64.powi(126) { rough } else { (around as f64 - (rest as f64).powi(2) / count as f64).max(0.0) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Totals {
    pub figures: Figures,
    pub runs: u64,
    /// The runs that did not finish: those that were stopped, and those that came to a standstill.
    pub cut_off: u64,
    pub endless: u64,
    /// For each figure, over the fights that finished. A tally has no histogram.
    pub counts: Vec<Counts>,
    /// For each unit, how often it ended out of the fight with no health, which counts as surviving.
    pub spared: Vec<u64>,
}

impl Totals {
    pub fn new(figures: Figures) -> Self {
        Self {
            figures,
            runs: 0,
            cut_off: 0,
            endless: 0,
            counts: vec![Counts::default(); figures.count()],
            spared: vec![0; figures.units],
        }
    }

    pub fn finished(&self) -> u64 {
        self.runs - self.cut_off - self.endless
    }

    pub fn merge(&mut self, other: Self) {
        self.runs += other.runs;
        self.cut_off += other.cut_off;
        self.endless += other.endless;
        for (mine, theirs) in self.counts.iter_mut().zip(other.counts) {
            mine.merge(theirs);
        }
        for (mine, theirs) in self.spared.iter_mut().zip(other.spared) {
            *mine += theirs;
        }
    }
}
