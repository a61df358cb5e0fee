//! Means that rest on few events. Student's interval is then too narrow, and has no width at all if there were none.

use serde::{Deserialize, Serialize};
use warodds_engine::sample::{Counts, Scale};

use super::figures::Mean;
use super::statistics::Z;

/// A figure with fewer events than this gets a warning.
pub(crate) const HANDFUL: f64 = 10.0;
pub(crate) const FEW_EVENTS: &str = "a handful of events";

/// The runs in which a figure was below its usual value, and those in which it was above.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Events([Departures; 2]);

/// The sum of some distances, and of their squares.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Departures {
    sum: f64,
    squares: f64,
}

impl Departures {
    /// How many events of one size would have these sums.
    fn count(self) -> f64 {
        if self.sum == 0.0 { 0.0 } else { self.sum * self.sum / self.squares }
    }
}

impl Events {
    /// `distance` is from the usual value.
    pub fn add(&mut self, distance: f64, times: u64) {
        let side = &mut self.0[usize::from(distance > 0.0)];
        side.sum += distance.abs() * times as f64;
        side.squares += distance * distance * times as f64;
    }

    pub fn merge(&mut self, other: Self) {
        for (side, other) in self.0.iter_mut().zip(other.0) {
            side.sum += other.sum;
            side.squares += other.squares;
        }
    }

    /// A figure's usual value, which is its most common one, and its events.
    pub(super) fn of(counts: &Counts, runs: u64, scale: Scale) -> (f64, Self) {
        let mut events = Self::default();
        let Some((&usual, _)) = counts.histogram.iter().max_by_key(|(_, times)| **times) else {
            // A tally has only its sums. It is usually 0 if it spreads by more than its mean.
            let (sum, spread) = (counts.sum as f64, counts.spread(runs));
            let mean = sum / runs as f64;
            if spread >= sum * mean {
                events.0[usize::from(sum > 0.0)] = Departures { sum: sum.abs(), squares: spread + sum * mean };
                return (0.0, events);
            }
            // Otherwise it is taken to be a deviation away in every run.
            let half = Departures { sum: (spread * runs as f64).sqrt() / 2.0, squares: spread / 2.0 };
            return (mean, Self([half; 2]));
        };
        for (&value, &times) in &counts.histogram {
            events.add(scale.amount(value) - scale.amount(usual), times);
        }
        (scale.amount(usual), events)
    }

    pub(super) fn count(&self) -> f64 {
        self.0[0].count() + self.0[1].count()
    }

    /// The size of an event that has not been seen, where nothing else tells it: 1, unless those seen are far smaller.
    pub fn unit(&self) -> f64 {
        const LARGEST_SURPRISE: f64 = 100.0;
        let sizes = self.0.iter().filter(|side| side.sum > 0.0).map(|side| side.squares / side.sum);
        sizes.reduce(f64::max).map_or(1.0, |size| (LARGEST_SURPRISE * size).min(1.0))
    }

    /// Widens an interval as the score interval for a Poisson count does. With c = z²s/2n for events of size s, it moves
    /// c towards them, and its margin m becomes √(m² + c²). So it reaches z²s/n with no event, and is next to the same
    /// with many. Towards the events, the size is the mean of those seen and of one more, as large as `swings` says, down
    /// and up. Away from them only those seen count, since an event that is merely possible makes nothing surer.
    pub fn widen(&self, Mean { mean, high, .. }: Mean, swings: [f64; 2], runs: u64) -> Mean {
        let per_size = Z * Z / (2.0 * runs as f64);
        let [down, up] = [0, 1].map(|side| {
            let (these, others) = (self.0[side], self.0[1 - side]);
            let towards = per_size * (these.sum + swings[side]) / (these.count() + 1.0);
            let away = per_size * others.sum / others.count().max(1.0);
            (libm::hypot(libm::hypot(high - mean, towards), away) + towards - away).max(2.0 * towards)
        });
        Mean { mean, low: mean - down, high: mean + up }
    }
}
