//! Where a unit can go, and by which way.
//!
//! Movement is counted in half steps. A search touches only the cells that it comes to, and puts just those back
//! afterwards, so its cost does not grow with the map.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::select_unpredictable;

use warodds_lang::rules::map::Grid;

use super::grid::minus;
use super::{Board, NOWHERE, Space};

const UNSEEN: i32 = i32::MAX;
/// No way is ever found to be cheaper than this.
const BARRED: i32 = -1;
/// So that no way across a map overflows.
const DEAREST_TILE: i64 = 10_000;

/// Room for searches, which one thread uses over and over.
#[derive(Default)]
pub struct Search {
    /// By cell, the cheapest way that is known. Between searches, all are [`UNSEEN`].
    costs: Vec<i32>,
    touched: Vec<u32>,
    queue: Vec<u32>,
    /// A bit for each cell, to put those in order.
    found: Vec<u64>,
    heap: BinaryHeap<Reverse<u64>>,
}

/// One unit on the move.
pub struct Mover<'a> {
    pub board: &'a Board,
    pub tiles: &'a [i64],
    pub space: Space,
    /// By tile. One that it cannot enter has 0.
    pub costs: &'a [i64],
    /// In half steps.
    pub budget: i32,
}

impl Mover<'_> {
    /// What the dearest tile under it would cost, or 0 if it does not fit there.
    #[inline(always)]
    fn entry(&self, at: u32) -> i32 {
        let cost = |cell: u32| self.costs[self.tiles[cell as usize] as usize].clamp(0, DEAREST_TILE) as i32;
        if self.space.size == 1 { cost(at) } else { self.worst_under(at, &cost) }
    }

    #[inline(always)]
    fn is_clear(&self, at: u32) -> bool {
        let clear = |cell: u32| i32::from(!self.board.tile(self.tiles, cell).is_solid);
        0 != if self.space.size == 1 { clear(at) } else { self.worst_under(at, &clear) }
    }

    /// The greatest value, or 0 if any is 0 or off the map.
    #[inline(never)]
    fn worst_under(&self, at: u32, value: &dyn Fn(u32) -> i32) -> i32 {
        let values = self.board.cells_of(Space { at, ..self.space }).map(value).filter(|&value| value > 0);
        let (count, worst) = values.fold((0, 0), |(count, worst), value| (count + 1, worst.max(value)));
        if count == self.board.cells_filled(self.space.size) { worst } else { 0 }
    }

    /// Each neighbour that a step joins to `cell`, in either direction, and the half steps that it takes. In place of
    /// one that it does not join comes `cell` itself, which costs less than a branch that a processor cannot foresee.
    #[inline(always)]
    fn each_step(&self, cell: u32, mut visit: impl FnMut(u32, i32)) {
        let (steps, grid) = (&self.board.steps[cell as usize], self.board.grid);
        let joined =
            |way: usize, is_open: bool| select_unpredictable(is_open & (steps[way] != NOWHERE), steps[way], cell);
        for edge in 0..if grid.is_hex() { 6 } else { 4 } {
            visit(joined(edge, true), 2);
        }
        if matches!(grid, Grid::Squares | Grid::Alternating) {
            let is_clear = [0, 1, 2, 3].map(|edge| u8::from(self.is_clear(joined(edge, true))));
            let (needed, halves) = (2 - u8::from(self.board.cuts_corners), 2 + i32::from(grid == Grid::Alternating));
            for corner in 0..4 {
                visit(joined(4 + corner, is_clear[corner] + is_clear[(corner + 1) % 4] >= needed), halves);
            }
        }
    }

    /// Each cell where it would overlap `other`.
    #[inline]
    fn each_clash(&self, other: Space, mut visit: impl FnMut(u32)) {
        match self.space.size.max(other.size) {
            1 => visit(other.at),
            _ => self.board.around(other, 0, self.space.size).for_each(visit),
        }
    }
}

impl Search {
    fn start(&mut self, mover: &Mover, blockers: impl Iterator<Item = Space>) {
        if self.costs.len() < mover.board.len() {
            self.costs.resize(mover.board.len(), UNSEEN);
            self.found.resize(mover.board.len().div_ceil(64), 0);
        }
        for blocker in blockers {
            mover.each_clash(blocker, |cell| self.set(cell, BARRED));
        }
    }

    #[inline]
    fn set(&mut self, cell: u32, cost: i32) {
        if std::mem::replace(&mut self.costs[cell as usize], cost) == UNSEEN {
            self.touched.push(cell);
        }
    }

    /// Gives how many cells were touched.
    fn finish(&mut self) -> usize {
        self.touched.drain(..).map(|cell| self.costs[cell as usize] = UNSEEN).count()
    }

    /// Row by row. A cell goes in the queue again if a cheaper way to it turns up, which costs less than keeping them sorted.
    pub fn reach(
        &mut self,
        mover: &Mover,
        [blockers, bystanders]: [impl Iterator<Item = Space>; 2],
        cells: &mut Vec<u32>,
    ) -> usize {
        self.start(mover, blockers);
        self.set(mover.space.at, 0);
        let (costs, queue, mut next, mut end) = (&mut self.costs[..], &mut self.queue, 0, 1);
        queue.resize(queue.len().max(1), 0);
        queue[0] = mover.space.at;
        while next < end {
            let (cell, so_far) = (queue[next], costs[queue[next] as usize]);
            next += 1;
            if so_far + 2 > mover.budget {
                continue;
            }
            if queue.len() < end + 8 {
                queue.resize(2 * end + 8, 0);
            }
            mover.each_step(cell, |to, halves| {
                let (cost, known) = (so_far + halves * mover.entry(to), &mut costs[to as usize]);
                let is_better = (so_far < cost) & (cost < *known) & (cost <= mover.budget);
                (*known, queue[end]) = (select_unpredictable(is_better, cost, *known), to);
                end += usize::from(is_better);
            });
        }
        self.touched.extend_from_slice(&queue[..end]);
        for bystander in bystanders {
            mover.each_clash(bystander, |cell| {
                if cell != mover.space.at {
                    self.set(cell, BARRED)
                }
            });
        }
        self.put_in_order(cells);
        self.finish()
    }

    /// Those that were touched, once each, but for those that are barred.
    fn put_in_order(&mut self, cells: &mut Vec<u32>) {
        let (mut first, mut last) = (usize::MAX, 0);
        for cell in self.touched.iter().map(|&cell| cell as usize).filter(|&cell| self.costs[cell] != BARRED) {
            self.found[cell / 64] |= 1 << (cell % 64);
            (first, last) = (first.min(cell / 64), last.max(cell / 64));
        }
        for word in first..=last {
            let mut bits = std::mem::take(&mut self.found[word]);
            while bits != 0 {
                cells.push(64 * word as u32 + bits.trailing_zeros());
                bits &= bits - 1;
            }
        }
    }

    /// Of the cheapest ways, it takes at each step the one that comes nearest to a goal as the crow flies, and then the first.
    pub fn path(
        &mut self,
        mover: &Mover,
        blockers: impl Iterator<Item = Space>,
        goals: impl Iterator<Item = u32> + Clone,
        cells: &mut Vec<u32>,
    ) -> usize {
        self.start(mover, blockers);
        self.search_back(mover, goals.clone());
        let (board, mut cell) = (mover.board, mover.space.at);
        let whole = self.costs[cell as usize];
        let nearness = |cell: u32| {
            let gaps = goals.clone().map(|goal| minus(board.point(goal), board.point(cell)));
            (gaps.map(|gap| board.dot(gap, gap)).min(), cell)
        };
        while (1..UNSEEN).contains(&self.costs[cell as usize]) {
            let (left, mut best) = (self.costs[cell as usize], NOWHERE);
            mover.each_step(cell, |to, halves| {
                let after = self.costs[to as usize];
                let is_on_the_way = (0..left).contains(&after) && after + halves * mover.entry(to) == left;
                if is_on_the_way && (best == NOWHERE || nearness(to) < nearness(best)) {
                    best = to;
                }
            });
            if whole - self.costs[best as usize] > mover.budget {
                break;
            }
            cell = *cells.push_mut(best);
        }
        self.finish()
    }

    /// A* from the goals to the mover. It goes on until every cell of every cheapest way has what is left from there.
    fn search_back(&mut self, mover: &Mover, goals: impl Iterator<Item = u32>) {
        let start = mover.space.at;
        self.touched.push(start);
        self.costs[start as usize] = UNSEEN;
        let estimate = |cell: u32, cost: i32| cost + mover.board.half_distance(cell.into(), start.into());
        let offer = |this: &mut Self, cell: u32, cost: i32| {
            if cost < this.costs[cell as usize] && (cell == start || mover.entry(cell) > 0) {
                this.set(cell, cost);
                this.heap.push(Reverse((estimate(cell, cost) as u64) << 32 | u64::from(cell)));
            }
        };
        goals.for_each(|goal| offer(self, goal, 0));
        while let Some(Reverse(entry)) = self.heap.pop() {
            let (least, cell) = ((entry >> 32) as i32, entry as u32);
            if least > self.costs[start as usize] {
                break;
            }
            let left = self.costs[cell as usize];
            if cell != start && least == estimate(cell, left) {
                let entry = mover.entry(cell);
                mover.each_step(cell, |from, halves| offer(self, from, left + halves * entry));
            }
        }
        self.heap.clear();
    }
}
