//! Sums over paired runs, from which a difference gets its interval.
//!
//! A figure is a ratio: the sum of x over the runs that count for it (a = 1), to their number. The first scenario has y and b.
//! By the delta method, a run adds (x - m a) / q - (y - n b) / r to the difference, with means m and n, and shares q and r that
//! count. Where every run counts, that is just x - y less its mean.

use serde::{Deserialize, Serialize};

use crate::odds::figures::Mean;
use crate::odds::rare::Events;
use crate::odds::statistics;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Moments {
    /// Of each product of two of x - y, y, a - b and b. Large values that differ little then lose no digits.
    products: [[f64; 4]; 4],
    /// How many runs count for the figure, and for the first scenario's.
    counted: [u64; 2],
    /// The differences in the runs that count for both.
    events: Events,
    any_differ: bool,
}

impl Moments {
    /// A value is NaN if the run does not count for it.
    pub fn add(&mut self, value: f64, base: f64) {
        let [(x, a), (y, b)] = [value, base].map(|value| if value.is_nan() { (0.0, 0.0) } else { (value, 1.0) });
        let parts = [x - y, y, a - b, b];
        for (row, left) in self.products.iter_mut().zip(parts) {
            for (sum, right) in row.iter_mut().zip(parts) {
                *sum += left * right;
            }
        }
        self.counted = [self.counted[0] + a as u64, self.counted[1] + b as u64];
        self.any_differ |= x != y || a != b;
        self.events.add((x - y) * a * b, 1);
    }

    pub fn merge(&mut self, other: Self) {
        for (sum, more) in self.products.as_flattened_mut().iter_mut().zip(other.products.as_flattened()) {
            *sum += more;
        }
        self.counted = [0, 1].map(|side| self.counted[side] + other.counted[side]);
        self.any_differ |= other.any_differ;
        self.events.merge(other.events);
    }

    pub fn are_all_equal(&self) -> bool {
        !self.any_differ
    }

    /// Of `mean` less `base`, which are the two figures of these `runs`.
    pub fn difference(&self, mean: f64, base: f64, runs: u64) -> Mean {
        let [q, r] = self.counted.map(|counted| counted as f64 / runs as f64);
        let weights = [1.0 / q, 1.0 / q - 1.0 / r, -mean / q, base / r - mean / q];
        let mut spread = 0.0;
        for (row, left) in self.products.iter().zip(weights) {
            spread += row.iter().zip(weights).map(|(sum, right)| sum * left * right).sum::<f64>();
        }
        let fewest = self.counted[0].min(self.counted[1]);
        self.events.widen(statistics::mean(mean - base, spread.max(0.0), runs), [self.events.unit(); 2], fewest)
    }
}
