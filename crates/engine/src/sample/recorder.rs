//! Counts finished fights. A figure's likely values have a counter each, so most cost one increment.

use super::totals::{Figures, Totals};
use crate::program::bounds::Bounds;
use crate::program::{Program, cell};

const WIDEST_WINDOW: usize = 1024;
/// With many figures the windows narrow, to keep to about this many counters.
const MOST_COUNTERS: usize = 1 << 20;

/// A cell of memory, and the counters for a window of its values.
struct Window {
    cell: u32,
    first_counter: u32,
    lowest: i64,
    len: u64,
    figure: usize,
}

pub struct Recorder<'a> {
    program: &'a Program,
    windows: Vec<Window>,
    counters: Vec<u64>,
    pub totals: Totals,
}

impl<'a> Recorder<'a> {
    pub fn new(program: &'a Program) -> Self {
        let (frame, figures) = (&program.frame, Figures::of(program));
        let mut cells = vec![(Figures::ROUNDS, cell::ROUNDS, Bounds::new(0, i64::MAX))];
        let arrays = [(Figures::OUTCOME, frame.results), (figures.health(0), frame.health)].into_iter();
        for (first, array) in
            arrays.chain(frame.tallies.iter().enumerate().map(|(tally, &array)| (figures.tally(tally, 0), array)))
        {
            cells.extend(
                program
                    .cells(array)
                    .zip(first..)
                    .map(|(cell, figure)| (figure, cell, program.arrays[array.index()].bounds)),
            );
        }
        let (widest, mut counters) = ((MOST_COUNTERS / cells.len()).clamp(1, WIDEST_WINDOW) as u64, 0);
        let windows = cells.into_iter().map(|(figure, cell, bounds)| {
            let (lowest, first_counter) = (bounds.clamp(0), counters);
            let len = bounds.high.abs_diff(lowest).saturating_add(1).min(widest);
            // An odd stride keeps the busy counters of different windows out of each other's cache sets.
            counters += len as u32 | 1;
            Window { cell: cell as u32, first_counter, lowest, len, figure }
        });
        Self { program, windows: windows.collect(), counters: vec![0; counters as usize], totals: Totals::new(figures) }
    }

    #[inline]
    pub fn record(&mut self, memory: &[i64]) {
        for window in &self.windows {
            let value = memory[window.cell as usize];
            let place = value.wrapping_sub(window.lowest) as u64;
            if place < window.len {
                self.counters[window.first_counter as usize + place as usize] += 1;
            } else {
                add(&mut self.totals, window.figure, value, 1);
            }
        }
        let [health, out] =
            [self.program.frame.health, self.program.frame.out].map(|array| &memory[self.program.cells(array)]);
        for ((spared, &out), &health) in self.totals.spared.iter_mut().zip(out).zip(health) {
            *spared += u64::from(out != 0 && health == 0);
        }
    }

    pub fn finish(mut self) -> Totals {
        for window in &self.windows {
            let counters = &self.counters[window.first_counter as usize..][..window.len as usize];
            for (place, &times) in counters.iter().enumerate().filter(|&(_, &times)| times > 0) {
                add(&mut self.totals, window.figure, window.lowest + place as i64, times);
            }
        }
        self.totals
    }
}

#[cold]
fn add(totals: &mut Totals, figure: usize, value: i64, times: u64) {
    if figure < totals.figures.tally(0, 0) {
        totals.counts[figure].add(value, times);
    } else {
        totals.counts[figure].add_to_moments(value, times);
    }
}
