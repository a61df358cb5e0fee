//! The figures of a fight, which sampling and solving both gather.

use serde::{Deserialize, Serialize};

use super::{Program, real};

/// A histogram holds at most this many values: the lowest.
pub const HISTOGRAM_SIZE: usize = 4096;

/// How the word of a figure stands for its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// It counts parts, of which this many make 1.
    Parts(i64),
    Real,
}

impl Scale {
    pub const WHOLE: Self = Self::Parts(1);

    /// A word as an amount that can be added up. That is still in parts, so that sums of them stay exact.
    pub fn amount(self, word: i64) -> f64 {
        if self == Self::Real { real::value(word) } else { word as f64 }
    }

    /// The amount that stands for 1.
    pub fn one(self) -> f64 {
        if let Self::Parts(parts) = self { parts as f64 } else { 1.0 }
    }
}

/// Where each figure of a fight stands in a list of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Figures {
    pub sides: usize,
    pub measures: usize,
    pub units: usize,
    pub tallies: usize,
}

impl Figures {
    pub const ROUNDS: usize = 0;
    /// The winning side, or the number of sides for a draw.
    pub const OUTCOME: usize = 1;
    pub(crate) const FIRST_MEASURE: usize = 2;

    pub fn of(program: &Program) -> Self {
        let frame = &program.frame;
        Self {
            sides: frame.roster.sides.len(),
            measures: frame.measure_scales.len(),
            units: frame.roster.units(),
            tallies: frame.tally_count(),
        }
    }

    pub fn measure(&self, measure: usize) -> usize {
        Self::FIRST_MEASURE + measure
    }

    pub fn health(&self, unit: usize) -> usize {
        self.measure(self.measures) + unit
    }

    pub fn tally(&self, tally: usize, unit: usize) -> usize {
        self.health((1 + tally) * self.units + unit)
    }

    pub fn count(&self) -> usize {
        self.tally(self.tallies, 0)
    }
}
