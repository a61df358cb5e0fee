//! The matrix game of one `together`, as far as playouts have shown it.

use super::arena::{MARGIN_SHARE, Reward};
use crate::matrix;

/// Where scores are mostly luck, the margin counts for this many times their standard error, up to the next share.
const MARGIN_FOR_NOISE: f64 = 6.0;
const MOST_MARGIN: f64 = 0.8;

/// Sums over the playouts of one pair of plans, for the side that has the rows.
#[derive(Clone, Copy, Default)]
struct Cell {
    playouts: f64,
    scores: f64,
    squares: f64,
    margins: f64,
}

pub struct Table {
    sizes: [usize; 2],
    cells: Vec<Cell>,
    /// Each side's plans that have not been dropped.
    open: [Vec<usize>; 2],
    passes: u64,
}

impl Table {
    pub fn new(sizes: [usize; 2]) -> Self {
        let cells = vec![Cell::default(); sizes[0] * sizes[1]];
        Self { sizes, cells, open: sizes.map(|size| (0..size).collect()), passes: 0 }
    }

    pub fn open_cells(&self) -> Vec<[usize; 2]> {
        self.open[0].iter().flat_map(|&row| self.open[1].iter().map(move |&column| [row, column])).collect()
    }

    /// Gives its number. Each open cell then gets one playout.
    pub fn start_pass(&mut self) -> u64 {
        self.passes += 1;
        self.passes
    }

    pub fn add(&mut self, [row, column]: [usize; 2], Reward { score, margin }: Reward) {
        let cell = &mut self.cells[row * self.sizes[1] + column];
        (cell.playouts, cell.scores) = (cell.playouts + 1.0, cell.scores + score);
        (cell.squares, cell.margins) = (cell.squares + score * score, cell.margins + margin);
    }

    /// The standard error of a cell's mean score.
    fn noise(&self) -> f64 {
        let spread: f64 = self.cells.iter().map(|it| it.squares - it.scores * it.scores / it.playouts).sum();
        let freedom: f64 = self.cells.iter().map(|it| it.playouts - 1.0).sum();
        (spread.max(0.0) / freedom.max(1.0) / self.passes as f64).sqrt()
    }

    fn margin_share(&self) -> f64 {
        (MARGIN_FOR_NOISE * self.noise()).clamp(MARGIN_SHARE, MOST_MARGIN)
    }

    /// The mean reward of each open cell.
    fn rewards(&self) -> Vec<f64> {
        let share = self.margin_share();
        let cells = self.open_cells().into_iter().map(|[row, column]| self.cells[row * self.sizes[1] + column]);
        cells.map(|it| Reward { score: it.scores, margin: it.margins }.blended(share) / it.playouts).collect()
    }

    /// Drops each plan that has no part in the best mix, and does worse against the other side's than luck would often make it.
    pub fn drop_the_worst(&mut self) {
        let rewards = self.rewards();
        let solved = matrix::solve(&rewards, self.open[1].len());
        let (means, noise) =
            (matrix::against(&rewards, &solved.mixes), self.noise() * (1.0 - self.margin_share() / 2.0));
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            let mut losses = means[side].iter().map(|mean| sign * (solved.low - mean));
            // With one playout for each cell, nothing is known of the luck.
            self.open[side].retain(|_| losses.next().is_some_and(|loss| loss <= noise + 1e-9) || self.passes == 1);
        }
    }

    /// Over all the plans.
    pub fn mixes(&self) -> [Vec<f64>; 2] {
        let solved = matrix::solve(&self.rewards(), self.open[1].len());
        [0, 1].map(|side| {
            let mut mix = vec![0.0; self.sizes[side]];
            self.open[side].iter().zip(&solved.mixes[side]).for_each(|(&plan, &chance)| mix[plan] = chance);
            mix
        })
    }

    /// What each plan scores for its own side, against the other's mix.
    pub fn scores(&self, mixes: &[Vec<f64>; 2]) -> [Vec<f64>; 2] {
        let [rows, columns] =
            matrix::against(&Vec::from_iter(self.cells.iter().map(|it| it.scores / it.playouts)), mixes);
        [rows, columns.into_iter().map(|score| 1.0 - score).collect()]
    }
}
