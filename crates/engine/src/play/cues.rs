//! The few cells of memory that habits go by at one choice. They are picked by how much they vary there, and by nothing that a
//! game calls them.

use warodds_lang::order::Order;

use crate::program::draft::ArrayKind;
use crate::program::op::ArrayId;
use crate::program::pauses::Pause;
use crate::program::{Program, cell};

/// A cue's values fall into at most this many classes.
pub const CLASSES: usize = 16;
pub const MOST_CUES: usize = 32;

#[derive(Clone, Copy)]
pub struct Cue {
    cell: usize,
    lowest: i64,
    /// A class is 2^shift values wide.
    shift: u32,
}

impl Cue {
    #[inline]
    pub fn class(self, memory: &[i64]) -> usize {
        self.class_of(memory[self.cell])
    }

    #[inline]
    fn class_of(self, value: i64) -> usize {
        (value.saturating_sub(self.lowest) >> self.shift).clamp(0, CLASSES as i64 - 1) as usize
    }
}

/// The cells that tell one state at a pause from another. Tallies do not, nor do the lists that a function works with.
pub fn cells_of_state(program: &Program, pause: &Pause) -> Vec<usize> {
    let mut cells: Vec<usize> = program.cells(program.frame.health).chain([cell::ROUNDS]).collect();
    cells.extend(pause.held.iter().map(|reg| program.register_cells[reg]));
    for (array, id) in program.arrays.iter().zip((0..).map(ArrayId)) {
        if array.kind != ArrayKind::Scratch && id != program.frame.health && !program.frame.tallies.contains(&id) {
            cells.extend(array.cells.clone());
        }
    }
    cells
}

/// `samples` has the values of `cells` at each of many visits.
pub fn pick(cells: &[usize], samples: &[Vec<i64>]) -> Vec<Cue> {
    let mut found: Vec<(f64, Cue, Vec<usize>)> = Vec::new();
    for (place, &cell) in cells.iter().enumerate() {
        let values = || samples.iter().map(|sample| sample[place]);
        let Some((lowest, highest)) = values().min().zip(values().max()).filter(|(lowest, highest)| lowest < highest)
        else {
            continue;
        };
        let shift = (highest.abs_diff(lowest) / CLASSES as u64).checked_ilog2().map_or(0, |bits| bits + 1);
        let cue = Cue { cell, lowest, shift };
        let classes: Vec<usize> = values().map(|value| cue.class_of(value)).collect();
        if found.iter().all(|(.., other)| *other != classes) {
            // The earlier cells are health and the variables at hand, which are the likeliest to matter.
            found.push((spread(&classes) + 1.0 / (1.0 + place as f64 / MOST_CUES as f64), cue, classes));
        }
    }
    found.order_by(|a, b| b.0.total_cmp(&a.0));
    found.into_iter().take(MOST_CUES).map(|(_, cue, _)| cue).collect()
}

/// The chance that two samples differ in their class.
fn spread(classes: &[usize]) -> f64 {
    let mut counts = [0.0; CLASSES];
    for &class in classes {
        counts[class] += 1.0 / classes.len() as f64;
    }
    1.0 - counts.iter().map(|share| share * share).sum::<f64>()
}
