//! Coordinates and distances.
//!
//! Straight lines are drawn on a lattice where the centres and the corners of cells all have whole coordinates. For hexes
//! that is the plane stretched along one axis, which keeps lines straight. [`Board::dot`] undoes it for lengths.

use warodds_lang::rules::map::Grid;

use super::{Board, NOWHERE, Space};

pub type Point = [i64; 2];

impl Board {
    /// From a cell's centre, in order round it.
    pub(super) fn corners_of_a_hex(&self) -> [Point; 6] {
        match self.grid {
            Grid::HexRows => [[1, -1], [1, 1], [0, 2], [-1, 1], [-1, -1], [0, -2]],
            _ => [[2, 0], [1, 1], [-1, 1], [-2, 0], [-1, -1], [1, -1]],
        }
    }

    /// To the centre of each neighbour. Edge k lies between corners k and k + 1, and diagonal k between edges k and k + 1.
    pub(super) fn directions(&self) -> &'static [Point] {
        match self.grid {
            Grid::HexRows => &[[2, 0], [1, 3], [-1, 3], [-2, 0], [-1, -3], [1, -3]],
            Grid::HexColumns => &[[3, 1], [0, 2], [-3, 1], [-3, -1], [0, -2], [3, -1]],
            _ => &[[2, 0], [0, 2], [-2, 0], [0, -2], [2, 2], [-2, 2], [-2, -2], [2, -2]],
        }
    }

    #[inline]
    pub(super) fn point(&self, cell: u32) -> Point {
        let [x, y] = self.places[cell as usize].map(i64::from);
        match self.grid {
            Grid::HexRows => [2 * x + (y & 1), 3 * y],
            Grid::HexColumns => [3 * x, 2 * y + (x & 1)],
            _ => [2 * x, 2 * y],
        }
    }

    pub(super) fn centre(&self, space: Space) -> Point {
        self.point(space.at).map(|place| place + if self.grid.is_hex() { 0 } else { i64::from(space.size - 1) })
    }

    /// In proportion to the true dot product.
    #[inline]
    pub(super) fn dot(&self, [ax, ay]: Point, [bx, by]: Point) -> i64 {
        match self.grid {
            Grid::HexRows => 3 * ax * bx + ay * by,
            Grid::HexColumns => ax * bx + 3 * ay * by,
            _ => ax * bx + ay * by,
        }
    }

    pub(super) fn steps_from(&self, cell: u32) -> [u32; 8] {
        let ([x, y], mut steps) = (self.point(cell), [NOWHERE; 8]);
        for (step, [dx, dy]) in steps.iter_mut().zip(self.directions()) {
            let (x, y) = (x + dx, y + dy);
            let (column, row) = match self.grid {
                Grid::HexRows => (x >> 1, y / 3),
                Grid::HexColumns => (x / 3, y >> 1),
                _ => (x / 2, y / 2),
            };
            if (0..self.columns as i64).contains(&column) && (0..self.rows as i64).contains(&row) {
                *step = (row * self.columns as i64 + column) as u32;
            }
        }
        steps
    }

    /// In half steps, of which a diagonal one that alternates has three.
    #[inline(always)]
    pub(super) fn half_distance(&self, a: Space, b: Space) -> i32 {
        let ([ax, ay], [bx, by]) = (self.places[a.at as usize], self.places[b.at as usize]);
        let hex = |lines: i32, halves: i32| {
            (2 * lines.abs()).max(lines.abs() + halves.abs()).saturating_sub(2 * (a.size + b.size - 2)).max(0)
        };
        let gap = |first: i32, second: i32| (first - second - (b.size - 1)).max(second - first - (a.size - 1)).max(0);
        let (across, down) = (gap(ax, bx), gap(ay, by));
        match self.grid {
            Grid::HexRows => hex(ay - by, 2 * (ax - bx) + (ay & 1) - (by & 1)),
            Grid::HexColumns => hex(ax - bx, 2 * (ay - by) + (ax & 1) - (bx & 1)),
            Grid::Orthogonal => 2 * (across + down),
            Grid::Alternating => 2 * across.max(down) + across.min(down),
            Grid::Squares => 2 * across.max(down),
        }
    }

    #[inline]
    pub(super) fn distance(&self, a: Space, b: Space) -> i32 {
        self.half_distance(a, b) / 2
    }

    /// The cells between two columns and two rows, ends included, that are on the map.
    pub(super) fn rectangle(
        &self,
        [left, top]: [i32; 2],
        [right, bottom]: [i32; 2],
    ) -> impl Iterator<Item = u32> + use<> {
        let (columns, rows) = (self.columns as i32, self.rows as i32);
        let row = move |y| (left.max(0)..=right.min(columns - 1)).map(move |x| (y * columns + x) as u32);
        (top.max(0)..=bottom.min(rows - 1)).flat_map(row)
    }

    /// The cells where something of `size` would be within `radius` of `space`.
    pub(super) fn around(&self, space: Space, radius: i32, size: i32) -> impl Iterator<Item = u32> {
        let ([own, other], place) = ([space.size - 1, size - 1], self.places[space.at as usize]);
        let [before, after] = if self.grid.is_hex() { [own + other; 2] } else { [other, own] };
        let window = self.rectangle(place.map(|it| it - before - radius), place.map(|it| it + after + radius));
        window.filter(move |&at| self.distance(Space { at, size }, space) <= radius)
    }

    pub(super) fn cells_of(&self, space: Space) -> impl Iterator<Item = u32> {
        self.around(space, 0, 1)
    }

    pub(super) fn cells_filled(&self, size: i32) -> usize {
        (if self.grid.is_hex() { 3 * size * (size - 1) + 1 } else { size * size }) as usize
    }
}

pub fn minus([ax, ay]: Point, [bx, by]: Point) -> Point {
    [ax - bx, ay - by]
}
