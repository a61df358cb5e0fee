//! The final state of one fight.

use super::op::ArrayId;
use super::{Program, cell};

/// How a finished fight ended.
#[derive(Clone, Copy)]
pub struct Ending<'a> {
    pub(crate) program: &'a Program,
    pub(crate) memory: &'a [i64],
}

impl Ending<'_> {
    fn read(&self, array: ArrayId, index: usize) -> i64 {
        self.memory[self.program.cell(array, index as i64)]
    }

    pub fn winner(&self) -> Option<usize> {
        Some(self.read(self.program.frame.results, 0) as usize)
            .filter(|&side| side < self.program.frame.roster.sides.len())
    }

    /// What it is worth to a side that plays best: the measure that is aimed for, or else 1 for a win and -1 for a loss.
    pub fn payoff(&self, side: usize) -> f64 {
        match self.program.frame.aim {
            Some(aim) if aim.is_lowest == (side == aim.side) => 0.0 - self.value_of(aim.measure),
            Some(aim) => self.value_of(aim.measure),
            None => self.winner().map_or(0.0, |winner| if winner == side { 1.0 } else { -1.0 }),
        }
    }

    pub fn rounds(&self) -> i64 {
        self.memory[cell::ROUNDS]
    }

    pub fn value_of(&self, measure: usize) -> f64 {
        let scale = self.program.frame.measure_scales[measure];
        scale.amount(self.measure(measure)) / scale.one()
    }

    /// Its word, which its [`Scale`](super::Scale) explains.
    pub fn measure(&self, measure: usize) -> i64 {
        self.read(self.program.frame.results, 1 + measure)
    }

    /// Whether this fight meets the measure's condition, or it has none.
    pub fn counts_for(&self, measure: usize) -> bool {
        self.program.frame.conditions[measure].is_none_or(|condition| self.measure(condition) != 0)
    }

    pub fn health(&self, unit: usize) -> i64 {
        self.read(self.program.frame.health, unit)
    }

    pub fn is_out(&self, unit: usize) -> bool {
        !self.program.cells(self.program.frame.out).is_empty() && self.read(self.program.frame.out, unit) != 0
    }

    pub fn tally(&self, tally: usize, unit: usize) -> i64 {
        let frame = &self.program.frame;
        let (array, tallies) =
            frame.tally_arrays().find(|(_, tallies)| tallies.contains(&tally)).expect("there is such a tally");
        let cell = (tally - tallies.start) * frame.roster.units() + unit;
        if self.program.cells(array).is_empty() { 0 } else { self.read(array, cell) }
    }
}
