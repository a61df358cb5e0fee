//! Counts finished fights: in the counters of their windows and the sums of their tallies, or else straight in the totals.

use std::ops::Range;

use super::totals::Totals;
use crate::program::windows::Windows;
use crate::program::{Figures, Program};

/// Tallies below this are summed in 64 bits, several at a time. Their squares then fit for 2^32 fights.
const SMALL: u64 = 1 << 16;

pub struct Recorder<'a> {
    program: &'a Program,
    windows: &'a Windows,
    pub counters: Vec<u64>,
    tallies: Vec<Tallies>,
    summed: u32,
    pub totals: Totals,
}

/// Tallies that follow on from each other, in memory and among the figures.
struct Tallies {
    cells: Range<usize>,
    first_figure: usize,
    sums: Vec<u64>,
    squares: Vec<u64>,
}

impl<'a> Recorder<'a> {
    pub fn new(program: &'a Program, windows: &'a Windows) -> Self {
        let (figures, mut runs) = (Figures::of(program), Vec::<(Range<usize>, usize)>::new());
        for (array, tallies) in program.frame.tally_arrays() {
            let (cells, figure) = (program.cells(array), figures.tally(tallies.start, 0));
            match runs.last_mut() {
                Some((run, first)) if run.end == cells.start && *first + run.len() == figure => run.end = cells.end,
                _ => runs.extend((!cells.is_empty()).then_some((cells, figure))),
            }
        }
        let tallies = runs.into_iter().map(|(cells, first_figure)| Tallies {
            sums: vec![0; cells.len()],
            squares: vec![0; cells.len()],
            cells,
            first_figure,
        });
        let (counters, totals) = (vec![0; windows.counters()], Totals::new(figures));
        Self { program, windows, counters, tallies: tallies.collect(), summed: 0, totals }
    }

    /// With `counted`, native code has counted each value, modulo the width of its window.
    pub fn record(&mut self, memory: &[i64], counted: bool) {
        let width = self.windows.width;
        for (window, counters) in self.windows.list.iter().zip(self.counters.chunks_exact_mut(self.windows.stride())) {
            let value = memory[window.cell];
            let place = value.wrapping_sub(window.lowest) as u64;
            if place < width as u64 {
                counters[place as usize] += u64::from(!counted);
            } else {
                counters[place as usize & (width - 1)] -= u64::from(counted);
                self.totals.counts[window.figure].add(value, 1, self.program.frame.scale_of(window.figure));
            }
        }
    }

    /// Records what has no window.
    #[inline]
    pub fn record_rest(&mut self, memory: &[i64]) {
        let out = self.program.cells(self.program.frame.out);
        if !out.is_empty() {
            let health = &memory[self.program.cells(self.program.frame.health)];
            for ((spared, &out), &health) in self.totals.spared.iter_mut().zip(&memory[out]).zip(health) {
                *spared += u64::from((out != 0) & (health == 0));
            }
        }
        for tallies in &mut self.tallies {
            tallies.add(&memory[tallies.cells.clone()], &mut self.totals);
        }
        self.summed += 1;
        if self.summed == u32::MAX {
            self.hand_in_sums();
        }
    }

    fn hand_in_sums(&mut self) {
        for Tallies { first_figure, sums, squares, .. } in &mut self.tallies {
            for ((counts, sum), square) in self.totals.counts[*first_figure..].iter_mut().zip(sums).zip(squares) {
                counts.sum += i128::from(std::mem::take(sum));
                counts.squares[1] += u128::from(std::mem::take(square));
            }
        }
        self.summed = 0;
    }

    pub fn finish(mut self) -> Totals {
        self.hand_in_sums();
        for (window, counters) in self.windows.list.iter().zip(self.counters.chunks_exact(self.windows.stride())) {
            for (place, &times) in counters.iter().enumerate().filter(|&(_, &times)| times > 0) {
                let scale = self.program.frame.scale_of(window.figure);
                self.totals.counts[window.figure].add(window.lowest.wrapping_add(place as i64), times, scale);
            }
        }
        self.totals
    }
}

impl Tallies {
    #[inline]
    fn add(&mut self, values: &[i64], totals: &mut Totals) {
        if values.iter().fold(0, |all_bits, &value| all_bits | value as u64) >= SMALL {
            for (counts, &value) in totals.counts[self.first_figure..].iter_mut().zip(values) {
                counts.add_to_moments(value, 1);
            }
            return;
        }
        for ((sum, square), &value) in self.sums.iter_mut().zip(&mut self.squares).zip(values) {
            let value = u64::from(value as u32);
            *sum += value;
            *square += value * value;
        }
    }
}
